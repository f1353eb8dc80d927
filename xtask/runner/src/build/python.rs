//! Checks a Python script, and gives the command that runs it.

use anyhow::{Result, ensure};
use xtask_support::{files, text};

use super::compiled::Compiled;
use super::store::ProgramFolder;
use super::tool::Tool;
use crate::problem::Foreign;
use crate::process::Program;

const PYTHON: Tool = Tool {
    noun: "Python",
    variable: "PYTHON",
    // On Windows, `python3` is often only a link to the store.
    usual_names: if cfg!(windows) { &["py", "python"] } else { &["python3", "python"] },
    to_install: "Python 3",
};

/// Prints the interpreter's real path, since a launcher in front of it can be slow. It also checks
/// that the script does something and has no syntax error. Either fault would pass for a checker's verdict.
///
/// Its arguments are the copy of the script, the script's own path, and whether it may be empty.
const PROBE: &str = "import sys
print(sys.executable)
sys.tracebacklimit = 0
source, path = open(sys.argv[1], 'rb').read(), sys.argv[2]
compile(source, path, 'exec')
import _ast
body = compile(source, path, 'exec', _ast.PyCF_ONLY_AST).body
def does_nothing(statement):
    is_constant = type(statement) is _ast.Expr and type(statement.value) is _ast.Constant
    return is_constant or type(statement) is _ast.Pass
if sys.argv[3] == 'false' and all(map(does_nothing, body)):
    sys.exit(path + ' is empty')";

/// The program runs a copy of the script, so that saving the script does not change a run.
pub fn check(program: &Foreign, program_folder: &ProgramFolder) -> Result<Compiled> {
    let script = program.folder.join(&program.sources[0]);
    let source = files::read(&script)?;
    let version = program_folder.version(&source);
    let copy = version.join("helper.py");
    if !copy.exists() {
        program_folder.make(&version)?;
        files::write(&copy, &source)?;
    }

    let output = PYTHON.run(|command| {
        command.args(["-Xutf8", "-c", PROBE]);
        command.arg(&copy).arg(&script).arg(program.may_be_empty.to_string());
    })?;
    let interpreter = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    ensure!(
        !interpreter.is_empty(),
        "Python 3 does not start (install it, or name it in the variable PYTHON): {}",
        text::excerpt(&output.stderr, 3)
    );

    // Without -B, importing a module beside the script would leave a cache among the user's files.
    // Without -Xutf8, Windows would read and write in a code page.
    let flags = ["-B", "-Xutf8", "-c", include_str!("bootstrap.py")].map(str::to_owned);
    let paths = [copy, script].map(|path| path.display().to_string());
    Ok(Compiled::of(output, Program::at(interpreter).with(flags).with(paths)))
}
