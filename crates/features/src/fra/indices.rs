//! Numbers that say how far two traces differ.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::grid::{check_finite, check_lengths};
use crate::Result;

/// A numerical index of the difference between a reference X and a new trace Y, both in dB.
///
/// In the formulas d = Y − X, m is a mean, v a variance and c the covariance, both over the N
/// points. The first six are those of "Transformer Winding Fault Classification and Condition
/// Assessment Based on Random Forest Using FRA", which cites its formulas without giving them:
/// these are the usual ones, and SE and SDA rest on secondary sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Index {
    /// Lin's concordance coefficient, 2c / (vX + vY + (mY − mX)²). No unit; 1 for equal traces.
    Lcc,
    /// Cross-correlation factor, c / √(vX·vY). No unit; 1 if both traces are flat, 0 if one is.
    Ccf,
    /// Standard deviation, √(Σd² / (N − 1)), in dB.
    Sd,
    /// Standardised difference area, Σ|d| / Σ|X|. No unit.
    Sda,
    /// Comparative standard deviation, √(Σ(d − md)² / (N − 1)), in dB. Blind to an offset.
    Csd,
    /// Sum of errors, Σd / N, in dB. Positive where the new trace lies higher.
    Se,
    /// Absolute sum of logarithmic error, Σ|d| / N, in dB.
    Asle,
    /// The relative factor of DL/T 911-2004, −log₁₀(1 − CCF), at most 10. No unit.
    R,
}

impl Index {
    /// Every index.
    pub const ALL: [Self; 8] =
        [Self::Lcc, Self::Ccf, Self::Sd, Self::Sda, Self::Csd, Self::Se, Self::Asle, Self::R];

    /// The six indices that the paper compares.
    pub const PAPER: [Self; 6] = [Self::Lcc, Self::Ccf, Self::Sd, Self::Sda, Self::Csd, Self::Se];

    /// The usual abbreviation, such as `CSD`.
    pub fn name(self) -> &'static str {
        ["LCC", "CCF", "SD", "SDA", "CSD", "SE", "ASLE", "R"][self as usize]
    }

    /// `dB`, or nothing for a ratio.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Sd | Self::Csd | Self::Se | Self::Asle => "dB",
            Self::Lcc | Self::Ccf | Self::Sda | Self::R => "",
        }
    }

    /// The value that two equal traces give.
    pub fn of_equal_traces(self) -> f64 {
        match self {
            Self::Lcc | Self::Ccf => 1.0,
            Self::R => LARGEST_R,
            Self::Sd | Self::Sda | Self::Csd | Self::Se | Self::Asle => 0.0,
        }
    }
}

const LARGEST_R: f64 = 10.0;
/// Below this variance, in dB², a trace is flat but for rounding.
const FLAT: f64 = 1e-20;

/// Every [`Index`] of one stretch of two traces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Indices([f64; Index::ALL.len()]);

impl Indices {
    /// Compares two traces in dB that were taken at the same frequencies.
    ///
    /// # Errors
    /// If they differ in length, have fewer than two points, or hold a value that is not finite.
    pub fn between(reference_db: &[f64], trace_db: &[f64]) -> Result<Self> {
        check_lengths(reference_db, trace_db, 2)?;
        let n = reference_db.len() as f64;
        let Moments { mean_d, abs_x, abs_d, var_x, var_y, var_d } = moments(reference_db, trace_db);
        if !var_d.is_finite() {
            check_finite(reference_db)?;
            check_finite(trace_db)?;
        }
        let covariance = (var_x + var_y - var_d) / 2.0;
        let spread = var_x + var_y + mean_d * mean_d;
        let ccf = match (var_x > FLAT, var_y > FLAT) {
            (true, true) => (covariance / (var_x * var_y).sqrt()).clamp(-1.0, 1.0),
            (false, false) => 1.0,
            _ => 0.0,
        };
        Ok(Self(Index::ALL.map(|index| match index {
            Index::Lcc if spread > FLAT => 2.0 * covariance / spread,
            Index::Lcc => 1.0,
            Index::Ccf => ccf,
            Index::Sd => ((var_d + mean_d * mean_d) * n / (n - 1.0)).sqrt(),
            Index::Sda => abs_d / abs_x.max(f64::EPSILON),
            Index::Csd => (var_d * n / (n - 1.0)).sqrt(),
            Index::Se => mean_d,
            Index::Asle => abs_d,
            Index::R => (-(1.0 - ccf).log10()).min(LARGEST_R),
        })))
    }

    /// The value of one index.
    pub fn get(&self, index: Index) -> f64 {
        self.0[index as usize]
    }
}

/// Means over the points, of X, Y and d = Y − X.
struct Moments {
    mean_d: f64,
    abs_x: f64,
    abs_d: f64,
    var_x: f64,
    var_y: f64,
    var_d: f64,
}

/// Two passes, since sums of raw squares lose the small variance of a flat trace far below 0 dB.
#[multiversion(targets = "simd")]
fn moments(x: &[f64], y: &[f64]) -> Moments {
    let [mean_x, mean_d, abs_x, abs_d] = means(x, y, |x, y| [x, y - x, x.abs(), (y - x).abs()]);
    let [var_x, var_y, var_d] = means(x, y, |x, y| {
        let (dx, dd) = (x - mean_x, y - x - mean_d);
        [dx * dx, (dx + dd) * (dx + dd), dd * dd]
    });
    Moments { mean_d, abs_x, abs_d, var_x, var_y, var_d }
}

#[inline(always)]
fn means<const K: usize>(x: &[f64], y: &[f64], terms: impl Fn(f64, f64) -> [f64; K]) -> [f64; K] {
    const LANES: usize = 8;
    let mut sums = [[0.0; LANES]; K];
    let mut add = |lane: usize, x: f64, y: f64| {
        for (sum, term) in sums.iter_mut().zip(terms(x, y)) {
            sum[lane] += term;
        }
    };
    let ((x_blocks, x_rest), (y_blocks, y_rest)) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>());
    for (x, y) in x_blocks.iter().zip(y_blocks) {
        (0..LANES).for_each(|lane| add(lane, x[lane], y[lane]));
    }
    x_rest.iter().zip(y_rest).for_each(|(&x, &y)| add(0, x, y));
    sums.map(|lanes| lanes.iter().sum::<f64>() / x.len() as f64)
}
