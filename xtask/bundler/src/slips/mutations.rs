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

#[derive(Debug)]
pub struct Slip {
    old: String,
    new: String,
}

impl Slip {
    /// All slips that fit `file`, in random order.
    pub fn all_in(file: &str, rng: &mut Rng) -> Vec<Self> {
        let lines: Vec<&str> = file.lines().collect();
        let mut slips = Vec::new();
        let mut add = |old: &str, new: String| slips.push(Self { old: old.to_owned(), new });
        for (at, &line) in lines.iter().enumerate() {
            let is_override = line.contains("{ self.left");
            if is_override {
                add(line, String::new());
            }
            let is_statement = line.starts_with(&" ".repeat(12)) && line.ends_with([';', '}']);
            if !is_statement || is_override {
                continue;
            }
            // A lost statement, and one that has changed places with the next.
            add(line, String::new());
            add(&lines[at..at + 2].join("\n"), [lines[at + 1], line].join("\n"));
            for (old, new) in REPLACEMENTS {
                if line.contains(old) {
                    add(line, line.replacen(old, new, 1));
                }
            }
        }
        rng.shuffle(&mut slips);
        slips
    }

    pub fn plant(&self, text: &str) -> String {
        text.replacen(&self.old, &self.new, 1)
    }
}
