//! Features of pictures.
//!
//! [`row_statistics`] describes every row of a picture, so it depends on where things stand in
//! the frame. [`heat_pattern`] describes the warm body wherever it stands and whatever the size of
//! the picture.

mod pattern;
mod resize;
mod rows;

pub use pattern::{HEAT_LEVELS, PATTERN_SHAPE, heat_pattern, heat_pattern_names};
pub use resize::{brightness, resize};
pub use rows::{PixelValue, row_statistic_name, row_statistics};

use crate::{Error, Result};

fn require_pixels(height: usize, width: usize) -> Result<()> {
    if height == 0 || width == 0 {
        return Err(Error::Unsuitable {
            found: format!("a picture of {width}×{height} pixels"),
            needed: "at least one pixel".into(),
        });
    }
    Ok(())
}

fn not_finite(row: usize) -> Error {
    Error::Unsuitable {
        found: format!("NaN or infinity in row {} of a picture", row + 1),
        needed: "finite values".into(),
    }
}
