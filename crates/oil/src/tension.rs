//! The default recipe: interfacial tension estimated from whichever tests were done.
//!
//! Tension and the other tests, on scales on which ageing moves them in proportion, are modelled
//! as jointly normal. Conditioning on any subset then gives a linear estimate and its spread, and
//! the probability of bad oil is the share of that bell curve under 30 mN/m.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::extractor::{INPUTS, column_of, inputs, linearised};
use crate::gaussian::{Gaussian, Pattern, centre_and_spread, is_known, pattern_of};
use crate::sample::{GOOD_TENSION, Sample};
use crate::test::Test;

/// A test with fewer results than this is left out of the model.
pub(crate) const FEWEST_RESULTS: usize = 10;

/// Tests that explain less than this share of the variance of tension are too little to go on.
const LEAST_EXPLAINED: f64 = 0.15;

/// Half the width of a central 90% interval, in standard deviations.
const HALF_INTERVAL: f64 = 1.644_853_626_951_472;

/// What a [`TensionModel`] expects of a sample's interfacial tension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TensionEstimate {
    /// The expected value, mN/m.
    pub tension: f64,
    /// The range that holds the measured value nine times in ten, mN/m.
    pub interval: [f64; 2],
    /// The probability that it is under [`GOOD_TENSION`].
    pub probability_bad: f64,
    /// Whether the tests that were done say enough of tension for this to be of use.
    pub informed: bool,
}

/// Estimates interfacial tension from any subset of acidity, water, dissipation factor, colour
/// and breakdown voltage. It holds their means and covariances, and no samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct TensionModel {
    /// Column `i + 1` of `joint` is test `i`; column 0 is tension.
    tests: Vec<Test>,
    joint: Gaussian,
    bad_share: f64,
}

impl TensionModel {
    /// Fits to the samples whose tension was measured.
    pub fn fit<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> Result<Self> {
        let mut values = Vec::new();
        for sample in samples {
            if let Some(tension) = sample.value(Test::Tension) {
                values.push(tension);
                values.extend(
                    INPUTS.iter().zip(inputs(sample)).map(|(&test, value)| linearised(test, value)),
                );
            }
        }
        let width = INPUTS.len() + 1;
        let rows =
            ArrayView2::from_shape((values.len() / width, width), &values).expect("whole rows");
        let usable = |column: ArrayView1<f64>| {
            column.iter().filter(|value| !value.is_nan()).count() >= FEWEST_RESULTS
                && centre_and_spread(column).1 > 1e-4
        };
        let kept: Vec<usize> = (0..width).filter(|&column| usable(rows.column(column))).collect();
        let bad = rows.column(0).iter().filter(|&&tension| tension < GOOD_TENSION).count();
        if kept.len() < 2 || kept[0] != 0 {
            return Err(Error::TooFewResults { found: rows.nrows(), needed: FEWEST_RESULTS });
        }
        Ok(Self {
            tests: kept[1..].iter().map(|&column| INPUTS[column - 1]).collect(),
            joint: Gaussian::fit(rows.select(Axis(1), &kept).view()),
            bad_share: bad as f64 / rows.nrows() as f64,
        })
    }

    /// The tests that the model uses.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The probability of bad oil from which a sample is called bad.
    ///
    /// It is the share of bad oil in training, which weighs the two classes equally. It stays
    /// within 0.1 to 0.5, so that a missed bad oil never counts for less than a false alarm.
    pub fn threshold(&self) -> f64 {
        self.bad_share.clamp(0.1, 0.5)
    }

    /// The estimate for one sample. Its own measured tension is not looked at.
    pub fn estimate(&self, sample: &Sample) -> TensionEstimate {
        self.estimates([ArrayView1::from(&inputs(sample))])[0]
    }

    /// The estimates for rows of features.
    pub(crate) fn estimates<'a>(
        &self,
        rows: impl IntoIterator<Item = ArrayView1<'a, f64>>,
    ) -> Vec<TensionEstimate> {
        let mut lines: BTreeMap<Pattern, (Array1<f64>, f64)> = BTreeMap::new();
        let mut row = vec![f64::NAN; self.tests.len() + 1];
        let estimate = |features: ArrayView1<f64>| {
            for (value, &test) in row[1..].iter_mut().zip(&self.tests) {
                *value = linearised(test, features[column_of(test)]);
            }
            let known = pattern_of(row.iter().copied());
            let (slopes, variance) = lines.entry(known).or_insert_with(|| {
                let given = self.joint.given(known);
                (given.slopes.row(0).to_owned(), given.covariance[[0, 0]])
            });
            let columns = (1..row.len()).filter(|&column| is_known(known, column));
            let shift: f64 = columns.map(|i| slopes[i] * (row[i] - self.joint.mean[i])).sum();
            self.summarise(self.joint.mean[0] + shift, *variance)
        };
        rows.into_iter().map(estimate).collect()
    }

    fn summarise(&self, mean: f64, variance: f64) -> TensionEstimate {
        let spread = variance.max(1e-12).sqrt();
        let possible = Test::Tension.possible();
        let within = |tension: f64| tension.clamp(*possible.start(), *possible.end());
        TensionEstimate {
            tension: within(mean),
            interval: [-1.0, 1.0].map(|side| within(mean + side * HALF_INTERVAL * spread)),
            probability_bad: 0.5
                * libm::erfc((mean - GOOD_TENSION) / (spread * std::f64::consts::SQRT_2)),
            informed: variance <= (1.0 - LEAST_EXPLAINED) * self.joint.covariance[[0, 0]],
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    tests: Vec<Test>,
    mean: Vec<f64>,
    covariance: Vec<f64>,
    bad_share: f64,
}

impl From<TensionModel> for Stored {
    fn from(model: TensionModel) -> Self {
        let Gaussian { mean, covariance } = model.joint;
        let covariance = covariance.iter().copied().collect();
        Self { tests: model.tests, mean: mean.to_vec(), covariance, bad_share: model.bad_share }
    }
}

impl TryFrom<Stored> for TensionModel {
    type Error = &'static str;

    fn try_from(
        Stored { tests, mean, covariance, bad_share }: Stored,
    ) -> std::result::Result<Self, Self::Error> {
        let width = tests.len() + 1;
        Array2::from_shape_vec((width, width), covariance)
            .ok()
            .map(|covariance| Gaussian { mean: mean.into(), covariance })
            .filter(|joint| joint.is_sound() && (0.0..=1.0).contains(&bad_share))
            .filter(|_| tests.iter().all(|test| INPUTS.contains(test)))
            .map(|joint| Self { tests, joint, bad_share })
            .ok_or("the tension model's coefficients do not fit together")
    }
}
