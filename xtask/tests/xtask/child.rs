//! Starts programs so that they inherit nothing that matters, and waits for them with a bound.

use std::ffi::OsStr;
use std::io::Read;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::{Arc, Mutex, Once};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The longest wait for anything. It is minutes, since the tests may share a slow machine.
pub const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// The starts of the names of variables that change how a program is built or what it prints.
/// Scratch workspaces repeat package names, so above all they must not share a target folder.
const SETTINGS: [&str; 17] = [
    "CARGO_BUILD_RUST",
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_",
    "CARGO_PROFILE_",
    "CARGO_TARGET_DIR",
    "CARGO_TERM_",
    "CFLAGS",
    "CLICOLOR",
    "COLUMNS",
    "CXXFLAGS",
    "INSTA_",
    "NO_COLOR",
    "ONLINE_JUDGE",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTC_WRAPPER",
    "RUSTFLAGS",
    "RUST_BACKTRACE",
];

/// A command with no input, with its output captured, and without the settings of our own shell.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    for (name, _) in std::env::vars_os() {
        if SETTINGS.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            command.env_remove(name);
        }
    }
    command
}

/// A script that starts the tests in the background has them ignore Ctrl-C, and an ignored signal
/// is passed on to children. One that has a handler is not.
fn stop_ignoring_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
        }
    });
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < LONGEST_WAIT, "waited in vain");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// What has come through a pipe so far.
struct Stream {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Stream {
    fn of(pipe: Option<impl Read + Send + 'static>) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&bytes);
        let reader = std::thread::spawn(move || {
            let Some(mut pipe) = pipe else { return };
            let mut buffer = [0; 1 << 16];
            while let Ok(len @ 1..) = pipe.read(&mut buffer) {
                shared.lock().unwrap().extend(&buffer[..len]);
            }
        });
        Self { bytes, reader }
    }

    fn so_far(&self) -> Vec<u8> {
        self.bytes.lock().unwrap().clone()
    }
}

/// A program that has been started. It is killed if the test ends first.
pub struct Running {
    pub child: Child,
    stdout: Stream,
    stderr: Stream,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        stop_ignoring_signals();
        let mut child = command.spawn().unwrap();
        let stdout = Stream::of(child.stdout.take());
        let stderr = Stream::of(child.stderr.take());
        Self { child, stdout, stderr }
    }

    /// The first line of its output, which is empty if it ends without one.
    #[track_caller]
    pub fn first_line(&self) -> String {
        wait_until(|| self.stdout.reader.is_finished() || self.stdout.so_far().contains(&b'\n'));
        let text = String::from_utf8(self.stdout.so_far()).unwrap();
        text.lines().next().unwrap_or_default().to_owned()
    }

    /// Waits for the program, but not for any that it has started.
    #[track_caller]
    pub fn status(&mut self) -> ExitStatus {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }

    #[track_caller]
    pub fn output(mut self) -> Output {
        let status = self.status();
        wait_until(|| self.stdout.reader.is_finished() && self.stderr.reader.is_finished());
        Output { status, stdout: self.stdout.so_far(), stderr: self.stderr.so_far() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
