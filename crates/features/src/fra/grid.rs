//! Checks of a sweep's arrays, and reading a sweep between its points.

use multiversion::multiversion;

use crate::{Error, Result};

/// The values of a curve at other positions, along straight lines between its points.
///
/// `positions` and `wanted` both rise. Beyond its ends the curve keeps its end value.
///
/// # Errors
/// If the curve is empty, not finite or not rising, or its two arrays differ in length.
pub fn interpolate(positions: &[f64], values: &[f64], wanted: &[f64]) -> Result<Vec<f64>> {
    Interpolation::new(positions, wanted)?.read(values)
}

/// The plan of [`interpolate`], for several curves on the same positions.
#[derive(Clone, Debug)]
pub struct Interpolation {
    points: usize,
    /// For each wanted position, the point at or before it, and its share of the way to the next.
    steps: Vec<(usize, f64)>,
}

impl Interpolation {
    /// Plans to read curves with points at `positions` at the `wanted` ones. Both rise.
    ///
    /// # Errors
    /// If `positions` is empty, not finite or not rising.
    pub fn new(positions: &[f64], wanted: &[f64]) -> Result<Self> {
        check_curve(positions, positions)?;
        let mut below = 0;
        let step = |&at: &f64| {
            while positions.get(below + 1).is_some_and(|&next| next <= at) {
                below += 1;
            }
            let from = positions[below];
            let next = positions.get(below + 1).filter(|_| from <= at);
            (below, next.map_or(0.0, |next| (at - from) / (next - from)))
        };
        Ok(Self { points: positions.len(), steps: wanted.iter().map(step).collect() })
    }

    /// The curve with these `values`, at the wanted positions.
    ///
    /// # Errors
    /// If there is not a finite value for each position.
    pub fn read(&self, values: &[f64]) -> Result<Vec<f64>> {
        check_counts(self.points, values.len(), 1)?;
        check_finite(values)?;
        let value = |&(below, share): &(usize, f64)| {
            let from = values[below];
            from + share * (values.get(below + 1).unwrap_or(&from) - from)
        };
        Ok(self.steps.iter().map(value).collect())
    }
}

/// Whether each value is above the one before it.
#[multiversion(targets = "simd")]
pub fn is_rising(values: &[f64]) -> bool {
    // Folding instead of stopping early lets the usual, clean case run as vector code.
    let later = values.get(1..).unwrap_or_default();
    values.iter().zip(later).fold(true, |rising, (a, b)| rising & (a < b))
}

/// Whether no value is NaN or further than `limit` from zero.
#[multiversion(targets = "simd")]
pub fn are_within(values: &[f64], limit: f64) -> bool {
    values.iter().fold(true, |within, value| within & (value.abs() <= limit))
}

pub(super) fn check_curve(positions: &[f64], values: &[f64]) -> Result<()> {
    check_lengths(positions, values, 1)?;
    check_finite(values)?;
    if is_rising(positions) {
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
    check_counts(first.len(), second.len(), least)
}

fn check_counts(first: usize, second: usize, least: usize) -> Result<()> {
    if first == second && first >= least {
        return Ok(());
    }
    Err(Error::Unsuitable {
        found: format!("{first} and {second} points"),
        needed: format!("the same number of each, at least {least}"),
    })
}

pub(super) fn check_finite(values: &[f64]) -> Result<()> {
    if are_within(values, f64::MAX) {
        return Ok(());
    }
    let at = values.iter().position(|value| !value.is_finite()).unwrap_or(0);
    Err(Error::Unsuitable {
        found: format!("{} at position {at}", values[at]),
        needed: "finite values".into(),
    })
}
