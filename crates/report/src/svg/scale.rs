//! The three kinds of axis, and their ticks.

use jiff::{SignedDuration, ToSpan};
use trafodiag_diagnosis::{Chart, Date, rounded};

/// The share of a logarithmic axis that has no other tick when its edge stands for zero.
const ZERO_ROOM: f64 = 0.09;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spacing {
    Linear,
    Log,
    /// Days, as [`Chart::day`] counts them.
    Dates,
}

#[derive(Clone, Copy)]
pub(super) struct Scale {
    spacing: Spacing,
    /// At the left or bottom edge and at the other, as logarithms if the spacing is so.
    ends: (f64, f64),
    /// Whether the low edge of a logarithmic axis stands for zero.
    has_zero: bool,
}

/// The lowest and highest finite value, drawn apart where they are too near for an axis.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values
        .into_iter()
        .filter(|value| value.is_finite())
        .map(|value| value.clamp(-1e100, 1e100));
    let (low, high) =
        finite.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    if low > high {
        (0.0, 1.0)
    } else if high - low <= (1e-9 * high.abs()).max(1e-100) {
        let half = if high.abs() < 1e-90 {
            1.0
        } else {
            (0.1 * high.abs()).min(1.0).max(1e-6 * high.abs())
        };
        (low - half, high + half)
    } else {
        (low, high)
    }
}

impl Scale {
    /// An axis that holds these values, with the share `room` to spare at each end.
    pub fn around(spacing: Spacing, values: impl IntoIterator<Item = f64>, room: f64) -> Self {
        let mut has_zero = false;
        let placed = |value: f64| {
            has_zero |= spacing == Spacing::Log && value <= 0.0;
            if spacing == Spacing::Log { value.log10() } else { value }
        };
        let (low, high) = extent(values.into_iter().map(placed));
        let below = if has_zero { 2.0 * ZERO_ROOM } else { room };
        Self { spacing, ends: (low - below * (high - low), high + room * (high - low)), has_zero }
    }

    /// A linear axis with these edges.
    pub fn between((first, last): (f64, f64)) -> Self {
        let (low, high) = extent([first, last]);
        Self {
            spacing: Spacing::Linear,
            ends: if first > last { (high, low) } else { (low, high) },
            has_zero: false,
        }
    }

    /// How far along the axis a value lies, from 0 to 1. One beyond an edge lies on it.
    pub fn share(&self, value: f64) -> f64 {
        let value = if self.spacing == Spacing::Log { value.max(0.0).log10() } else { value };
        ((value - self.ends.0) / (self.ends.1 - self.ends.0)).clamp(0.0, 1.0)
    }

    /// At most `most` round values with their labels.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let (low, high) = (self.ends.0.min(self.ends.1), self.ends.0.max(self.ends.1));
        match self.spacing {
            Spacing::Linear => linear_ticks(low, high, most),
            Spacing::Log if self.has_zero => {
                [vec![(0.0, "0".to_owned())], log_ticks(low + ZERO_ROOM * (high - low), high, most)]
                    .concat()
            }
            Spacing::Log => log_ticks(low, high, most),
            Spacing::Dates => date_ticks(low, high, most).unwrap_or_default(),
        }
    }
}

/// The multiples of the least round step, not below `least_step`, of which at most `most` lie between the ends.
fn multiples(low: f64, high: f64, most: usize, least_step: f64) -> (Vec<f64>, f64) {
    let rough = ((high - low) / most as f64).max(least_step);
    let decade = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * decade >= rough).unwrap_or(10.0)
        * decade;
    let first = (low / step).ceil();
    let values = (0..most).map(|index| (first + index as f64) * step + 0.0);
    (values.take_while(|&value| value <= high + 1e-9 * step).collect(), step)
}

fn linear_ticks(low: f64, high: f64, most: usize) -> Vec<(f64, String)> {
    let (values, step) = multiples(low, high, most, 0.0);
    let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
    let label = |value: f64| match format!("{value:.decimals$}") {
        plain if plain.len() <= 9 => plain,
        _ => rounded(value),
    };
    values.into_iter().map(|value| (value, label(value))).collect()
}

fn log_ticks(low: f64, high: f64, most: usize) -> Vec<(f64, String)> {
    let label = |value: f64| match value {
        1e6..1e9 => format!("{}M", rounded(value / 1e6)),
        1e3..1e6 => format!("{}k", rounded(value / 1e3)),
        _ => rounded(value),
    };
    let power = |exponent: f64| 10f64.powf(exponent);
    let values: Vec<f64> = if high - low < 0.75 {
        return linear_ticks(power(low), power(high), most / 2 + 1);
    } else if 3.0 * (high - low) + 1.0 <= most as f64 {
        let all = (0..most).flat_map(|decade| {
            [1.0, 2.0, 5.0].map(|factor| factor * power(low.floor() + decade as f64))
        });
        all.filter(|value| (low..=high).contains(&value.log10())).collect()
    } else {
        multiples(low, high, most, 1.0).0.into_iter().map(power).collect()
    };
    values.into_iter().map(|value| (value, label(value))).collect()
}

/// New Year's days where there are two or more, and otherwise whole dates. None if the days are no dates.
fn date_ticks(low: f64, high: f64, most: usize) -> Option<Vec<(f64, String)>> {
    let date = |day: f64| {
        Date::constant(1970, 1, 1)
            .checked_add(SignedDuration::try_from_secs_f64(86_400.0 * day).ok()?)
            .ok()
    };
    let (first, last) = (date(low.ceil())?, date(high.floor())?);
    let years =
        multiples(f64::from(first.yesterday().ok()?.year() + 1), last.year().into(), most, 1.0).0;
    if years.len() >= 2 {
        let tick =
            |year: f64| Some((Chart::day(Date::new(year as i16, 1, 1).ok()?), year.to_string()));
        return years.into_iter().map(tick).collect();
    }
    // A whole date is over twice as wide as a year.
    let most = (most / 2).max(1);
    let days = [1, 2, 7, 14].map(|days| (first, days.days()));
    let months = [1, 2, 3, 6, 12].map(|months| (first.first_of_year(), months.months()));
    let ticks = days.into_iter().chain(months).map(|(start, step)| {
        let dates =
            start.series(step).skip_while(|&date| date < first).take_while(|&date| date <= last);
        dates.take(most + 1).map(|date| (Chart::day(date), date.to_string())).collect::<Vec<_>>()
    });
    ticks.into_iter().find(|ticks| ticks.len() <= most)
}
