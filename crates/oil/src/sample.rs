//! The laboratory's results for one bottle of oil.

use std::sync::Arc;

use jiff::civil::Date;

use crate::origin::{Apparatus, Compartment, Fluid, SamplingPoint};
use crate::reading::Reading;
use crate::reservation::Reservation;
use crate::results::{Gathering, Results};
use crate::test::Test;
use crate::test_set::TestSet;

/// Oil is good from this interfacial tension upwards and bad below it, mN/m.
pub const GOOD_TENSION: f64 = 30.0;

/// The labels of oil from [`GOOD_TENSION`] upwards, and under it.
pub(crate) const GOOD: &str = "good";
pub(crate) const BAD: &str = "bad";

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
    /// The liquid, if it is stated.
    pub liquid: Option<Fluid>,
    /// The body of liquid that was sampled.
    pub compartment: Compartment,
    /// Where the sample was drawn, if that is stated.
    pub point: Option<SamplingPoint>,
    /// The site, phase, serial number, year and preservation, if any of them is stated.
    pub equipment: Option<Arc<Apparatus>>,
    /// Whether the laboratory marked the sample as excluded, so that it raises and clears nothing.
    pub excluded: bool,
    /// Whether its row or sheet is hidden, so that it may raise a failure but clears none.
    pub hidden: bool,
    /// All results, with the impossible ones.
    pub(crate) results: Results,
    /// Rows with the same reservations share them.
    pub(crate) reservations: Option<Arc<Vec<Reservation>>>,
    /// Whether its tension is the label of an example, which a verdict on it must not see.
    pub(crate) tension_is_label: bool,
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
        self.add(test, reading.into());
        self
    }

    fn add(&mut self, test: Test, reading: Reading) {
        let mut all = Gathering::new(self.results.of(TestSet::ALL));
        all.add(test, reading);
        self.results = all.finish();
    }

    /// Adds something that was left unread.
    #[must_use]
    pub fn with_reservation(mut self, reservation: Reservation) -> Self {
        self.reserve([reservation]);
        self
    }

    #[inline]
    pub(crate) fn reserve(&mut self, reservations: impl IntoIterator<Item = Reservation>) {
        for reservation in reservations {
            Arc::make_mut(self.reservations.get_or_insert_default()).push(reservation);
        }
    }

    /// What was left unread of the sample's row.
    pub fn reservations(&self) -> &[Reservation] {
        self.reservations.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Whether this is mineral oil, stated or assumed, from the main tank, and not the relay's gas.
    pub fn is_main_tank_mineral(&self) -> bool {
        self.liquid.unwrap_or_default() == Fluid::Mineral
            && self.compartment == Compartment::MainTank
            && self.point != Some(SamplingPoint::Relay)
    }

    /// The usable results.
    pub fn readings(&self) -> impl Iterator<Item = (Test, Reading)> + Clone {
        self.readings_of(TestSet::ALL)
    }

    /// The usable results of these tests.
    #[inline]
    pub(crate) fn readings_of(
        &self,
        tests: TestSet,
    ) -> impl Iterator<Item = (Test, Reading)> + Clone {
        self.results.of(self.results.possible() & tests)
    }

    /// The results that no real sample can give, which are treated as missing.
    pub fn impossible(&self) -> impl Iterator<Item = (Test, Reading)> {
        self.results.of(!self.results.possible())
    }

    /// The impossible results that lie past the bad end of their scale, such as 25,000 mg/kg of
    /// water. Each is a slip or very bad news, so the sample cannot be called good.
    pub fn off_scale(&self) -> impl Iterator<Item = (Test, Reading)> {
        self.impossible().filter(|&(test, reading)| test.is_past_bad_end(reading.value()))
    }

    /// The usable result of `test`.
    #[inline]
    pub fn reading(&self, test: Test) -> Option<Reading> {
        self.results.possible().has(test).then(|| self.results.reading(test))
    }

    /// The number in that result.
    #[inline]
    pub fn value(&self, test: Test) -> Option<f64> {
        self.reading(test).map(Reading::value)
    }

    /// Whether the measured interfacial tension is under [`GOOD_TENSION`], if the results say.
    pub fn measured_bad(&self) -> Option<bool> {
        let [least, greatest] = self.reading(Test::Tension)?.span().map(|ift| ift < GOOD_TENSION);
        (least == greatest).then_some(least)
    }

    /// Whether all was read, and every result is a possible value and no bound.
    pub(crate) fn is_plain(&self) -> bool {
        self.reservations.is_none() && self.results.are_plain()
    }

    /// Whether one of these tests has a usable result.
    pub(crate) fn has(&self, tests: TestSet) -> bool {
        !(self.results.possible() & tests).is_empty()
    }
}
