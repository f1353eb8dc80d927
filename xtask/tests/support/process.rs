//! Starts programs without the settings of our own shell, and waits for them with a timeout.

use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, Once};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// The longest wait for anything. It is minutes, since the tests may share a slow machine.
pub const TIMEOUT: Duration = Duration::from_secs(600);

/// The prefixes of the variables that change how a program is built or what it prints.
/// Scratch workspaces repeat package names, so above all they must not share a target folder.
const REMOVED_VARIABLES: [&str; 17] = [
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

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A command with no input, with its output captured, and without the settings of our own shell.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if REMOVED_VARIABLES.iter().any(|prefix| text.starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

/// The tool under test, to be started in `folder`.
pub fn xtask(folder: &Path, arguments: &[&str]) -> Command {
    let mut xtask = command(env!("CARGO_BIN_EXE_xtask"));
    xtask.current_dir(folder).args(arguments);
    xtask
}

/// The Cargo that built the tests, to be started in `folder`.
pub fn cargo(folder: &Path, arguments: &[&str]) -> Command {
    let mut cargo = command(env!("CARGO"));
    cargo.current_dir(folder).args(arguments);
    cargo
}

/// Lets the programs that we start be interrupted.
///
/// A script that starts the tests in the background has them ignore Ctrl-C, and an ignored signal
/// is passed on to children. One that has a handler is not.
fn stop_ignoring_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for &signal in signal_hook::consts::TERM_SIGNALS {
            let always = Arc::new(AtomicBool::new(true));
            signal_hook::flag::register_conditional_default(signal, always).unwrap();
        }
    });
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "the condition did not hold within {TIMEOUT:?}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Whether there is a process with this id.
#[cfg(target_os = "linux")]
pub fn exists(pid: &str) -> bool {
    std::fs::exists(format!("/proc/{pid}")).unwrap()
}

/// Collects what comes through a pipe, on a thread of its own.
#[derive(Debug)]
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    /// `pipe` is `None` if the test has sent the stream elsewhere.
    fn start(pipe: Option<impl Read + Send + 'static>) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&bytes);
        let reader = thread::spawn(move || {
            let Some(mut pipe) = pipe else { return };
            let mut buffer = [0; 1 << 16];
            while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                shared.lock().unwrap().extend_from_slice(&buffer[..length]);
            }
        });
        Self { bytes, reader }
    }

    fn bytes_so_far(&self) -> Vec<u8> {
        self.bytes.lock().unwrap().clone()
    }

    fn has_ended(&self) -> bool {
        self.reader.is_finished()
    }
}

/// A program that has been started. It is killed if the test ends first.
#[derive(Debug)]
pub struct Running {
    pub child: Child,
    stdout: Capture,
    stderr: Capture,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        stop_ignoring_signals();
        let mut child = command.spawn().unwrap();
        let stdout = Capture::start(child.stdout.take());
        let stderr = Capture::start(child.stderr.take());
        Self { child, stdout, stderr }
    }

    /// Waits for the first line of stdout. The result is empty if the program prints nothing.
    #[track_caller]
    pub fn first_line(&self) -> String {
        wait_until(|| self.stdout.has_ended() || self.stdout.bytes_so_far().contains(&b'\n'));
        let text = String::from_utf8(self.stdout.bytes_so_far()).unwrap();
        text.lines().next().unwrap_or_default().to_owned()
    }

    /// Waits for the program, but not for any that it has started.
    #[track_caller]
    pub fn status(&mut self) -> ExitStatus {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }

    /// Waits for the program, and for every process that holds its stdout or stderr.
    #[track_caller]
    pub fn output(mut self) -> Output {
        let status = self.status();
        wait_until(|| self.stdout.has_ended() && self.stderr.has_ended());
        Output { status, stdout: self.stdout.bytes_so_far(), stderr: self.stderr.bytes_so_far() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail harmlessly if the program has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
