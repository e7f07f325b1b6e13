//! The default recipe: interfacial tension estimated from whichever tests were done.
//!
//! Tension and the other tests, on scales on which ageing moves them in proportion, are modelled
//! as jointly normal. Conditioning on any subset then gives a linear estimate and its spread, and
//! the probability of bad oil is the share of that bell curve under 30 mN/m.

use std::sync::OnceLock;

use ndarray::{Array1, Array2, ArrayView1};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Error, Result};

use crate::extractor::{INPUTS, column_of, inputs, linearised};
use crate::gaussian::{Belief, Gaussian, Tally, is_known, matrix, pattern_of, vector};
use crate::sample::{GOOD_TENSION, Sample};
use crate::test::Test;
use crate::test_set::TestSet;

/// A test with fewer results than this is left out of the model.
pub(crate) const FEWEST_RESULTS: usize = 10;

/// Tests that explain less than this share of the variance of tension are too little to go on.
const LEAST_EXPLAINED: f64 = 0.15;

/// Half the width of a central 90% interval, in standard deviations.
const HALF_INTERVAL: f64 = 1.644_853_626_951_472;

/// A fit from nothing starts from tests that are unrelated.
const FROM_NOTHING: Belief = Belief { mean_rows: 0.0, covariance_rows: 5.0, tolerance: 1e-7 };

/// Fleets differ in their level of tension by more than one fleet's samples do, and much less in
/// its slopes. So a few rows move the level, and the slopes follow slowly.
const FROM_ANOTHER_FLEET: Belief =
    Belief { mean_rows: 1.0, covariance_rows: 15.0, tolerance: 1e-3 };

/// The error when only so many samples have a tension to learn from.
pub(crate) fn too_few_results(found: usize) -> Error {
    Error::unsuitable(
        format!("{found} samples of mineral oil with a measured interfacial tension"),
        format!(
            "at least {FEWEST_RESULTS} that differ in it and in one of acidity, water, \
             dissipation factor, colour and breakdown voltage"
        ),
    )
}

/// What a [`TensionModel`] expects of a sample's interfacial tension.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TensionEstimate {
    /// The expected value, mN/m.
    pub tension: f64,
    /// The standard deviation of the measured value around it, mN/m.
    pub spread: f64,
    /// The range that holds the measured value nine times in ten, mN/m.
    pub interval: [f64; 2],
    /// The probability that it is under [`GOOD_TENSION`].
    pub probability_bad: f64,
    /// Whether the tests that were done say enough of tension for this to be of use.
    pub informed: bool,
}

impl TensionEstimate {
    pub(crate) fn new(mean: f64, variance: f64, informed: bool) -> Self {
        let spread = variance.max(1e-12).sqrt();
        let possible = Test::Tension.possible();
        let within = |tension: f64| tension.clamp(*possible.start(), *possible.end());
        Self {
            tension: within(mean),
            spread,
            interval: [-1.0, 1.0].map(|side| within(mean + side * HALF_INTERVAL * spread)),
            probability_bad: 0.5
                * libm::erfc((mean - GOOD_TENSION) / (spread * std::f64::consts::SQRT_2)),
            informed,
        }
    }
}

/// The samples whose tension was measured, summed up. Column 0 is tension, and the rest are [`INPUTS`].
#[derive(Default)]
pub(crate) struct Lessons {
    tally: Tally,
    pub rows: usize,
    bad: usize,
}

impl<'a> FromIterator<&'a Sample> for Lessons {
    fn from_iter<I: IntoIterator<Item = &'a Sample>>(samples: I) -> Self {
        let mut lessons = Self::default();
        for sample in samples {
            let Some(tension) = sample.value(Test::Tension) else { continue };
            let (mut row, mut known) = ([0.0; INPUTS.len() + 1], 0);
            for (test, reading) in sample.readings_of(TestSet::QUALITY) {
                row[test as usize] = linearised(test, reading.value());
                known |= 1 << test as usize;
            }
            lessons.tally.add(&row, known);
            lessons.rows += 1;
            lessons.bad += usize::from(tension < GOOD_TENSION);
        }
        lessons
    }
}

