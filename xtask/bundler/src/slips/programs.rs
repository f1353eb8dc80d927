//! Writes random libraries that are valid in every edition. Each function has one thing in it that
//! the comparison excuses, or that an edition changes.

use fastrand::Rng;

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

/// A library whose `run` calls a function for each of `constructs`.
pub fn library(constructs: &[&str], rng: &mut Rng) -> String {
    let mut text = PRELUDE.to_owned();
    let mut calls = String::new();
    for (number, construct) in constructs.iter().enumerate() {
        let mut body = vec![(*construct).to_owned()];
        for _ in 0..7 {
            body.push(statement(rng));
        }
        rng.shuffle(&mut body);
        text += &format!(
            "fn step_{number}(mut a: u64, mut b: u64, mut c: u64) {{
                let mut pair = Pair {{ left: a + {}, right: b + {} }};
                {}
                println!(\"{number}: {{}} {{}} {{}} {{}} {{}}\", a, b, c, pair.left, pair.right);
            }}\n",
            rng.u8(..),
            rng.u8(..),
            body.join("\n                "),
        );
        calls += &format!("step_{number}({}, {}, {}); ", rng.u8(1..), rng.u8(1..), rng.u8(1..));
    }
    text + &format!("pub fn run() {{ {calls}}}\n")
}

/// Its number tells it from all other lines.
fn statement(rng: &mut Rng) -> String {
    let mut place = || ["a", "b", "c", "pair.left", "pair.right"][rng.usize(..5)];
    let [target, source] = [place(), place()];
    let number = rng.u32(100..10_000);
    match rng.u8(..6) {
        0 | 1 => format!("{target} = {source} ^ {number};"),
        2 => format!("{target} += {source} % {number};"),
        3 => format!("let _guard = Guard({source} + {number});"),
        4 => format!("println!(\"at {number}: {{}}\", {source});"),
        _ => format!("let buffer = vec![{source}; 2]; {target} += buffer[1] + {number};"),
    }
}
