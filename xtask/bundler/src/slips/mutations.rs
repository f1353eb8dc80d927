//! The slips that can be planted in a bundle of one of the random libraries.

use fastrand::Rng;

/// Each is a piece of a line, and what it may become.
const REPLACEMENTS: [(&str, &str); 14] = [
    // A swapped variable or field.
    (" a ", " b "),
    (" b ", " c "),
    ("(a", "(b"),
    ("(b", "(a"),
    ("c +=", "b +="),
    ("pair.left", "pair.right"),
    ("pair.right", "pair.left"),
    // A moved drop.
    ("let _guard =", "let _ ="),
    // Another operation, constant, text or method.
    (" += ", " = "),
    (" + ", " + 1 + "),
    ("u32 as", "1u32 as"),
    ("\"at ", "\"to "),
    (".sides()", ".area()"),
    (".is::<Pair>", ".is::<Guard>"),
];

/// The statements of the random functions are indented at least this far in a bundle.
const STATEMENT_INDENT: usize = 12;

/// A replacement of whole lines of a file.
#[derive(Debug)]
pub struct Slip {
    old: String,
    new: String,
}

impl Slip {
    fn new(old: &str, new: &str) -> Self {
        Self { old: old.to_owned(), new: new.to_owned() }
    }

    /// All slips that fit `file`, in random order.
    pub fn all_in(file: &str, rng: &mut Rng) -> Vec<Self> {
        let lines: Vec<&str> = file.lines().collect();
        let mut slips = Vec::new();
        for (position, &line) in lines.iter().enumerate() {
            if is_override(line) {
                slips.push(Self::new(line, ""));
            } else if is_statement(line) {
                slips.extend(Self::all_in_statement(line, lines[position + 1]));
            }
        }
        rng.shuffle(&mut slips);
        slips
    }

    fn all_in_statement(line: &str, next_line: &str) -> Vec<Self> {
        let lost = Self::new(line, "");
        let swapped = Self::new(&format!("{line}\n{next_line}"), &format!("{next_line}\n{line}"));

        let mut slips = vec![lost, swapped];
        for (old, new) in REPLACEMENTS {
            if line.contains(old) {
                slips.push(Self::new(line, &line.replacen(old, new, 1)));
            }
        }
        slips
    }

    pub fn plant(&self, text: &str) -> String {
        text.replacen(&self.old, &self.new, 1)
    }
}

/// Whether a line is one of the methods of `impl Shape for Pair`.
fn is_override(line: &str) -> bool {
    line.contains("{ self.left")
}

fn is_statement(line: &str) -> bool {
    line.starts_with(&" ".repeat(STATEMENT_INDENT)) && line.ends_with([';', '}'])
}
