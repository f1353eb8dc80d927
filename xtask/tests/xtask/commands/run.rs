//! `xtask run`.

use crate::support::{Outcome, SUM_MAIN, Scratch};

#[test]
fn run_passes_streams_and_exit_code_through() {
    let scratch = Scratch::with_sum_problem_and(&["--stress"]);
    scratch.write("fixtures/sum/generated.txt", "1 0\n");
    scratch.write("my input.txt", "1 9");
    for (input, output) in [("small", "7\n"), ("my input.txt", "9\n"), ("generated/1-0", "0\n")] {
        let outcome =
            scratch.run(&["run", "sum", input]).succeeds().prints("time").prints("memory");
        assert_eq!(outcome.stdout, output);
    }

    let stdin = scratch.open("my input.txt");
    assert_eq!(Outcome::of(scratch.command(&["run", "sum"]).stdin(stdin)).stdout, "9\n");

    // The solver panics on an empty input.
    scratch.run(&["run", "sum"]).exits_with(101).prints("panicked");
    scratch.run(&["run", "sum", "large"]).exits_with(2).prints("neither a file nor a case");
}

#[test]
fn an_output_to_upload_is_written_only_after_a_good_run() {
    let scratch = Scratch::with_sum_problem();
    scratch.write("full.txt", "2 20 22");
    let run_into = |output| scratch.run(&["run", "sum", "full.txt", "-o", output]);
    assert_eq!(run_into("upload.txt").succeeds().prints("wrote 3 bytes").stdout, "");

    for protected in ["full.txt", SUM_MAIN, "fixtures/sum/small.out", "Cargo.toml"] {
        let before = scratch.read(protected);
        run_into(protected).exits_with(2);
        assert_eq!(scratch.read(protected), before);
    }
    let mut command = scratch.command(&["run", "sum", "-o", "full.txt"]);
    Outcome::of(command.stdin(scratch.open("full.txt"))).exits_with(2).prints("is the input");

    // Neither a crash nor a missing output file replaces the first output.
    scratch.write(SUM_MAIN, "fn main() { println!(\"4\"); panic!() }");
    run_into("upload.txt").exits_with(101).prints("nothing was written");
    scratch.add_judge_keys("sum", "output-file = 'upload.txt'");
    scratch.write(SUM_MAIN, "fn main() {}");
    run_into("upload.txt").exits_with(1).prints("wrote no upload.txt");
    assert_eq!(scratch.read("upload.txt"), "42\n");

    scratch.write(SUM_MAIN, "fn main() { std::fs::write(\"upload.txt\", \"43\").unwrap() }");
    run_into("upload.txt").succeeds();
    assert_eq!(scratch.read("upload.txt"), "43");
}

#[test]
fn run_replaces_its_own_output_and_not_an_answer_of_the_same_name() {
    let scratch = Scratch::workspace();
    scratch.run(&["new", "sum"]).succeeds();
    scratch.write("downloads/full.in", "1 5");
    scratch.write("downloads/full.out", "the judge's");
    let run = || scratch.run(&["run", "sum", "downloads/full.in", "-o", "downloads/full.out"]);
    run().exits_with(2).prints("does not replace");

    scratch.remove_file("downloads/full.out");
    run().succeeds().prints("wrote 2 bytes");
    run().succeeds().prints("wrote 2 bytes");
}
