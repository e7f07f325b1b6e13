//! The straight line through dated results.

use jiff::civil::Date;

pub(crate) const DAYS_A_YEAR: f64 = 365.25;

/// The days from `earlier` to `later`, which are negative if `later` comes first.
#[inline]
pub fn days_between(earlier: Date, later: Date) -> i32 {
    (later.duration_since(earlier).as_hours() / 24) as i32
}

/// The least-squares line through the results of any one test.
///
/// ```
/// use trafodiag_gas::{Trend, date};
///
/// let acidity = [(date(2020, 1, 1), 0.04), (date(2022, 1, 1), 0.06), (date(2024, 1, 1), 0.08)];
/// let trend = Trend::of_latest(acidity.into_iter().rev(), 3653).unwrap();
/// assert!((trend.per_year - 0.01).abs() < 1e-4);
/// assert_eq!(trend.years_until(0.15).map(f64::round), Some(7.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trend {
    /// The slope, in the results' unit a year.
    pub per_year: f64,
    /// The standard error of that slope. It is infinite for two results.
    pub error_per_year: f64,
    /// The newest result.
    pub newest: f64,
    /// How many results the line runs through.
    pub results: usize,
    /// The days from the first of them to the last.
    pub days: i32,
}

impl Trend {
    /// The line through those of `newest_first` that are at most `days` older than the newest.
    /// `None` unless they are finite and fall on two days or more.
    pub fn of_latest(
        newest_first: impl IntoIterator<Item = (Date, f64)>,
        days: i32,
    ) -> Option<Self> {
        let mut points = newest_first.into_iter().peekable();
        let &(last, newest) = points.peek()?;
        // The sums are taken about the newest point, which keeps them small.
        let (mut results, mut span, [mut x, mut y, mut xx, mut xy, mut yy]) = (0, 0, [0.0; 5]);
        for (date, value) in points {
            let age = days_between(date, last);
            if age > days {
                break;
            }
            let (years, change) = (-f64::from(age) / DAYS_A_YEAR, value - newest);
            (results, span, x, y) = (results + 1, span.max(age), x + years, y + change);
            (xx, xy, yy) = (xx + years * years, xy + years * change, yy + change * change);
        }
        let n = results as f64;
        let (xx, xy, yy) = (xx - x * x / n, xy - x * y / n, yy - y * y / n);
        let per_year = xy / xx;
        let error_per_year = match results {
            0..=2 => f64::INFINITY,
            _ => ((yy - per_year * xy).max(0.0) / (n - 2.0) / xx).sqrt(),
        };
        (span > 0 && per_year.is_finite()).then_some(Self {
            per_year,
            error_per_year,
            newest,
            results,
            days: span,
        })
    }

    /// The years from the newest result until it reaches `limit` at this slope. `None` if it
    /// moves away from the limit, or if the slope is under twice its error and so may be scatter.
    pub fn years_until(&self, limit: f64) -> Option<f64> {
        let years = (limit - self.newest) / self.per_year;
        (self.per_year.abs() > 2.0 * self.error_per_year && years >= 0.0).then_some(years)
    }
}
