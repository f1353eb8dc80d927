//! How the bundler tells of its work without printing.

pub trait Observer: Sync {
    /// Reports that the previous step has ended and the step `name` begins.
    fn step(&self, name: &'static str);
    /// Cargo has an error, or a warning about the binary's own code.
    fn cargo_says(&self, text: &str);
}
