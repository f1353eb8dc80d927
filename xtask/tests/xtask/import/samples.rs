//! Archives that hold nothing but inputs and answers.

use super::packages::import_zip;
use crate::support::Scratch;

#[test]
fn samples_are_paired_in_each_usual_layout() {
    // `#` stands for the sample's number.
    let layouts = [
        ("#", "#.a"),
        ("#.in", "#.out"),
        ("all/tests/#.IN", "all/tests/#.ans"),
        ("input/input#.txt", "output/output#.txt"),
        ("in/#.txt", "out/#.txt"),
        ("#.in.txt", "#.out.txt"),
    ];
    for (input, answer) in layouts {
        let answer_without_input = answer.replace('#', "3");
        let files = [
            (input.replace('#', "1"), "a"),
            (answer.replace('#', "1"), "b"),
            (input.replace('#', "2"), "c"),
            (answer.replace('#', "2"), "e"),
            (answer_without_input.clone(), "d"),
        ];
        let mut archive = String::new();
        for (path, text) in files {
            archive += &format!("--- {path}\n{text}\n");
        }
        archive += "--- x.in.bak\n--- xx/input.py";

        let scratch = Scratch::workspace();
        let left_out = format!("left out: {answer_without_input} and 2 more;");
        import_zip(&scratch, &archive).succeeds().prints("2 cases").prints(&left_out);

        let extension = if answer.contains(".a") { "ans" } else { "out" };
        assert_eq!(scratch.read("fixtures/p/1.in"), "a", "{input}");
        assert_eq!(scratch.read(&format!("fixtures/p/1.{extension}")), "b", "{input}");
        assert_eq!(scratch.read("fixtures/p/2.in"), "c", "{input}");
    }
}
