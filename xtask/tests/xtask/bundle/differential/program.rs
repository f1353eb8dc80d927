//! Random workspaces whose crates share all their names, and print each drop and each dispatch.

use fastrand::Rng;

pub const EDITIONS: [&str; 3] = ["2018", "2021", "2024"];

/// How deep the expressions in a function's body nest.
const MAX_DEPTH: u32 = 3;

/// What every crate has. `#` becomes a random number, and a line after `?` is there half the time.
const ITEMS: &str = r#"
pub struct Noisy(pub u32);
impl Drop for Noisy { fn drop(&mut self) { print!("drop{} ", self.0) } }
impl Noisy {
    pub fn get(&self) -> u32 { print!("get{} ", self.0); self.0 }
    pub fn odd(&self) -> Option<u32> { Some(self.get()).filter(|it| it % 2 == 1) }
    pub fn never_called(&self) {}
}
pub trait Score {
    fn score(&self) -> u32 { # }
    fn twice(&self) -> u32 { 2 * self.score() }
}
impl Score for u32 {}
impl Score for &u32 { fn score(&self) -> u32 { # } }
#[derive(Clone, Debug, PartialEq)]
pub struct Plain(pub u32);
? impl Eq for Plain {}
? impl Plain { pub fn score(&self) -> u32 { # } }
impl Score for Plain {
?   fn score(&self) -> u32 { self.0 + # }
?   fn twice(&self) -> u32 { # }
}
impl std::ops::Add<u32> for Plain { type Output = u32; fn add(self, n: u32) -> u32 { self.0 + n + # } }
impl std::ops::Add<u8> for Plain { type Output = u8; fn add(self, n: u8) -> u8 { n } }
pub struct Wrapper(pub Plain);
impl std::ops::Deref for Wrapper { type Target = Plain; fn deref(&self) -> &Plain { &self.0 } }
? impl Score for Wrapper {}
pub struct Countdown(pub u32);
impl Iterator for Countdown {
    type Item = u32;
    fn next(&mut self) -> Option<u32> { self.0 = self.0.checked_sub(1)?; Some(self.0) }
?   fn nth(&mut self, _: usize) -> Option<u32> { print!("nth "); self.next() }
}
#[macro_export]
macro_rules! double { ($e:expr) => {{ let x = #; $crate::first(x) + $e * 2 % 97 }} }
#[macro_export]
macro_rules! guarded { ($e:expr) => { if let Some(x) = $crate::Noisy(#).odd() { x } else { $e } } }
macro_rules! define {
    ($x:ident; $($name:ident = $e:expr),*) => { $(
        pub fn $name($x: u32) -> u32 { let x = #; (x + $e * 3) % 97 }
    )* };
}
define!(x; first = x + #, second = x ^ #, never_called = x);
impl std::ops::Sub for Plain { type Output = Noisy; fn sub(self, other: Plain) -> Noisy { Noisy(self.0 ^ other.0) } }
pub static mut DEPTH: u32 = #;
pub struct Level(pub u32);
impl Drop for Level { fn drop(&mut self) { unsafe { DEPTH += self.0 % 7 } } }
#[macro_export]
macro_rules! rows { ($($($e:expr),*);*) => { [$(0u32 $(+ $e % 9)*),*].iter().sum::<u32>() } }
macro_rules! ended { ($e:expr) => { $e % 89; } }
macro_rules! opened { ($e:expr) => { if $e > # { # } else { # } + # } }
macro_rules! ordered { ($a:expr, $b:expr) => { ($a < $b, $a == $b) } }
macro_rules! spelled { ($($name:ident $_:tt: $kind:path, $t:tt $(,)?)+) => { $(
    pub fn $name(x: u32) -> u32 { print!("{} ", stringify!($name+$t*$kind)); x }
)+ } }
spelled!(text 0: Vec<u8>, [x+#], never_called_text 1: u8, #);
pub fn by_macros(x: u32) -> u32 { let words = ["a".to_owned(), x.to_string()]; print!("{:?} ", ordered!(words[0], words[1])); { let x = { ended!(x + #) }; opened!(x) } }
"#;

/// Expressions of the type `u32`. `@` is an inner one, and `~` a crate that is in reach.
const FORMS: [&str; 31] = [
    "({ let _guard = ~::Noisy(#); (~::Plain(@) - ~::Plain(#)).0 })",
    "({ let both = ({ let x = @; ~::Level(x).0 }, unsafe { ~::DEPTH }); (both.0 + both.1) % 97 })",
    "({ let pair = (~::Noisy(#), @); drop(async move { pair.1 }); ~::Noisy(#).get() })",
    "({ let mut row = vec![1, 2, 3]; let both = ({ let at = 1..2; row.splice(at, [@].iter().map(|&it| ~::Noisy(it).get())).len() }, ~::Noisy(#).get()); both.1 })",
    "~::rows![@, #; ; @]",
    "~::by_macros(@)",
    "~::text(@)",
    "({ use std::print as say; const N: u32 = #; say!(\"{N}\"); (#[cfg(test)] 0, @).0 })",
    "({ use ~::{work::{self, job as _}, second}; let _ = work::job; second(@) })",
    "~::Noisy(#).get()",
    "~::Noisy(@).get()",
    "(@ + @) % 97",
    "({ let _guard = ~::Noisy(#); @ })",
    "({ let x = @; let _guard = ~::Noisy(x); ~::Noisy(#).get() + @ })",
    "(if let Some(x) = ~::Noisy(@).odd() { @ } else { @ })",
    "(if x > # { @ } else if let Some(x) = ~::Noisy(#).odd() { x } else { @ })",
    "(match ~::Noisy(@).odd() { Some(x) => @, None => { @ } })",
    "({ let mut sum = 0; for x in 0..3 {
        if let Some(_) = ~::Noisy(x).odd() { continue } else { sum += @ }
    } sum })",
    "({ let pair = (~::Noisy(#), @); let f = || pair.1 + @; f() })",
    "({ let pair = (~::Noisy(#), ~::Noisy(#)); let x = { let f = || drop(pair.0); f(); @ }; x })",
    "[@, 1u32].into_iter().map(|it| ~::Score::score(&it)).sum::<u32>()",
    "(match @ { x => { use ~::Score; ~::Plain(x).score() + ~::Score::twice(&x) } })",
    "(match @ { x => { use ~::Score; ~::Wrapper(~::Plain(x)).twice() } })",
    "(&~::Plain(@) as &dyn ~::Score).twice()",
    "(~::Plain(#) + (@) as u32)",
    "~::Countdown(5).skip(2).map(|x| @).sum::<u32>()",
    "~::double!(@ + 1)",
    "~::guarded!(@)",
    "~::second(@)",
    "(if cfg!(windows) { ~::first(#) } else { @ })",
    "({ print!(\"{x}:{:?} \", ~::Plain(@), x = x); x })",
];

/// Returns the archive of a workspace. Its crates are `app`, `lib1` and so on, and each depends on
/// all that come after it.
pub fn workspace(random: &mut Rng) -> String {
    let library_count = random.usize(1..=3);
    let mut names = vec!["app".to_owned()];
    for number in 1..=library_count {
        names.push(format!("lib{number}"));
    }

    let mut archive =
        "--- Cargo.toml\n[workspace]\nresolver = \"2\"\nmembers = [\"app\"]\n".to_owned();
    for (index, name) in names.iter().enumerate() {
        let edition = random.choice(EDITIONS).unwrap();
        let dependencies = &names[index + 1..];
        archive += &format!("\n--- {name}/Cargo.toml\n[package]\nname = {name:?}\n");
        archive += &format!("edition = {edition:?}\n[dependencies]\n");
        for dependency in dependencies {
            archive += &format!("{dependency} = {{ path = \"../{dependency}\" }}\n");
        }

        let source = CrateWriter { random, dependencies }.source();
        if name == "app" {
            archive += &format!("\n--- {name}/src/main.rs\n{source}");
            archive += "fn main() { println!(\"{} {}\", run(1), run(2)) }\n";
        } else {
            archive += &format!("\n--- {name}/src/lib.rs\n{source}");
        }
    }
    archive
}

#[derive(Debug)]
struct CrateWriter<'a> {
    random: &'a mut Rng,
    dependencies: &'a [String],
}

impl CrateWriter<'_> {
    /// The crate's items, with a function `run` that first calls that of the next crate.
    fn source(&mut self) -> String {
        let mut source = "#![allow(warnings, semicolon_in_expressions_from_macros)]".to_owned();
        for line in ITEMS.lines() {
            let is_optional = line.starts_with('?');
            if !is_optional || self.random.bool() {
                source += &self.fill(line.trim_start_matches('?'), 0);
                source.push('\n');
            }
        }

        let call_to_next = match self.dependencies.first() {
            Some(next) => format!("{next}::run(x);"),
            None => String::new(),
        };
        let run = format!("pub fn run(x: u32) -> u32 {{ {call_to_next} work::job(@) }}\n");
        let work = "pub mod work { pub fn job(x: u32) -> u32 { let x = @; @ } }\n";
        source += &self.fill(&run, MAX_DEPTH);
        source += &self.fill(work, MAX_DEPTH);
        source
    }

    /// Replaces the placeholders `#`, `~` and `@`. Inner expressions nest at most `depth` deep.
    fn fill(&mut self, form: &str, depth: u32) -> String {
        let mut reachable: Vec<&str> = self.dependencies.iter().map(String::as_str).collect();
        reachable.push("crate");
        let crate_name = self.random.choice(reachable).unwrap();

        let mut text = String::new();
        for (offset, character) in form.char_indices() {
            let starts_attribute = form[offset..].starts_with("#[");
            match character {
                '#' if !starts_attribute => text += &self.random.u32(..40).to_string(),
                '~' => text += crate_name,
                '@' if depth == 0 => text += "x",
                '@' => {
                    let inner = self.random.choice(FORMS).unwrap();
                    text += &self.fill(inner, depth - 1);
                }
                other => text.push(other),
            }
        }
        text
    }
}
