//! `xtask test --solutions`: right and wrong solutions that show whether the cases are strong enough.

use crate::support::Scratch;

#[test]
fn a_solution_must_get_its_folders_verdict_and_no_other() {
    let scratch = Scratch::with_echo_problem("");
    scratch.add_case("p/small", "1", "1");
    scratch.run(&["test", "p", "--solutions"]).exits_with(2).prints("has no solution");

    let add_solution =
        |name: &str, code: &str| scratch.write(&format!("crates/p/solutions/{name}"), code);
    add_solution("ac/echo.c", "#include <stdio.h>\nint main(void) { putchar(getchar()); }");
    add_solution("wa/one lucky.rs", "fn main() { println!(\"1\"); }");
    add_solution("rejected/silent.py", "");
    add_solution("wa/Main.java", "");
    let phrases = [
        "wa/one lucky.rs passes every case, so the cases are too weak",
        "SKIP crates/p/solutions/wa/Main.java",
    ];
    scratch.run(&["test", "--solutions"]).exits_with(1).prints_all(&phrases);

    scratch.add_case("p/other", "2", "2");
    add_solution("re/picky.py", "assert input() == '1'\nprint(1)");
    scratch.run(&["test", "--solutions"]).succeeds().prints("4 solutions on 2 cases");

    // A solution in `re/` may get a WA on some other case only if the table allows that.
    add_solution("re/picky.py", "assert input() == '1'");
    scratch.run(&["test", "--solutions"]).exits_with(1).prints("picky.py gets WA on small");
    scratch.add_judge_keys("p", "lenient-solutions = true");
    scratch.run(&["test", "--solutions"]).succeeds();

    add_solution("wa/one lucky.rs", "fn main() { panic!() }");
    add_solution("ac/echo.c", "int main(void) { return oops; }");
    scratch
        .run(&["test", "--solutions"])
        .exits_with(1)
        .prints("lucky.rs gets RE on other")
        .prints("echo.c does not compile");
}
