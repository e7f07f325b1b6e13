//! The status of IEEE C57.104-2019, for mineral oil in a main tank.
//!
//! Taken literally it flags a third to three-quarters of a fleet, since any rise of acetylene
//! counts. So it is evidence beside [`judge_history`](crate::judge_history), not the verdict.

use std::fmt;

use crate::gases::{Analysis, Gas};
use crate::trend::Trend;

/// A figure for each age: unknown, under 10 years, 10 to 30, and over 30.
type ByAge = [f64; 4];

/// Each table is for an O2/N2 up to 0.2 and then above it, in the order of [`Gas::LIMITED`].
#[rustfmt::skip]
const TABLE_1: [[ByAge; 7]; 2] = [
    [[80., 75., 75., 100.], [90., 45., 90., 110.], [90., 30., 90., 150.], [50., 20., 50., 90.],
     [1.; 4], [900.; 4], [9000., 5000., 10000., 10000.]],
    [[40.; 4], [20.; 4], [15.; 4], [50., 25., 60., 60.],
     [2.; 4], [500.; 4], [5000., 3500., 5500., 5500.]],
];
#[rustfmt::skip]
const TABLE_2: [[ByAge; 7]; 2] = [
    [[200.; 4], [150., 100., 150., 200.], [175., 70., 175., 250.], [100., 40., 95., 175.],
     [2., 2., 2., 4.], [1100.; 4], [12500., 7000., 14000., 14000.]],
    [[90.; 4], [50., 60., 60., 30.], [40., 30., 40., 40.], [100., 80., 125., 125.],
     [7.; 4], [600.; 4], [7000., 5000., 8000., 8000.]],
];
const TABLE_3: [[f64; 7]; 2] =
    [[40., 30., 25., 20., 0., 250., 2500.], [25., 10., 7., 20., 0., 175., 1750.]];
/// Over 4 to 9 months, and over 10 to 24.
const TABLE_4: [[[f64; 2]; 7]; 2] = [
    [[50., 20.], [15., 10.], [15., 9.], [10., 7.], [0., 0.], [200., 100.], [1750., 1000.]],
    [[25., 10.], [4., 3.], [3., 2.], [7., 5.], [0., 0.], [100., 80.], [1000., 800.]],
];

const MOST_SAMPLES: usize = 6;
const FOUR_MONTHS: i32 = 120;
const TEN_MONTHS: i32 = 304;
const TWO_YEARS: i32 = 731;

/// A value above one of the standard's tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exceedance {
    /// The gas.
    pub gas: Gas,
    /// 1 or 2 for a level, 3 for the rise since the last sample, 4 for the rate.
    pub table: u8,
    /// In ppm, or ppm a year for table 4.
    pub value: f64,
    /// The table's figure, in the same unit.
    pub limit: f64,
}

/// The standard's answer for the newest sample of a history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    /// 1 (probably normal), 2 (possibly gassing) or 3 (probably gassing).
    pub number: u8,
    /// What gave that status, for the hottest gas that does. `None` for status 1.
    pub because: Option<Exceedance>,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "status {}", self.number)?;
        let Some(Exceedance { gas, table, limit, .. }) = self.because else { return Ok(()) };
        match table {
            3 | 4 if limit == 0.0 => write!(f, ": {gas} has risen"),
            3 => write!(f, ": {gas} rose by more than {limit} ppm"),
            4 => write!(f, ": {gas} rises by more than {limit} ppm a year"),
            _ => write!(f, ": {gas} is above {limit} ppm"),
        }
    }
}

/// The rate of `gas` as the standard takes it: through the latest three to six samples, which
/// must span 4 to 24 months. `history` is oldest first.
pub fn rate(history: &[Analysis], gas: Gas) -> Option<Trend> {
    let latest = history.iter().rev().take(MOST_SAMPLES);
    let points = latest.filter_map(|analysis| Some((analysis.date, analysis.gases.get(gas)?)));
    Trend::of_latest(points, TWO_YEARS)
        .filter(|trend| trend.results >= 3 && trend.days >= FOUR_MONTHS)
}

/// The status of the last analysis of `history`, which is oldest first. `None` if that has none
/// of the gases that the standard limits.
///
/// ```
/// use trafodiag_gas::{Analysis, Gases, date, ieee};
///
/// let history = [Analysis::new(date(2026, 1, 5), Gases::of([60.0, 5.0, 4.0, 3.0, 0.0]))];
/// let status = ieee::status(&history, Some(25.0)).unwrap();
/// assert_eq!(status.to_string(), "status 2: hydrogen is above 40 ppm");
/// ```
pub fn status(history: &[Analysis], age_years: Option<f64>) -> Option<Status> {
    let (newest, earlier) = history.split_last()?;
    let air = usize::from(!is_sealed(history));
    let age = age_years.map_or(0, |age| 1 + usize::from(age >= 10.0) + usize::from(age > 30.0));
    let mut status = None;
    // Of equal statuses the last is kept, so the carbon oxides go first and acetylene last.
    for gas in Gas::LIMITED[5..].iter().chain(&Gas::KEY).copied() {
        let (Some(ppm), row) = (newest.gases.get(gas), gas as usize) else { continue };
        let before = earlier.last().and_then(|analysis| analysis.gases.get(gas));
        let by_rate = |trend: Trend| {
            (3, 4, trend.per_year, TABLE_4[air][row][usize::from(trend.days >= TEN_MONTHS)])
        };
        let checks = [
            Some((2, 1, ppm, TABLE_1[air][row][age])),
            before.map(|before| (2, 3, ppm - before, TABLE_3[air][row])),
            Some((3, 2, ppm, TABLE_2[air][row][age])),
            rate(history, gas).map(by_rate),
        ];
        let worst = status.get_or_insert(Status { number: 1, because: None });
        for (number, table, value, limit) in checks.into_iter().flatten() {
            // The margin is for rounding in the slope of a level that has not moved.
            if value > limit + 1e-9 && number >= worst.number {
                *worst = Status { number, because: Some(Exceedance { gas, table, value, limit }) };
            }
        }
    }
    status
}

/// Whether O2/N2 is at most 0.2. One that is missing, or wanders over the last three samples,
/// counts as high.
fn is_sealed(history: &[Analysis]) -> bool {
    let latest = history.iter().rev().take(3);
    let mut ratios = latest.map(|analysis| analysis.gases.ratio(Gas::Oxygen, Gas::Nitrogen));
    ratios.next().flatten().is_some_and(|ratio| ratio <= 0.2)
        && ratios.flatten().all(|ratio| ratio <= 0.2)
}
