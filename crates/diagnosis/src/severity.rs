//! How urgent a result is.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How urgent a result is. The order is from best to worst, so `max` gives the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Nothing is wrong, as far as this measurement shows.
    Good,
    /// The measurement cannot say.
    Unknown,
    /// Look again soon.
    Watch,
    /// Act now.
    Act,
}

impl Severity {
    /// All severities, worst first.
    pub const WORST_FIRST: [Self; 4] = [Self::Act, Self::Watch, Self::Unknown, Self::Good];
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Good => "good",
            Self::Unknown => "unknown",
            Self::Watch => "watch",
            Self::Act => "act",
        })
    }
}
