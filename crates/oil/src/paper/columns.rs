//! The paper's five inputs, from tables that have gaps and mix methods.

use ndarray::{Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};
use trafodiag_models::{mean, quantile};

use crate::extractor::{INPUTS, column_of, inputs};
use crate::sample::Sample;
use crate::test::Property;

/// A column for each of the five tests that at least half of the training rows have.
///
/// A value is divided by the training median of its own method (or by the mean, if that is 0), which puts the methods on one
/// scale, and a gap is filled with 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Columns {
    /// For each of [`INPUTS`]; none for a test that is not used.
    medians: [Option<f64>; INPUTS.len()],
}

impl Columns {
    pub fn fit(features: ArrayView2<f64>) -> Self {
        let mut medians = [None; INPUTS.len()];
        for property in Property::PREDICTORS {
            let has =
                |row: &ArrayView1<f64>| property.tests().any(|test| !row[column_of(test)].is_nan());
            if 2 * features.outer_iter().filter(has).count() >= features.nrows() {
                property
                    .tests()
                    .map(column_of)
                    .for_each(|column| medians[column] = median(features.column(column)));
            }
        }
        Self { medians }
    }

    fn properties(&self) -> Vec<Property> {
        let used = |property: &Property| {
            property.tests().any(|test| self.medians[column_of(test)].is_some())
        };
        Property::PREDICTORS.into_iter().filter(used).collect()
    }

    pub fn value(&self, row: ArrayView1<f64>, property: Property) -> Option<f64> {
        let relative = |column: usize| {
            Some(row[column] / self.medians[column]?).filter(|value| value.is_finite())
        };
        property.tests().map(column_of).find_map(relative)
    }

    pub fn table(&self, features: ArrayView2<f64>) -> Array2<f64> {
        let properties = self.properties();
        Array2::from_shape_fn((features.nrows(), properties.len()), |(row, column)| {
            self.value(features.row(row), properties[column]).unwrap_or(1.0)
        })
    }
}

fn median(column: ArrayView1<f64>) -> Option<f64> {
    let mut values: Vec<f64> = column.iter().copied().filter(|value| !value.is_nan()).collect();
    let median = (!values.is_empty()).then(|| quantile(&mut values, 0.5))?;
    // In a young fleet most colours are 0, and nothing can be divided by that.
    Some(if median > 0.0 { median } else { mean(&values) })
}

/// The names and values of the paper's inputs as its recipe takes them, a row per sample.
///
/// There is a column for each of the five tests that at least half of the samples have. Values
/// are relative to the median of their method, and a gap is 1.
pub fn paper_inputs(samples: &[Sample]) -> (Vec<&'static str>, Array2<f64>) {
    let features = Array2::from(samples.iter().map(inputs).collect::<Vec<_>>());
    let columns = Columns::fit(features.view());
    (columns.properties().into_iter().map(Property::name).collect(), columns.table(features.view()))
}
