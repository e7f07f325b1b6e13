//! The sample rate, from a column of times.

use crate::table::Row;
use crate::{Block, Column, Result};

/// How far a time may lie from the even grid, in steps. One lost row moves some by half a step.
const TOLERANCE: f64 = 0.3;
/// Instruments work out their times in `f32`, whatever digits they print.
pub(super) const SINGLE_PRECISION: f64 = f32::EPSILON as f64;

/// Samples per unit of `times`, which must rise evenly. `times` are the numbers of `column`.
pub(super) fn rate(block: &Block<'_>, column: &Column, times: &[f64]) -> Result<f64> {
    let steps = || times.windows(2).map(|pair| pair[1] - pair[0]);
    let span = times[times.len() - 1] - times[0];
    let step = span / (times.len() - 1) as f64;
    if !(step > 0.0 && step.is_finite()) {
        return Err(column.error("the times do not rise from the first row to the last"));
    }
    let off_grid = |(index, time): (usize, &f64)| (time - times[0] - index as f64 * step).abs();
    let deviation = times.iter().enumerate().map(off_grid).fold(0.0, f64::max);
    if deviation > TOLERANCE * step {
        // Times written with too few digits are uneven all along; a gap is uneven in one place.
        let uneven = steps().filter(|found| (found - step).abs() > TOLERANCE * step).count();
        let resolution = resolution(block.rows().take(32), column)
            .max(resolution(block.rows().rev().take(32), column));
        if uneven < 3 + times.len() / 50 || deviation > 1.01 * resolution {
            let oddness = |&(_, found): &(usize, f64)| (found - step).abs();
            let (index, found) = steps()
                .enumerate()
                .max_by(|a, b| oddness(a).total_cmp(&oddness(b)))
                .unwrap_or_default();
            let problem = format!(
                "the time steps by {found:.3e} here and by {step:.3e} on average; evenly spaced \
                 samples without gaps are needed"
            );
            let row = block.rows().nth(index + 1);
            return Err(row.map_or_else(|| column.error(&problem), |row| row.error(&problem)));
        }
    }
    Ok(roundest(1.0 / step, 2.0 * deviation / span + SINGLE_PRECISION))
}

/// The value of the finest last digit that these rows' times are written with.
fn resolution<'a>(rows: impl Iterator<Item = Row<'a>>, column: &Column) -> f64 {
    let last_digit = |text: &str| {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let decimals = digits.rsplit_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
        10f64.powf(exponent.parse().unwrap_or(0.0) - decimals as f64)
    };
    rows.map(|row| last_digit(row.cell(column.index()).text())).fold(f64::INFINITY, f64::min)
}

/// The number with the fewest digits within a relative `uncertainty` of `value`, so that times
/// rounded in print give 44100 Hz and not 44099.98.
pub(super) fn roundest(value: f64, uncertainty: f64) -> f64 {
    let rounded = (0..15).filter_map(|decimals| format!("{value:.decimals$e}").parse().ok());
    let mut near =
        rounded.filter(|candidate: &f64| (candidate / value - 1.0).abs() <= uncertainty + 1e-12);
    near.next().unwrap_or(value)
}
