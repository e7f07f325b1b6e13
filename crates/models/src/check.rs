//! Checks of input, parameters and saved models.

use multiversion::multiversion;
use ndarray::{Array2, ArrayView2};

use crate::error::{Error, Result};
use crate::parallel;

/// The most classes that a model can have.
pub const MAX_CLASSES: usize = 4096;

/// The most features that a model can have.
pub const MAX_FEATURES: usize = 1 << 24;

/// Values for which one pass is worth handing to another thread.
pub(crate) const VALUES_PER_TASK: usize = 1 << 18;

/// Refuses NaN and infinity, naming the first position.
pub(crate) fn finite(x: ArrayView2<f64>) -> Result<()> {
    let passes =
        |all: &[f64]| !parallel::map(all.chunks(VALUES_PER_TASK), all_finite).contains(&false);
    if x.as_slice_memory_order().is_some_and(passes) {
        return Ok(());
    }
    match x.indexed_iter().find(|(_, value)| !value.is_finite()) {
        Some(((row, column), &value)) => Err(Error::NotFinite { row, column, value }),
        None => Ok(()),
    }
}

#[multiversion(targets = "simd")]
pub(crate) fn all_finite(values: &[f64]) -> bool {
    // One more than the largest exponent carries into the sign bit.
    let carries =
        values.iter().fold(0, |carries, value| carries | (value.abs().to_bits() + (1 << 52)));
    carries >> 63 == 0
}

/// A table to fit on: at least one row and one column, all finite.
pub(crate) fn table(x: ArrayView2<f64>) -> Result<()> {
    shape(x.dim())?;
    finite(x)
}

pub(crate) fn shape((rows, features): (usize, usize)) -> Result<()> {
    at_least("the number of rows", rows, 1)?;
    at_least("the number of features", features, 1)?;
    at_most("the number of rows", rows, i32::MAX as usize)?;
    at_most("the number of features", features, MAX_FEATURES)
}

/// Rows given to a fitted model: `features` columns, all finite.
pub(crate) fn input(x: ArrayView2<f64>, features: usize) -> Result<()> {
    count("features", x.ncols(), features)?;
    finite(x)
}

/// A result with a row for each row of some input, unless it has overflowed.
pub(crate) fn no_overflow(result: Array2<f64>) -> Result<Array2<f64>> {
    match finite(result.view()) {
        Err(Error::NotFinite { row, .. }) => Err(Error::Unsuitable(format!(
            "row {row} (counted from 0) lies too far from the training data: its result overflows"
        ))),
        _ => Ok(result),
    }
}

/// The number of trees or rounds of an ensemble.
pub(crate) fn ensemble_size(name: &str, found: usize) -> Result<()> {
    at_least(name, found, 1)?;
    at_most(name, found, 1_000_000)
}

pub(crate) fn count(what: &'static str, found: usize, needed: usize) -> Result<()> {
    if found == needed { Ok(()) } else { Err(Error::Mismatch { what, found, needed }) }
}

pub(crate) fn labels(y: &[usize], classes: usize) -> Result<()> {
    at_least("the number of classes", classes, 1)?;
    at_most("the number of classes", classes, MAX_CLASSES)?;
    match y.iter().position(|&label| label >= classes) {
        Some(row) => Err(Error::Label { row, label: y[row], classes }),
        None => Ok(()),
    }
}

/// Weights are finite and not negative, and at least one is positive.
pub(crate) fn weights(what: &str, weights: &[f64]) -> Result<()> {
    if let Some(at) = weights.iter().position(|weight| !(weight.is_finite() && *weight >= 0.0)) {
        return Err(Error::Unsuitable(format!(
            "found {} at position {at} (counted from 0), but {what} must be finite and not negative",
            weights[at]
        )));
    }
    positive(&format!("the sum of the {what}"), weights.iter().sum())
}

pub(crate) fn at_least(name: &str, found: usize, least: usize) -> Result<()> {
    require(found >= least, || format!("{name} is {found}, but must be at least {least}"))
}

pub(crate) fn at_most(name: &str, found: usize, most: usize) -> Result<()> {
    require(found <= most, || format!("{name} is {found}, but must be at most {most}"))
}

pub(crate) fn positive(name: &str, found: f64) -> Result<()> {
    require(found.is_finite() && found > 0.0, || {
        format!("{name} is {found}, but must be finite and above 0")
    })
}

pub(crate) fn not_negative(name: &str, found: f64) -> Result<()> {
    require(found.is_finite() && found >= 0.0, || {
        format!("{name} is {found}, but must be finite and not negative")
    })
}

pub(crate) fn share(name: &str, found: f64, most: f64) -> Result<()> {
    require(found > 0.0 && found <= most, || {
        format!("{name} is {found}, but must be above 0 and at most {most}")
    })
}

/// Gives [`Error::Unsuitable`] with the message unless the condition holds.
pub(crate) fn require(holds: bool, message: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Unsuitable(message())) }
}

/// Gives [`Error::Damaged`] unless the condition on a saved model holds.
pub(crate) fn intact(holds: bool, fault: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Damaged(fault)) }
}

pub(crate) fn saved_classes(classes: usize) -> Result<()> {
    intact((1..=MAX_CLASSES).contains(&classes), "the number of classes is out of range")
}

/// The saved part of a model, which can say whether it is consistent.
pub(crate) trait Validate {
    fn validate(&self) -> Result<()>;
}

/// For `#[serde(deserialize_with)]`: loads a value only if it is consistent.
pub(crate) fn validated<'de, D, T>(from: D) -> std::result::Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de> + Validate,
{
    let value = T::deserialize(from)?;
    value.validate().map_err(serde::de::Error::custom)?;
    Ok(value)
}
