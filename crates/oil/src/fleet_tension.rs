//! The estimate of interfacial tension, fitted to the fleet in hand and to each unit's own past.
//!
//! How tension follows acidity and colour differs between fleets and between units, by more than
//! the distance from good oil to bad. So a model of another fleet is only where the estimate starts.

use jiff::civil::Date;
use ndarray::ArrayView1;

use crate::extractor::inputs;
use crate::sample::{GOOD_TENSION, Sample};
use crate::tension::{FEWEST_RESULTS, Lessons, Lines, TensionEstimate, TensionModel};
use crate::test::Test;

/// An earlier result counts for a factor of e less after so many years.
const MEMORY_YEARS: f64 = 2.0;
/// The most earlier results that are looked at.
const REMEMBERED: usize = 8;
/// The weight of earlier results at which they are half trusted. A fresh one weighs 1.
const HALF_TRUST: f64 = 0.4;
/// How much of the model's earlier errors on this unit is carried forward.
const CARRIED_ERROR: f64 = 0.5;
/// How far the estimate moves to the earlier results themselves, since today's tests are noisy too.
const CARRIED_TENSION: f64 = 0.3;
/// The share of the variance that fully trusted earlier results remove.
const EXPLAINED_BY_PAST: f64 = 0.35;
/// Earlier results that are trusted less than this, about five years old, say nothing of the unit.
const LEAST_TRUST: f64 = 0.17;
/// The standard deviation between fleets of the tension at equal acidity and colour, mN/m.
const BETWEEN_FLEETS: f64 = 4.0;
/// So many standard deviations above the limit, one oil in ten is bad.
const CLEAR: f64 = 1.28;

/// Why an open estimate is no ground for calling the oil good.
pub(crate) const OPEN: &str =
    "too few measured tensions are at hand to learn from, and such oil is bad in some fleets";

/// A [`TensionModel`] that has learnt from the samples in hand.
///
/// ```
/// use trafodiag_oil::{FleetTension, Sample, TensionModel, Test, simulate_fleet};
///
/// let elsewhere = TensionModel::fit(&simulate_fleet(400, 1))?;
/// let oil = Sample::new().with(Test::Acidity, 0.03).with(Test::Colour, 1.0);
/// // In this fleet such oil has a tension of only 24 mN/m.
/// let ours = vec![oil.clone().with(Test::Tension, 24.0); 20];
/// let estimate = FleetTension::learn(&elsewhere, &ours).estimate(&oil, None, []);
/// assert!(elsewhere.estimate(&oil).tension > 30.0 && estimate.estimate.tension < 25.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct FleetTension {
    model: TensionModel,
    rows: usize,
    lines: Lines,
    /// A few odd rows can blur the fleet's slopes, and do not make dark, acid oil say nothing.
    elsewhere: (TensionModel, Lines),
}

/// What [`FleetTension`] expects of a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FleetEstimate {
    /// The tension, its interval and the probability of bad oil.
    pub estimate: TensionEstimate,
    /// How many of the unit's own earlier results it rests on.
    pub own_results: usize,
    /// Whether it rests on another fleet alone, and such oil is bad in some fleets. It is then no
    /// ground for calling the oil good.
    pub is_open: bool,
}

impl FleetTension {
    /// Learns from those of the `samples` that are mineral oil from a main tank with a measured
    /// tension. With none it is the model of `elsewhere`.
    pub fn learn<'a>(
        elsewhere: &TensionModel,
        samples: impl IntoIterator<Item = &'a Sample>,
    ) -> Self {
        let lessons: Lessons = samples.into_iter().filter(|sample| teaches(sample)).collect();
        let model =
            if lessons.rows == 0 { elsewhere.clone() } else { lessons.model(Some(elsewhere)) };
        let elsewhere = (elsewhere.clone(), Lines::new(elsewhere));
        Self { lines: Lines::new(&model), model, rows: lessons.rows, elsewhere }
    }

    /// The model after learning.
    pub fn model(&self) -> &TensionModel {
        &self.model
    }

    /// How many samples it learnt from.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The estimate for a sample that was `taken` on that day. `earlier` are the same tank's
    /// samples with their days, newest first. Those of that day or later are passed over.
    pub fn estimate<'a>(
        &self,
        sample: &Sample,
        taken: Option<Date>,
        earlier: impl IntoIterator<Item = (Date, &'a Sample)>,
    ) -> FleetEstimate {
        let by_tests = |sample: &Sample| {
            let (row, (other_model, other_lines)) = (inputs(sample), &self.elsewhere);
            let mut estimate = self.lines.estimate(&self.model, ArrayView1::from(&row));
            estimate.informed = estimate.informed
                || other_lines.estimate(other_model, ArrayView1::from(&row)).informed;
            estimate
        };
        let today = by_tests(sample);
        let lesson = |(day, sample): (Date, &'a Sample)| {
            let years = taken?.duration_since(day).as_hours() as f64 / (24.0 * 365.25);
            let tension = sample.value(Test::Tension).filter(|_| years > 0.0 && teaches(sample))?;
            Some(((-years / MEMORY_YEARS).exp(), tension, sample))
        };
        let (mut own_results, mut weights, mut pull) = (0, 0.0, 0.0);
        for (weight, tension, then) in earlier.into_iter().filter_map(lesson).take(REMEMBERED) {
            let then = by_tests(then);
            // Without the tests of both days, nothing is known of the change between them.
            let expected = if then.informed && today.informed { then } else { today };
            pull += weight
                * (CARRIED_ERROR * (tension - expected.tension)
                    + CARRIED_TENSION * (tension - today.tension));
            weights += weight;
            own_results += 1;
        }
        let trust = weights / (weights + HALF_TRUST);
        let estimate = TensionEstimate::new(
            today.tension + pull / (weights + HALF_TRUST),
            today.spread.powi(2) * (1.0 - EXPLAINED_BY_PAST * trust),
            today.informed,
        );
        let is_open =
            self.rows < FEWEST_RESULTS && trust < LEAST_TRUST && depends_on_the_fleet(&estimate);
        FleetEstimate { estimate, own_results, is_open }
    }
}

/// Whether oil of which another fleet's model expects this is bad in some fleets.
pub(crate) fn depends_on_the_fleet(estimate: &TensionEstimate) -> bool {
    estimate.tension - CLEAR * estimate.spread.hypot(BETWEEN_FLEETS) < GOOD_TENSION
}

fn teaches(sample: &Sample) -> bool {
    sample.is_main_tank_mineral() && !sample.excluded && !sample.hidden
}
