//! Builds programs that are not the workspace's targets. Each version is kept under a digest of all that went into it.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use xtask_support::walk::Walk;
use xtask_support::{files, text};

use super::builder::Builder;
use super::compiled::Compiled;
use super::headers::Headers;
use super::rust;
use super::store::ProgramFolder;
use crate::judging::{Built, HELPER_LIMITS};
use crate::problem::{Foreign, Language, ProgramKind};
use crate::process::Program;

/// Prints the interpreter's real path, since a launcher in front of it can be slow. It also checks
/// that the script does something and has no syntax error. Either fault would pass for a checker's verdict.
const PYTHON_PROBE: &str = "import sys
print(sys.executable)
source, path = open(sys.argv[1], 'rb').read(), sys.argv[2]
compile(source, path, 'exec')
import _ast
body = compile(source, path, 'exec', _ast.PyCF_ONLY_AST).body
if sys.argv[3] == 'false' and all(type(it) is _ast.Pass or type(it) is _ast.Expr and type(it.value) is _ast.Constant for it in body):
    sys.exit(path + ' is empty')";

/// A compiler or an interpreter.
#[derive(Debug)]
struct Tool {
    noun: &'static str,
    /// The environment variable that may name it.
    variable: &'static str,
    usual_names: &'static [&'static str],
    /// What to install if it is missing.
    source: &'static str,
}

const COMPILERS: &str = if cfg!(windows) {
    "MinGW-w64's GCC, as from MSYS2 or WinLibs, and put it on the PATH"
} else {
    "GCC or Clang"
};

const CXX: Tool = Tool {
    noun: "C++ compiler",
    variable: "CXX",
    usual_names: &["c++", "g++", "clang++"],
    source: COMPILERS,
};
const CC: Tool = Tool {
    noun: "C compiler",
    variable: "CC",
    usual_names: &["cc", "gcc", "clang"],
    source: COMPILERS,
};
const PYTHON: Tool = Tool {
    noun: "Python",
    variable: "PYTHON",
    // On Windows, `python3` is often only a link to the store.
    usual_names: if cfg!(windows) { &["py", "python"] } else { &["python3", "python"] },
    source: "Python 3",
};

impl Builder<'_> {
    /// An error means that a tool is missing.
    pub fn foreign(&self, program: &Foreign, home: &ProgramFolder) -> Result<Built> {
        let Foreign { kind, folder, sources, .. } = program;
        let shown = text::short(&folder.join(&sources[0]));
        let _turn = self.take_turn(home.path())?;
        let made = match kind {
            ProgramKind::Sources(Language::Python) => {
                check_python(&folder.join(&sources[0]), program.may_be_empty, home)
            }
            ProgramKind::Sources(Language::Cpp) => compile(&CXX, "gnu++2a", program, home),
            ProgramKind::Sources(Language::C) => compile(&CC, "gnu11", program, home),
            ProgramKind::Scripts => run_build_script(folder, home),
            ProgramKind::Sources(Language::Rust) => rust::compile_file(program, home),
            ProgramKind::ContestTools => rust::build_tool(program, home, self.workspace),
        }
        .with_context(|| format!("cannot build {shown}"))?;
        match made {
            Compiled::Program(mut program) => {
                if !folder.ends_with("examples") {
                    program.folder = Some(folder.to_owned());
                }
                Ok(Built::Program(program))
            }
            Compiled::Rejected(stderr) => {
                let stderr = String::from_utf8_lossy(&stderr);
                self.ensure_disk_is_sound(&stderr)?;
                (self.listener)(&stderr);
                Ok(Built::CompileError(format!("{shown} does not compile")))
            }
        }
    }
}

impl Tool {
    fn choice(&self) -> Option<String> {
        std::env::var(self.variable).ok().filter(|it| !it.trim().is_empty())
    }

    fn run(&self, prepare: impl Fn(&mut Command) -> &mut Command) -> Result<Output> {
        let choice = self.choice();
        let names = choice.as_deref().map_or(self.usual_names.to_vec(), |it| vec![it]);
        for name in &names {
            // The variable may hold a launcher or flags too, as in `ccache g++`.
            let words = if Path::new(name).is_file() {
                vec![(*name).to_owned()]
            } else {
                split_variable(self.variable, name)?
            };
            let Some((program, arguments)) = words.split_first() else { continue };
            let mut command = Command::new(program);
            prepare(command.args(arguments).stdin(Stdio::null()));
            log::debug!("running {command:?}");
            match command.output() {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                output => return output.with_context(|| format!("cannot run {name}")),
            }
        }
        let Self { noun, variable, source, .. } = self;
        bail!(
            "no {noun} was found as {}; install {source}, or name it in {variable}",
            names.join(" or ")
        )
    }
}

/// Splits the value of an environment variable into words, as a shell would.
fn split_variable(name: &str, value: &str) -> Result<Vec<String>> {
    // On Windows a backslash is part of a path, and escapes nothing.
    let value = if cfg!(windows) { &value.replace('\\', "/") } else { value };
    shell_words::split(value).with_context(|| format!("cannot split {name} into words"))
}

