//! The laboratory's results for one bottle of oil.

use std::fmt;
use std::sync::Arc;

use jiff::civil::Date;

use crate::history::History;
use crate::reading::Reading;
use crate::test::{Property, Test};

/// Oil is good from this interfacial tension upwards and bad below it, mN/m.
pub const GOOD_TENSION: f64 = 30.0;

/// The liquid in the bottle, and where it came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Fluid {
    /// Mineral oil from the main tank: the only one that the limits and models are for.
    #[default]
    MainTankMineral,
    /// A natural or synthetic ester.
    Ester,
    /// Silicone liquid.
    Silicone,
    /// Oil from a tap changer.
    TapChanger,
    /// Another liquid, or oil from a bushing or a breaker.
    Other,
}

impl fmt::Display for Fluid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MainTankMineral => "mineral oil",
            Self::Ester => "ester",
            Self::Silicone => "silicone",
            Self::TapChanger => "tap-changer oil",
            Self::Other => "another liquid or compartment",
        })
    }
}

/// The results for one bottle of oil: a row of a laboratory's table. Any test may be missing.
///
/// ```
/// use trafodiag_oil::{Sample, Test};
///
/// let sample = Sample::new().with(Test::Acidity, 0.04).with(Test::Colour, 38.2);
/// assert_eq!(sample.value(Test::Acidity), Some(0.04));
/// assert_eq!(sample.value(Test::Colour), None, "the colour scale ends at 8");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// The transformer's name.
    pub unit: Option<Arc<str>>,
    /// The day on which the sample was taken.
    pub date: Option<Date>,
    /// The transformer's highest voltage, kV, which chooses the limits. One above 1,500 is
    /// reported and otherwise treated as missing.
    pub voltage_kv: Option<f64>,
    /// What was sampled.
    pub fluid: Fluid,
    /// In the order of [`Test::ALL`], impossible ones included.
    readings: Vec<(Test, Reading)>,
    /// Values from columns whose header names a test among words that were not understood.
    pub(crate) doubtful: Box<[(Test, Reading)]>,
    pub(crate) history: Option<Arc<History>>,
}

impl Sample {
    /// A sample of mineral oil with no results yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a result, in [`Test::unit`].
    ///
    /// One outside [`Test::possible`] is reported and otherwise treated as missing. Of two
    /// results of one test, the worse is kept.
    #[must_use]
    pub fn with(mut self, test: Test, reading: impl Into<Reading>) -> Self {
        let reading = reading.into();
        let weight = |r: Reading| (is_possible(test, r), test.badness(r.value()));
        match self.readings.binary_search_by_key(&test, |&(test, _)| test) {
            Ok(at) if weight(reading) > weight(self.readings[at].1) => {
                self.readings[at].1 = reading
            }
            Ok(_) => {}
            Err(at) => self.readings.insert(at, (test, reading)),
        }
        self
    }

    pub(crate) fn with_capacity(tests: usize) -> Self {
        Self { readings: Vec::with_capacity(tests), ..Self::default() }
    }

    /// The usable results.
    pub fn readings(&self) -> impl Iterator<Item = (Test, Reading)> + Clone {
        self.readings.iter().copied().filter(|&(test, reading)| is_possible(test, reading))
    }

    /// The results that no real sample can give, which are treated as missing.
    pub fn impossible(&self) -> impl Iterator<Item = (Test, Reading)> {
        self.readings.iter().copied().filter(|&(test, reading)| !is_possible(test, reading))
    }

    /// The usable result of `test`.
    pub fn reading(&self, test: Test) -> Option<Reading> {
        let &(_, reading) = self.readings.iter().find(|&&(done, _)| done == test)?;
        is_possible(test, reading).then_some(reading)
    }

    /// The number in that result.
    pub fn value(&self, test: Test) -> Option<f64> {
        self.reading(test).map(Reading::value)
    }

    /// Whether the measured interfacial tension is under [`GOOD_TENSION`], if the results say.
    pub fn measured_bad(&self) -> Option<bool> {
        let [least, greatest] = self.reading(Test::Tension)?.span().map(|ift| ift < GOOD_TENSION);
        (least == greatest).then_some(least)
    }

    pub(crate) fn forget(&mut self, property: Property) {
        self.readings.retain(|(test, _)| test.property() != property);
    }

    pub(crate) fn has(&self, property: Property) -> bool {
        self.readings().any(|(test, _)| test.property() == property)
    }
}

fn is_possible(test: Test, reading: Reading) -> bool {
    test.possible().contains(&reading.value())
}
