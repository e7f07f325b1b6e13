//! How a command ends.

use std::process::ExitCode;

use trafodiag::diagnosis::{Setting, Severity};
use trafodiag::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The arguments do not go together.
    #[error("{0}")]
    Usage(String),
    /// Some inputs failed, and the output says which.
    #[error("{0} input(s) failed")]
    Inputs(usize),
    /// A unit is as bad as `--fail-on` asks about.
    #[error("a unit in service is {0} or worse")]
    Flagged(Severity),
    #[error("{}", worded(.0))]
    Library(#[from] trafodiag::Error),
    #[error("could not write the output: {0}")]
    Output(#[from] std::io::Error),
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error {
            io::Error::Output(cause) => Self::Output(cause),
            other => Self::Library(other.into()),
        }
    }
}

/// The end of a message that names the option for a setting, or nothing.
pub fn advice(setting: Option<Setting>) -> String {
    let option = match setting {
        Some(Setting::Decimal) => "--decimal point or --decimal comma",
        Some(Setting::DateOrder) => "--dates day-first or --dates month-first",
        Some(Setting::Encoding) => "--encoding NAME, such as windows-1252",
        Some(Setting::Columns) => "--columns FILE",
        Some(Setting::SampleRate) => "--rate HZ",
        Some(Setting::Channel) => "--channel N",
        Some(Setting::TemperatureUnit) => "--unit",
        Some(Setting::Radiometry) => {
            "--emissivity, --reflected, --distance, --air, --humidity or --window-transmission"
        }
        Some(Setting::Reference) => {
            "--reference PATH, or for assess a file or folder called reference"
        }
        Some(Setting::Baseline) => "--baseline earlier or --baseline other-phase",
        Some(Setting::NormalLabels) => "--normal LABEL",
        Some(Setting::Model) => "--model FILE, or for assess --models DIR",
        Some(Setting::Voltage) => "--kv KV",
        _ => return String::new(),
    };
    format!("; settle it with {option}")
}

/// A library's message, with the option that would settle it.
pub fn worded(error: &trafodiag::Error) -> String {
    format!("{error}{}", advice(error.setting()))
}

impl Error {
    /// Success when no input failed.
    pub fn unless_none(failed: usize) -> Result {
        if failed == 0 { Ok(()) } else { Err(Self::Inputs(failed)) }
    }

    /// Whether the reader of the output went away, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output(error) if error.kind() == std::io::ErrorKind::BrokenPipe)
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self {
            Self::Usage(_) => 2,
            Self::Flagged(_) => 3,
            _ => 1,
        })
    }
}
