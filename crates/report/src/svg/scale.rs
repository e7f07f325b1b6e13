//! The three kinds of axis, as one type for plotters.

use std::ops::Range;

use plotters::coord::combinators::LogCoord;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::IntoLogRange;
use trafodiag_diagnosis::rounded;

/// The most characters of a category's name that an axis shows.
const LONGEST_NAME: usize = 36;

#[derive(Clone)]
pub(super) enum Scale {
    /// From the left or bottom edge to the other, which may be the smaller.
    Linear(f64, f64),
    Log(f64, f64),
    /// Category `i` is centred on `i`. A vertical axis starts at the top.
    Categories {
        names: Vec<String>,
        vertical: bool,
    },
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
    /// A linear axis that holds these values with a little room.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        Self::Linear(low - 0.04 * (high - low), high + 0.04 * (high - low))
    }

    /// A linear axis with these edges.
    pub fn between((first, last): (f64, f64)) -> Self {
        let (low, high) = extent([first, last]);
        if first > last { Self::Linear(high, low) } else { Self::Linear(low, high) }
    }

    pub fn categories(names: impl IntoIterator<Item = String>, vertical: bool) -> Self {
        let shorten = |name: String| match name.char_indices().nth(LONGEST_NAME) {
            Some((end, _)) => format!("{}…", &name[..end]),
            None => name,
        };
        Self::Categories { names: names.into_iter().map(shorten).collect(), vertical }
    }

    /// The length of the longest tick label, in characters.
    pub fn longest_label(&self) -> usize {
        self.key_points(10)
            .iter()
            .map(|tick| self.format_ext(tick).chars().count())
            .max()
            .unwrap_or(0)
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn range(&self) -> Range<f64> {
        match self {
            Self::Linear(first, last) | Self::Log(first, last) => *first..*last,
            Self::Categories { names, vertical: true } => names.len().max(1) as f64 - 0.5..-0.5,
            Self::Categories { names, vertical: false } => -0.5..names.len().max(1) as f64 - 0.5,
        }
    }

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let Range { start, end } = self.range();
        let share = if let Self::Log(..) = self {
            (value / start).ln() / (end / start).ln()
        } else {
            (value - start) / (end - start)
        };
        from + (f64::from(to - from) * share.clamp(-1.0, 2.0)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        match *self {
            _ if hint.max_num_points() == 0 => Vec::new(),
            Self::Log(first, last) if last > 20.0 * first => {
                LogCoord::from((first..last).log_scale()).key_points(hint)
            }
            Self::Linear(first, last) | Self::Log(first, last) => {
                RangedCoordf64::from(first.min(last)..first.max(last)).key_points(hint)
            }
            Self::Categories { ref names, .. } => {
                (0..names.len()).map(|index| index as f64).collect()
            }
        }
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, &value: &f64) -> String {
        match self {
            Self::Categories { names, .. } => {
                names.get(value.round() as usize).cloned().unwrap_or_default()
            }
            Self::Log(..) if value >= 1e6 => format!("{}M", rounded(value / 1e6)),
            Self::Log(..) if value >= 1e3 => format!("{}k", rounded(value / 1e3)),
            Self::Log(..) => rounded(value),
            Self::Linear(first, last) => {
                // As many decimals as tell the ticks apart, however far they are from zero.
                let scale = 10f64.powi(2 - (last - first).abs().log10().floor() as i32);
                let tick = (value * scale).round() / scale + 0.0;
                if tick.to_string().len() <= 9 { tick.to_string() } else { rounded(tick) }
            }
        }
    }
}
