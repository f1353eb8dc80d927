//! Problems whose solver is run several times on one case.

use crate::support::Scratch;

#[test]
fn each_pass_has_its_own_limits_and_an_empty_folder() {
    // The input is a list of orders. Each pass carries out the first, and the next is given the rest.
    let checker = "import os, sys
orders = open(sys.argv[1]).read().split()
assert os.path.exists(sys.argv[3] + 'kept') == (orders[0] != 'first')
open(sys.argv[3] + 'kept', 'w')
if orders[1:]:
    open(sys.argv[3] + 'nextpass.in', 'w').write(' '.join(orders[1:]))
sys.exit(42 if input() == orders[0] else 43)";
    let solver = r#"fn main() {
            std::fs::File::create_new("memo").unwrap();
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            match text.split(' ').next().unwrap() {
                "hog" => println!("{}", std::hint::black_box(vec![1u8; 400 << 20])[0]),
                "slip" => println!("other"),
                order => println!("{order}"),
            }
        }"#;
    let scratch = Scratch::with_echo_problem("protocol = \"kattis\"\npasses = 3");
    scratch.add_helper("p", "p-check.py", checker);
    scratch.write("crates/p/src/main.rs", solver);

    let expected = [
        ("first-b-c", "AC"),
        ("first-b-slip", "WA"),
        ("first-hog", "MLE"),
        ("first-b-c-d", "FAIL"),
    ];
    for (name, _) in expected {
        let orders = name.replace('-', " ");
        scratch.add_case(&format!("p/{name}"), &orders, "");
    }
    scratch
        .run(&["test", "--json"])
        .exits_with(1)
        .prints("in pass 3: the checker says no")
        .has_verdicts(&expected);
}

#[test]
fn a_testlib_checker_that_passes_nothing_on_still_gets_its_second_pass() {
    let scratch = Scratch::with_echo_problem("passes = 2");
    scratch.add_helper("p", "p-check.py", "import sys\nsys.exit(open(sys.argv[1]).read() == '')");
    scratch.add_case("p/1", "1", "1");
    scratch.run(&["test"]).exits_with(1).prints("in pass 2");
}
