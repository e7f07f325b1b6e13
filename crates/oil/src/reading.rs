//! One result of one test.

use std::fmt;

/// A result as a laboratory gives it, in the unit of its [`Test`](crate::Test).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// A measured value.
    Exactly(f64),
    /// Less than this: `<0.01`, or the colour `L1.5`.
    Below(f64),
    /// More than this: `>60`, or the colour `D8`.
    Above(f64),
}

impl Reading {
    /// The number that was written. Models take a bound at this value.
    pub fn value(self) -> f64 {
        match self {
            Self::Exactly(value) | Self::Below(value) | Self::Above(value) => value,
        }
    }

    /// The least and the greatest value that agree with the reading.
    pub(crate) fn span(self) -> [f64; 2] {
        match self {
            Self::Exactly(value) => [value, value],
            Self::Below(value) => [0.0, value.next_down()],
            Self::Above(value) => [value.next_up(), f64::INFINITY],
        }
    }
}

impl From<f64> for Reading {
    fn from(value: f64) -> Self {
        Self::Exactly(value)
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(value) => write!(f, "{value}"),
            Self::Below(value) => write!(f, "<{value}"),
            Self::Above(value) => write!(f, ">{value}"),
        }
    }
}