fn check_python(script: &Path, may_be_empty: bool, home: &ProgramFolder) -> Result<Compiled> {
    let source = files::read(script)?;
    let version = home.version(&source);
    let copy = version.join("helper.py");
    if !copy.exists() {
        home.make(&version)?;
        files::write(&copy, &source)?;
    }
    let output = PYTHON.run(|it| {
        it.args(["-Xutf8", "-c", PYTHON_PROBE]).arg(&copy).arg(script).arg(may_be_empty.to_string())
    })?;
    let interpreter = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    ensure!(
        !interpreter.is_empty(),
        "Python 3 does not start: {}",
        text::excerpt(&output.stderr, 3)
    );
    // Without -B, importing a module beside the script would leave a cache among the user's files.
    // Without -Xutf8, Windows would read and write in a code page.
    let program = Program::at(interpreter)
        .with(["-B", "-Xutf8", "-c", include_str!("bootstrap.py")].map(Into::into));
    Ok(Compiled::of(output, program.with([&copy, script].map(|it| it.display().to_string()))))
}

fn compile(
    tool: &Tool,
    standard: &str,
    program: &Foreign,
    home: &ProgramFolder,
) -> Result<Compiled> {
    let Foreign { folder, sources, .. } = program;
    // `-I..` lets a helper that is a folder find the shared headers in `examples/`.
    let mut flags: Vec<String> =
        ["-O2", "-I.", "-I..", &format!("-std={standard}")].map(Into::into).into();
    // Without this, testlib's validators on Windows would demand CRLF.
    flags.extend(cfg!(windows).then(|| "-DFOR_LINUX".to_owned()));
    flags.extend(program.flags.clone());
    let variable = if tool.variable == "CC" { "CFLAGS" } else { "CXXFLAGS" };
    if let Ok(own_flags) = std::env::var(variable) {
        flags.extend(split_variable(variable, &own_flags)?);
    }
    flags.extend(sources.iter().map(|name| format!("./{name}")));
    let command = Vec::from_iter(tool.choice().into_iter().chain(flags.clone()));
    let preprocess = || tool.run(|it| it.current_dir(folder).arg("-E").args(&flags));
    let record = home.path().join("headers.json");
    let known = serde_json::from_slice::<Headers>(&fs::read(&record).unwrap_or_default()).ok();
    let headers = match known.filter(|it| it.is_current(&command, folder)) {
        Some(headers) => headers,
        None => {
            let (start, output) = (SystemTime::now(), preprocess()?);
            let headers = Headers::of(&output.stdout, &command, folder);
            home.note_sources(headers.own_files())?;
            if output.status.success()
                && !headers.own_files().any(|it| files::has_changed_since(&it, start))
            {
                files::write(&record, &serde_json::to_vec(&headers)?)?;
            }
            headers
        }
    };
    let version = home.version(&(&command, headers.text));
    let [next, path] = ["next", "program"]
        .map(|it| version.join(it).with_extension(std::env::consts::EXE_EXTENSION));
    if path.exists() {
        return Ok(Compiled::Program(Program::at(path)));
    }
    home.make(&version)?;
    let stack = xtask_support::executable::stack_link_argument_for_gcc(HELPER_LIMITS.stack);
    let output = tool.run(|it| {
        it.current_dir(folder).args(&flags).arg("-lm").args(&stack).arg("-o").arg(&next)
    })?;
    // If a file was saved meanwhile, the program may not be the one that its digest describes.
    let is_kept = output.status.success() && headers.is_current(&command, folder);
    if is_kept {
        fs::rename(&next, &path)?;
    }
    Ok(Compiled::of(output, Program::at(if is_kept { path } else { next })))
}

/// Runs `build`, if there is one, in a copy of the folder. The program is then its `run`.
fn run_build_script(folder: &Path, home: &ProgramFolder) -> Result<Compiled> {
    let entries = Walk { shows_hidden: true, stays_inside: false }.files(folder)?.into_iter();
    let contents =
        entries.map(|it| Ok((it.name, files::read(&it.path)?))).collect::<Result<Vec<_>>>()?;
    let version = home.version(&contents);
    let (copy, mark) = (version.join("copy"), version.join("built"));
    let program = Program::at(copy.join("run"));
    if mark.exists() {
        return Ok(Compiled::Program(program));
    }
    home.make(&version)?;
    contents.iter().try_for_each(|(name, content)| files::write(&copy.join(name), content))?;
    // Neither a zip nor this copy keeps the files' modes.
    let script =
        "chmod -R +x .; if [ -f build ]; then ./build >&2 || exit; fi; chmod +x run || exit
        grep -qv '^[[:space:]]*\\(#.*\\)*$' run || { echo 'its run script is empty' >&2; exit 1; }";
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(&copy).stdin(Stdio::null());
    log::debug!("running {command:?}");
    let output = command.output().context("cannot run sh")?;
    if output.status.success() {
        files::write(&mark, b"")?;
    }
    Ok(Compiled::of(output, program))
}
