//! Checks of a sweep's arrays, and reading a sweep between its points.

use crate::{Error, Result};

/// The values of a curve at other positions, along straight lines between its points.
///
/// `positions` and `wanted` both rise. Beyond its ends the curve keeps its end value.
///
/// # Errors
/// If the curve is empty, not finite or not rising, or its two arrays differ in length.
pub fn interpolate(positions: &[f64], values: &[f64], wanted: &[f64]) -> Result<Vec<f64>> {
    check_curve(positions, values)?;
    let mut above = 0;
    let value_at = |&at: &f64| {
        while above < positions.len() && positions[above] <= at {
            above += 1;
        }
        if above == 0 || above == positions.len() {
            return values[above.saturating_sub(1)];
        }
        let share = (at - positions[above - 1]) / (positions[above] - positions[above - 1]);
        values[above - 1] + share * (values[above] - values[above - 1])
    };
    Ok(wanted.iter().map(value_at).collect())
}

pub(super) fn check_curve(positions: &[f64], values: &[f64]) -> Result<()> {
    check_lengths(positions, values, 1)?;
    check_finite(values)?;
    // Folding instead of stopping early lets the usual, clean case run as vector code.
    if positions.iter().zip(&positions[1..]).fold(true, |rising, (a, b)| rising & (a < b)) {
        return Ok(());
    }
    check_finite(positions)?;
    let at = positions.windows(2).position(|pair| pair[0] >= pair[1]).unwrap_or(0) + 1;
    Err(Error::Unsuitable {
        found: format!("{} after {} at position {at}", positions[at], positions[at - 1]),
        needed: "rising frequencies".into(),
    })
}

pub(super) fn check_lengths(first: &[f64], second: &[f64], least: usize) -> Result<()> {
    if first.len() == second.len() && first.len() >= least {
        return Ok(());
    }
    Err(Error::Unsuitable {
        found: format!("{} and {} points", first.len(), second.len()),
        needed: format!("the same number of each, at least {least}"),
    })
}

pub(super) fn check_finite(values: &[f64]) -> Result<()> {
    if values.iter().fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let at = values.iter().position(|value| !value.is_finite()).unwrap_or(0);
    Err(Error::Unsuitable {
        found: format!("{} at position {at}", values[at]),
        needed: "finite values".into(),
    })
}
