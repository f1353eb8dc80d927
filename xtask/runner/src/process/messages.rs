//! What a runner and its supervisor send each other. Each request and each reply is a line of JSON.

use anyhow::anyhow;
use serde::{Deserialize, Serialize};
use xtask_support::disk::Fault;
use xtask_support::platform::{Ending, Usage};

use super::invocation::Invocation;

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub job: Job,
    /// How many jobs share a processor. Where the system does not report what a program waits for,
    /// this keeps the program from being blamed for waiting its turn.
    pub jobs_per_processor: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    /// Runs one program. The reply has an [`Outcome`].
    Run(Box<Invocation>),
    /// Runs two programs that talk to each other. The reply has a [`ConversationOutcome`].
    Converse(Box<ConversationJob>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ConversationJob {
    pub solver: Invocation,
    pub interactor: Invocation,
    /// The exit codes with which the interactor accepts the solver's answer.
    pub accepting_codes: Vec<i32>,
}

pub type Reply<T> = Result<T, JobError>;

/// How one run of a program went. What it wrote is in files in the scratch folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub ending: Ending,
    pub usage: Usage,
    /// Whether it wrote anything to standard error.
    pub has_stderr: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ConversationOutcome {
    pub solver: Outcome,
    pub interactor: Outcome,
    pub end: ConversationEnd,
}

/// What brought a conversation to its end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ConversationEnd {
    SolverEndedFirst,
    InteractorEndedFirst,
    /// A deadlock, in which each side waited to read what the other had not written.
    BothRead,
    /// A deadlock, in which each side waited to write to a pipe that the other had left full.
    BothWrite,
}

/// A [`Fault`] on its way from the supervisor to the runner, with its error as a message.
#[derive(Debug, Serialize, Deserialize)]
pub enum JobError {
    System(String),
    Problem(String),
}

impl From<anyhow::Error> for JobError {
    fn from(error: anyhow::Error) -> Self {
        match Fault::from(error) {
            Fault::System(error) => Self::System(format!("{error:#}")),
            Fault::Problem(error) => Self::Problem(format!("{error:#}")),
        }
    }
}

impl From<JobError> for anyhow::Error {
    fn from(error: JobError) -> Self {
        let fault = match error {
            JobError::System(message) => Fault::System(anyhow!(message)),
            JobError::Problem(message) => Fault::Problem(anyhow!(message)),
        };
        fault.into()
    }
}
