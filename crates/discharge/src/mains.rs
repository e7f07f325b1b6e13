//! Whether bursts repeat with the mains.
//!
//! A discharge fires at the same phases in every cycle of the voltage; rain, knocks and bearings do
//! not. Each cycle's bursts are summed into one direction, so that a knock with its echoes
//! counts once, and Rayleigh's test says whether those directions agree more than chance allows.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::fmt;

const NOMINAL_HZ: [f64; 2] = [50.0, 60.0];
/// How far a grid, with a recorder's clock, strays from its nominal frequency.
const STRAY_HZ: f64 = 0.3;
/// Over longer than this the grid's frequency wanders, so only the busiest such stretch is judged.
const LONGEST_SECONDS: f64 = 10.0;
/// The share of records with bursts at random times that may be said to repeat with the mains.
const FALSE_ALARMS: f64 = 0.01;
/// In fewer cycles with a burst, even perfect agreement could be chance.
const FEWEST_TO_CONFIRM: usize = 6;
/// In so many cycles with a burst, clusters a third of a half-cycle wide would have been found.
const FEWEST_TO_DENY: usize = 20;

/// Whether bursts repeat with the mains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repetition {
    /// They fall mostly at one phase of each cycle.
    EveryCycle,
    /// They fall at two phases half a cycle apart.
    EveryHalfCycle,
    /// There are enough of them to tell, and they keep to no phase.
    Unrelated,
    /// Too few cycles have a burst to tell.
    Undecided,
}

/// How the times of bursts relate to the mains at 50 or 60 Hz.
///
/// ```
/// use trafodiag_discharge::{MainsPattern, Repetition};
///
/// let seconds: Vec<f64> = (0..60).map(|pulse| 0.003 + f64::from(pulse) / 120.0).collect();
/// let pattern = MainsPattern::of(&seconds);
/// assert_eq!((pattern.repetition, pattern.nominal_hz), (Repetition::EveryHalfCycle, 60.0));
/// assert_eq!(MainsPattern::of(&seconds[..4]).repetition, Repetition::Undecided);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MainsPattern {
    /// The answer.
    pub repetition: Repetition,
    /// 50 or 60 Hz: the one that the bursts repeat with, or else the likelier one.
    pub nominal_hz: f64,
    /// The frequency near that one which fits the bursts best, in Hz.
    pub hz: f64,
    /// How well the cycles agree on the phase, from 0 to 1.
    pub agreement: f64,
    /// How many cycles of the judged stretch have a burst.
    pub cycles: usize,
    /// The times of the first and last burst that were judged, in seconds. They are at most 10 s apart.
    pub judged_seconds: [f64; 2],
}

impl MainsPattern {
    /// Judges the times of bursts, in seconds and in any order. Those that are not finite are
    /// passed over.
    pub fn of(seconds: &[f64]) -> Self {
        let mut sorted: Vec<f64> =
            seconds.iter().copied().filter(|time| time.is_finite()).collect();
        sorted.sort_by(f64::total_cmp);
        let times = busiest_stretch(&sorted);
        let judged_seconds = [times.first(), times.last()].map(|time| time.copied().unwrap_or(0.0));
        let fits = NOMINAL_HZ.map(|hz| [1.0, 2.0].map(|per_cycle| Fit::best(times, hz, per_cycle)));
        let fits = fits.as_flattened();
        let likeliest =
            fits.iter().min_by(|a, b| a.chance.total_cmp(&b.chance)).unwrap_or(&fits[0]);
        let is_significant = |fit: &&Fit| {
            fit.cycles >= FEWEST_TO_CONFIRM && fit.chance * fits.len() as f64 <= FALSE_ALARMS
        };
        // One cluster a cycle also agrees at twice the frequency, so that form is tried first.
        let of_one_grid = fits.chunks(2).filter_map(|forms| forms.iter().find(is_significant));
        let locked = of_one_grid.min_by(|a, b| a.chance.total_cmp(&b.chance));
        let repetition = match locked {
            Some(fit) if fit.per_cycle == 1.0 => Repetition::EveryCycle,
            Some(_) => Repetition::EveryHalfCycle,
            None if likeliest.cycles >= FEWEST_TO_DENY => Repetition::Unrelated,
            None => Repetition::Undecided,
        };
        let &Fit { nominal_hz, agreement, cycles, .. } = locked.unwrap_or(likeliest);
        let hz = locked.map_or(nominal_hz, |fit| fit.hz);
        Self { repetition, nominal_hz, hz, agreement, cycles, judged_seconds }
    }

    /// Whether the bursts were shown to repeat with the mains.
    pub fn repeats(&self) -> bool {
        matches!(self.repetition, Repetition::EveryCycle | Repetition::EveryHalfCycle)
    }

