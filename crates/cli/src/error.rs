//! How a command ends.

use std::io::ErrorKind;
use std::process::ExitCode;

use trafodiag::{diagnosis, io, report};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The arguments do not go together.
    #[error("{0}")]
    Usage(String),
    /// Some inputs failed, and the output says which.
    #[error("{0} input(s) failed")]
    Inputs(usize),
    #[error(transparent)]
    Diagnosis(#[from] diagnosis::Error),
    #[error(transparent)]
    Files(#[from] io::Error),
    #[error(transparent)]
    Report(#[from] report::Error),
    #[error("could not write the output: {0}")]
    Output(#[from] std::io::Error),
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    /// Success when no input failed.
    pub fn unless_none(failed: usize) -> Result {
        if failed == 0 { Ok(()) } else { Err(Self::Inputs(failed)) }
    }

    /// Whether the reader of the output went away, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        match self {
            Self::Output(error) => error.kind() == ErrorKind::BrokenPipe,
            Self::Files(error) => error.is_broken_pipe(),
            _ => false,
        }
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if let Self::Usage(_) = self { 2 } else { 1 })
    }
}