impl Lessons {
    fn is_usable(&self, column: usize) -> bool {
        let (count, _, variance) = self.tally.column(column);
        count >= FEWEST_RESULTS && variance > 1e-8
    }

    /// The model that these samples give, from an `earlier` one or from nothing. Tests that are new
    /// to it start as unrelated to the others.
    pub fn model(&self, earlier: Option<&TensionModel>) -> TensionModel {
        let mut tests = earlier.map(|model| model.tests.clone()).unwrap_or_default();
        let is_new = |&test: &Test| !tests.contains(&test) && self.is_usable(column_of(test) + 1);
        let new: Vec<Test> = INPUTS.iter().copied().filter(is_new).collect();
        tests.extend(new);
        let columns: Vec<usize> =
            [0].into_iter().chain(tests.iter().map(|&test| column_of(test) + 1)).collect();
        let known =
            |i: usize| earlier.map(|model| &model.joint).filter(|joint| i < joint.mean.len());
        let own = |i: usize| self.tally.column(columns[i]);
        let start = Gaussian {
            mean: vector(columns.len(), &|i| {
                known(i).map_or_else(|| own(i).1, |joint| joint.mean[i])
            }),
            covariance: matrix(columns.len(), &|i, j| match known(i.max(j)) {
                Some(joint) => joint.covariance[[i, j]],
                None if i == j => own(i).2,
                None => 0.0,
            }),
        };
        let (mut belief, mut bad, mut rows) = (&FROM_NOTHING, self.bad as f64, self.rows as f64);
        if let Some(earlier) = earlier {
            belief = &FROM_ANOTHER_FLEET;
            bad += belief.covariance_rows * earlier.bad_share;
            rows += belief.covariance_rows;
        }
        let joint = start.updated(&self.tally, &columns, belief);
        TensionModel { tests, joint, bad_share: bad / rows }
    }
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
        let lessons: Lessons = samples.into_iter().collect();
        if !(lessons.is_usable(0) && (1..=INPUTS.len()).any(|column| lessons.is_usable(column))) {
            return Err(too_few_results(lessons.rows));
        }
        Ok(lessons.model(None))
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
        let lines = Lines::new(self);
        rows.into_iter().map(|features| lines.estimate(self, features)).collect()
    }
}

/// A model's slopes and remaining variance for each set of known tests, worked out when it first
/// comes up.
#[derive(Clone, Debug)]
pub(crate) struct Lines(Vec<OnceLock<Box<Line>>>);

/// The slopes, and the remaining variance.
type Line = (Array1<f64>, f64);

impl Lines {
    pub fn new(model: &TensionModel) -> Self {
        Self(vec![OnceLock::new(); 1 << model.tests.len()])
    }

    pub fn estimate(&self, model: &TensionModel, features: ArrayView1<f64>) -> TensionEstimate {
        let joint = &model.joint;
        let value = |&test: &Test| features[column_of(test)];
        let known = pattern_of([f64::NAN].into_iter().chain(model.tests.iter().map(value)));
        let (slopes, variance) = &**self.0[known as usize >> 1].get_or_init(|| {
            let given = joint.given(known);
            Box::new((
                vector(joint.mean.len(), &|i| given.slopes[[0, i]]),
                given.covariance[[0, 0]],
            ))
        });
        let done = (1..).zip(&model.tests).filter(|&(column, _)| is_known(known, column));
        let shift: f64 = done
            .map(|(i, test)| slopes[i] * (linearised(*test, value(test)) - joint.mean[i]))
            .sum();
        let informed = *variance <= (1.0 - LEAST_EXPLAINED) * joint.covariance[[0, 0]];
        TensionEstimate::new(joint.mean[0] + shift, *variance, informed)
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
            .filter(|_| {
                tests.len() <= INPUTS.len() && tests.iter().all(|test| INPUTS.contains(test))
            })
            .map(|joint| Self { tests, joint, bad_share })
            .ok_or("the tension model's coefficients do not fit together")
    }
}
