//! What a search finds: the failing test of a case, as an input of its own.

use crate::judging::Difference;

#[derive(Debug)]
pub struct FailingTest {
    /// Which of the case's tests it is, counted from 1.
    pub number: usize,
    /// How many tests the case has.
    pub total: usize,
    /// The test as an input of its own, and what the solver printed for it among the others.
    pub alone: Tests,
    /// If it passes alone, the shortest run of tests that was found to fail. It is the last of them.
    pub together: Option<Tests>,
}

/// Consecutive tests of a case, as a case of their own.
#[derive(Debug)]
pub struct Tests {
    pub count: usize,
    /// The first and the last of their lines in the case's input, from 1.
    pub lines: [usize; 2],
    pub input: Vec<u8>,
    /// `None` if their part of the answer cannot be told.
    pub answer: Option<Vec<u8>>,
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    pub difference: Option<Difference>,
}

impl FailingTest {
    /// The smallest input that was found to fail.
    pub fn reproduction(&self) -> &Tests {
        self.together.as_ref().unwrap_or(&self.alone)
    }
}
