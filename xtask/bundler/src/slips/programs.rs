//! Writes random libraries that are valid in every edition. Each function has one thing in it that
//! the comparison excuses, or that an edition changes.

use fastrand::Rng;

/// The items that the constructs and the statements use.
const PRELUDE: &str = r#"
#![allow(warnings)]
pub struct Guard(pub u64);
impl Drop for Guard {
    fn drop(&mut self) { println!("drop {}", self.0) }
}
impl Guard {
    fn value(&self) -> u64 { self.0 }
    fn if_even(&self) -> Option<u64> { if self.0 % 2 == 0 { Some(self.0) } else { None } }
}
pub struct Pair { pub left: u64, pub right: u64 }
pub trait Shape {
    fn unused(&self) -> u64 { 0 }
    fn sides(&self) -> u64 { 1 }
    fn area(&self) -> u64 { 2 }
}
impl Shape for Pair {
    fn sides(&self) -> u64 { self.left + 4 }
    fn area(&self) -> u64 { self.left * self.right }
}
pub fn is_small(value: u64) -> bool { value < 1 << 60 }
macro_rules! check { ($value:expr) => { assert!($crate::is_small($value)) } }
"#;

/// Statements that the comparison has an excuse for, or that an edition changes.
pub const CONSTRUCTS: [&str; 16] = [
    "check!(a + b);",
    "c += dbg!(a + 2);",
    "eprintln!(\"{}\", ::std::any::type_name::<Pair>());",
    "c += (&pair as &dyn (::std::any::Any)).is::<Pair>() as u64;",
    "c += [a, b, 7][(a % 3) as usize];",
    "c += (&pair as &dyn Shape).sides() + (&pair as &dyn Shape).area();",
    "c += [&pair as &dyn Shape].iter().map(|shape| shape.sides() * 3).sum::<u64>();",
    "let mut all = vec![vec![a], vec![b]]; while let Some(one) = all.pop() { c += one[0]; }",
    "c += line!() as u64;",
    "if a == 1 << 50 { panic!(\"too large\"); }",
    "assert!(a < 1 << 50, \"{} is too large\", a);",
    "{ let mut add = |more: u64| pair.left += more + a; add(b); }",
    "c += (0..3).map(|at| at * pair.right + b).sum::<u64>();",
    "if let Some(half) = Guard(2 * a + 1).if_even() { c += half; } else { println!(\"odd {}\", b); }",
    "c += { let inner = Guard(b); Guard(a).value() + inner.0 } + 1;",
    "for value in [a, b].into_iter() { c += value + 1; }",
];

/// The variables and fields that a random statement reads and writes.
const PLACES: [&str; 5] = ["a", "b", "c", "pair.left", "pair.right"];

/// How many random statements a function has besides its construct.
const STATEMENTS_PER_FUNCTION: usize = 7;

/// A library whose `run` calls a function for each of `constructs`.
pub fn library(constructs: &[&str], rng: &mut Rng) -> String {
    let mut text = PRELUDE.to_owned();
    let mut calls = String::new();
    for (number, construct) in constructs.iter().enumerate() {
        text += &function(number, construct, rng);
        calls += &format!("step_{number}({}, {}, {}); ", rng.u8(1..), rng.u8(1..), rng.u8(1..));
    }
    text + &format!("pub fn run() {{ {calls}}}\n")
}

/// A function that has `construct` among random statements, and then prints all of its variables.
fn function(number: usize, construct: &str, rng: &mut Rng) -> String {
    let mut statements = vec![construct.to_owned()];
    for _ in 0..STATEMENTS_PER_FUNCTION {
        statements.push(statement(rng));
    }
    rng.shuffle(&mut statements);

    let body = statements.join("\n                ");
    let left = rng.u8(..);
    let right = rng.u8(..);
    format!(
        "fn step_{number}(mut a: u64, mut b: u64, mut c: u64) {{
                let mut pair = Pair {{ left: a + {left}, right: b + {right} }};
                {body}
                println!(\"{number}: {{}} {{}} {{}} {{}} {{}}\", a, b, c, pair.left, pair.right);
            }}\n"
    )
}

/// A random statement. It has a large random number in it, which tells it from all other lines.
fn statement(rng: &mut Rng) -> String {
    let target = PLACES[rng.usize(..PLACES.len())];
    let source = PLACES[rng.usize(..PLACES.len())];
    let number = rng.u32(100..10_000);
    match rng.u8(..6) {
        0 | 1 => format!("{target} = {source} ^ {number};"),
        2 => format!("{target} += {source} % {number};"),
        3 => format!("let _guard = Guard({source} + {number});"),
        4 => format!("println!(\"at {number}: {{}}\", {source});"),
        _ => format!("let buffer = vec![{source}; 2]; {target} += buffer[1] + {number};"),
    }
}