    /// The phase of a time in seconds, from 0 to 360°. Sound carries no voltage to refer to, so 0°
    /// is the start of the record.
    pub fn phase_degrees(&self, seconds: f64) -> f64 {
        360.0 * (seconds * self.hz).rem_euclid(1.0)
    }
}

impl fmt::Display for MainsPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { nominal_hz, cycles, .. } = self;
        match self.repetition {
            Repetition::EveryCycle | Repetition::EveryHalfCycle => {
                write!(f, "the bursts repeat with the {nominal_hz} Hz mains, in {cycles} cycles")
            }
            Repetition::Unrelated => {
                write!(f, "the bursts keep to no phase of 50 or 60 Hz, in {cycles} cycles")
            }
            Repetition::Undecided => write!(
                f,
                "too few cycles have a burst to tell, {cycles} where up to {FEWEST_TO_DENY} are \
                 needed: record for a second or more"
            ),
        }
    }
}

fn busiest_stretch(sorted: &[f64]) -> &[f64] {
    let from = |first: usize| {
        let rest = &sorted[first..];
        &rest[..rest.partition_point(|time| time - rest[0] <= LONGEST_SECONDS)]
    };
    (0..sorted.len()).rev().map(from).max_by_key(|stretch| stretch.len()).unwrap_or_default()
}

/// The best agreement near one nominal frequency, for one or two clusters in a cycle.
struct Fit {
    nominal_hz: f64,
    per_cycle: f64,
    hz: f64,
    agreement: f64,
    cycles: usize,
    /// The probability of so good an agreement among random times.
    chance: f64,
}

impl Fit {
    fn best(times: &[f64], nominal_hz: f64, per_cycle: f64) -> Self {
        let directions = directions(times, nominal_hz, per_cycle);
        let cycles = directions.len();
        let seconds = directions.last().map_or(1.0, |last| last.0 + 1.0 / nominal_hz);
        // Bursts that cancel within their cycle leave a remainder, which must not pass for a cluster.
        let power =
            directions.iter().map(|(_, x, y)| x * x + y * y).sum::<f64>().max(times.len() as f64);
        let agreement_at = |offset_hz: f64| {
            let (x, y) = directions.iter().fold((0.0, 0.0), |sum, (time, x, y)| {
                let (sin, cos) = (TAU * per_cycle * offset_hz * time).sin_cos();
                (sum.0 + x * cos - y * sin, sum.1 + x * sin + y * cos)
            });
            (f64::hypot(x, y) / (cycles as f64 * power).sqrt().max(1e-9)).min(1.0)
        };
        // The search goes past the tolerance, to tell the mains from a motor that slips behind it.
        let (tolerance_hz, step_hz) = (STRAY_HZ + 0.25 / seconds, 1.0 / (32.0 * seconds));
        let steps = ((2.0 * tolerance_hz + 1.0) / step_hz) as i32;
        let offsets = (-steps..=steps).map(|step| f64::from(step) * step_hz);
        let (offset_hz, agreement) = offsets
            .map(|offset_hz| (offset_hz, agreement_at(offset_hz)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default();
        // Rice's count of the independent peaks within the tolerance.
        let trials = 1.0 + 5.0 * per_cycle * tolerance_hz * seconds;
        let is_mains = offset_hz.abs() <= tolerance_hz;
        let chance = if is_mains { trials * rayleigh(cycles as f64, agreement) } else { 1.0 };
        Self { nominal_hz, per_cycle, hz: nominal_hz + offset_hz, agreement, cycles, chance }
    }
}

/// For each cycle that has bursts, their mean time after the first burst and their summed direction.
fn directions(times: &[f64], hz: f64, per_cycle: f64) -> Vec<(f64, f64, f64)> {
    let mut sums: BTreeMap<u64, [f64; 4]> = BTreeMap::new();
    for time in times.iter().map(|time| time - times[0]) {
        let (sin, cos) = (TAU * per_cycle * hz * time).sin_cos();
        // The cycles are cut a quarter before the first burst, so as not to split its cluster.
        let sum = sums.entry((time * hz + 0.25) as u64).or_default();
        *sum = [sum[0] + 1.0, sum[1] + time, sum[2] + cos, sum[3] + sin];
    }
    sums.into_values().map(|[count, time, x, y]| (time / count, x, y)).collect()
}

/// The probability that `count` random directions have a mean resultant of this `length` or more
/// in the usual approximation for small counts.
fn rayleigh(count: f64, length: f64) -> f64 {
    let spread = 4.0 * count * count * (1.0 - length * length);
    ((1.0 + 4.0 * count + spread).sqrt() - (1.0 + 2.0 * count)).exp()
}
