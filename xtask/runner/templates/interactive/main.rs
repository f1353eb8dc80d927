use std::io::{self, Write};

// A starting point: reads N, and finds a hidden number from 1 to N.
fn main() {
    let (mut low, mut high) = (1, read().parse::<u64>().unwrap());
    while low < high {
        let middle = (low + high) / 2;
        say(format!("? {middle}"));
        match read().as_str() {
            "higher" => low = middle + 1,
            _ => high = middle,
        }
    }
    say(format!("! {low}"));
}

fn read() -> String {
    io::stdin().lines().next().unwrap().unwrap()
}

fn say(line: String) {
    println!("{line}");
    io::stdout().flush().unwrap();
}
