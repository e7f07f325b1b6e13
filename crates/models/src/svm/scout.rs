//! A guess at the support vectors, so that the solver's first working set is nearly its last.
//!
//! linfa-svm spends some fifty times as long on an entry of its kernel as we do, and starts afresh
//! each round. A few crude steps of the same optimisation show which rows it will need. Only their
//! numbers are kept: every coefficient of the model is the solver's.

use multiversion::multiversion;

use super::kernel::{Kernel, Rows, likeness};

const MOST_STEPS: usize = 100;
/// The scout stops when no two rows are further than this from agreeing on the bias.
const GAP: f64 = 0.1;

/// A rough coefficient and margin for each row. The rows below `firsts` are of the first class.
pub(super) fn scout(kernel: Kernel, rows: &Rows, firsts: usize, bounds: [f64; 2]) -> [Vec<f64>; 2] {
    let side = |row: usize| if row < firsts { 1.0 } else { -1.0 };
    let limits = |row: usize| if row < firsts { (0.0, bounds[0]) } else { (-bounds[1], 0.0) };
    let count = rows.x.nrows();
    let mut alphas = vec![0.0; count];
    // The bias that would put each row on its margin.
    let mut wishes: Vec<f64> = (0..count).map(side).collect();
    let [mut rising, mut falling] = [(); 2].map(|()| vec![0.0; count]);
    let barred = |row: usize, alpha: f64| {
        let (least, most) = limits(row);
        [alpha >= most, alpha <= least].map(|is_barred| if is_barred { f32::INFINITY } else { 0.0 })
    };
    let mut barriers =
        [0, 1].map(|way| (0..count).map(|row| barred(row, 0.0)[way]).collect::<Vec<_>>());
    let mut bias = 0.0;
    for _ in 0..MOST_STEPS {
        let [up, down] = most_at_odds(&wishes, &barriers);
        let (highest, lowest) = (wishes[up], wishes[down]);
        bias = highest.midpoint(lowest);
        if highest - lowest < GAP {
            break;
        }
        for (row, values) in [(up, &mut rising), (down, &mut falling)] {
            for (block, values) in rows.blocks.iter().zip(values.chunks_mut(Rows::PER_BLOCK)) {
                likeness(kernel, rows.x.row(row), block, values);
            }
        }
        let curvature = (rising[up] + falling[down] - 2.0 * rising[down]).max(1e-12);
        let room = (limits(up).1 - alphas[up]).min(alphas[down] - limits(down).0);
        let step = ((highest - lowest) / curvature).min(room);
        alphas[up] += step;
        alphas[down] -= step;
        for row in [up, down] {
            [barriers[0][row], barriers[1][row]] = barred(row, alphas[row]);
        }
        lower(&mut wishes, step, &rising, &falling);
    }
    let margins = wishes.iter().enumerate().map(|(row, wish)| 1.0 + side(row) * (bias - wish));
    [alphas, margins.collect()]
}

/// The row of highest wish that may rise, and that of lowest wish that may fall. Each of the two
/// barriers is infinite for a row that may not.
#[multiversion(targets = "simd")]
fn most_at_odds(wishes: &[f64], [rise, fall]: &[Vec<f32>; 2]) -> [usize; 2] {
    // A value's bits, made to sort as it does, above its row: integer maxima vectorise.
    let key = |value: f32, row: usize| {
        let bits = value.to_bits() as i32;
        i64::from(bits ^ (bits >> 31 & i32::MAX)) << 32 | row as i64
    };
    let (mut up, mut down) = (i64::MIN, i64::MIN);
    for (row, ((&wish, rise), fall)) in wishes.iter().zip(rise).zip(fall).enumerate() {
        up = up.max(key(wish as f32 - rise, row));
        down = down.max(key(-wish as f32 - fall, row));
    }
    [up as u32 as usize, down as u32 as usize]
}

#[multiversion(targets = "simd")]
fn lower(wishes: &mut [f64], step: f64, rising: &[f64], falling: &[f64]) {
    for ((wish, rising), falling) in wishes.iter_mut().zip(rising).zip(falling) {
        *wish -= step * (rising - falling);
    }
}
