//! What was left unread of a sample.

use trafodiag_io::Setting;

use crate::reading::Reading;
use crate::test::Test;

/// Something in a sample's row that was not read, or not for certain. The rest of the row stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Reservation {
    /// The test that it concerns, or none if it concerns the whole sample.
    pub test: Option<Test>,
    /// What kind of thing it is.
    pub obstacle: Obstacle,
    /// A sentence for the user, which names the column and what was found.
    pub message: String,
    /// What would settle it.
    pub setting: Option<Setting>,
}

/// Why there is a [`Reservation`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The cell holds something that is no result, such as a word or a formula with no value.
    BadCell,
    /// The result is one of these two, the lesser first, in [`Test::unit`]: `1.250` among whole
    /// numbers, or furans that may be in ppb or ppm. The sample holds neither.
    Ambiguous([Reading; 2]),
    /// The table has no column for this core test, and has a column of numbers that was not understood.
    MissingColumn,
    /// The date cannot be read, so the sample may be older or newer than any other.
    BadDate,
}
