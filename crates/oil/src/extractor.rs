//! A sample as a row of features. Its own interfacial tension is never among them.

use trafodiag_learning::Observation;

use crate::sample::Sample;
use crate::test::{Property, Test};
use crate::test_set::TestSet;

/// The tests that a model may use, which are the named columns of a row. NaN is a test not done.
pub(crate) const INPUTS: &[Test] = Test::ALL.split_at(Test::Hydrogen as usize).0.split_at(1).1;

/// The same tests as a set.
pub(crate) const INPUT_SET: TestSet = TestSet::span(INPUTS[0], INPUTS[INPUTS.len() - 1]);

/// The columns after those, which tell whether a sample is like the training data. Each test has
/// the value of new oil as its floor, since oil cannot be too good to trust.
const COMPARED: [(Test, f64); 3] =
    [(Test::Acidity, 0.01), (Test::Water, 10.0), (Test::Colour, 0.5)];

pub(crate) const COMPARED_COLUMNS: std::ops::Range<usize> =
    INPUTS.len()..INPUTS.len() + COMPARED.len();

/// The column of a test among [`INPUTS`].
pub(crate) fn column_of(test: Test) -> usize {
    test as usize - INPUTS[0] as usize
}

/// The sample's value for each of [`INPUTS`].
pub(crate) fn inputs(sample: &Sample) -> [f64; INPUTS.len()] {
    let mut row = [f64::NAN; INPUTS.len()];
    for (test, reading) in sample.readings_of(INPUT_SET) {
        row[column_of(test)] = reading.value();
    }
    row
}

/// `value` on the scale on which it is roughly linear in tension.
///
/// Oxidation products grow by factors, hence logarithms. The offsets are about each test's
/// resolution, and keep a result near zero from counting as infinitely good.
#[inline]
pub(crate) fn linearised(test: Test, value: f64) -> f64 {
    match test.property() {
        _ if value.is_nan() => value,
        Property::Acidity => (value + 0.01).ln(),
        Property::Water => (value + 5.0).ln(),
        // The scale starts at 0.5, and some laboratories write 0 for anything paler.
        Property::Colour if value == 0.0 => linearised(test, 0.5),
        Property::Colour => (value + 1.0).ln(),
        Property::Dissipation => (value + 0.05).ln(),
        _ => value,
    }
}

pub(crate) fn observe(sample: &Sample) -> Observation {
    let inputs = inputs(sample);
    let compared = COMPARED
        .map(|(test, floor)| linearised(test, inputs[column_of(test)].clamp(floor, f64::MAX)));
    let mut observation = Observation::single([&inputs[..], &compared[..]].concat());
    if inputs.iter().all(|value| value.is_nan()) {
        observation.unusable[0] =
            Some("no test from which to estimate interfacial tension".to_owned());
    }
    observation
}
