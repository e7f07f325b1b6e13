//! Euclidean search of many queries in many dimensions.
//!
//! One matrix product gives every squared distance as |q|² + |r|² − 2 q·r. That loses digits, so it
//! only rules rows out, and the few that are left are measured.

use multiversion::multiversion;
use ndarray::{ArrayView2, ArrayViewMut2};

use super::metric::{LANES, Lanes, Nearest, Squared};
use super::points::Points;
use super::scan::sum_over_features;
use crate::check::VALUES_PER_TASK;
use crate::parallel;

/// Rows whose products with the queries are held at once.
const SLAB: usize = 4096;
/// The most rows that one thread multiplies at a time.
const ROWS_PER_TASK: usize = 384;

/// The squared length of each row.
pub(super) fn squared_lengths(rows: &[f32], features: usize) -> Vec<f32> {
    let mut squares = vec![0.0; rows.len() / features];
    let per_task = VALUES_PER_TASK.div_ceil(features);
    let tasks = rows.chunks(per_task * features).zip(squares.chunks_mut(per_task));
    parallel::for_each(tasks, |(rows, squares)| square_rows(rows, &vec![0.0; features], squares));
    squares
}

#[multiversion(targets = "simd")]
fn square_rows(rows: &[f32], origin: &[f32], squares: &mut [f32]) {
    for (row, square) in rows.chunks_exact(origin.len()).zip(squares) {
        *square = sum_over_features::<Squared>(row, origin);
    }
}

/// Fills `keys` as `scan::search` does, given the squared length of each row.
pub(super) fn search(
    points: &Points,
    squares: &[f32],
    queries: &[f32],
    k: usize,
    keys: &mut [u64],
) {
    let features = points.features();
    let mut own = squared_lengths(queries, features);
    // Lanes without a query hold NaN, which is never within reach.
    own.resize(own.len().next_multiple_of(LANES), f32::NAN);
    let width = own.len();
    // One side of the product must be transposed, which is slow, so the smaller is taken.
    let columns = (points.len() >= width).then(|| as_columns(queries, features, width));
    let mut screen = Screen {
        points,
        squares,
        queries,
        k,
        reaches: vec![[f32::MAX; LANES]; width / LANES],
        own,
        at_worst: keys.to_vec(),
    };
    let mut dots = vec![0.0; SLAB.min(points.len()) * width];
    for (first_row, rows) in (0..).step_by(SLAB).zip(points.values().chunks(SLAB * features)) {
        let count = rows.len() / features;
        let dots = &mut dots[..count * width];
        if let Some(columns) = &columns {
            let tasks =
                count.div_ceil(ROWS_PER_TASK).next_multiple_of(rayon::current_num_threads());
            let per_task = count.div_ceil(tasks);
            let tasks = rows.chunks(per_task * features).zip(dots.chunks_mut(per_task * width));
            parallel::for_each(tasks, |(rows, dots)| multiply(rows, columns, features, dots));
        } else {
            let lanes = count.next_multiple_of(LANES);
            let mut by_query = vec![0.0; queries.len() / features * lanes];
            multiply(queries, &as_columns(rows, features, lanes), features, &mut by_query);
            dots.copy_from_slice(&as_columns(&by_query, lanes, width)[..count * width]);
        }
        sift(&mut screen, first_row, dots, keys);
    }
}

/// Rows as the first of `width` columns.
fn as_columns(rows: &[f32], features: usize, width: usize) -> Vec<f32> {
    let mut columns = vec![0.0; features * width];
    // Sixteen rows at a time fill whole cache lines.
    for (first, rows) in (0..).step_by(LANES).zip(rows.chunks(LANES * features)) {
        for (feature, line) in columns.chunks_exact_mut(width).enumerate() {
            for (slot, row) in line[first..].iter_mut().zip(rows.chunks_exact(features)) {
                *slot = row[feature];
            }
        }
    }
    columns
}

fn multiply(rows: &[f32], columns: &[f32], features: usize, dots: &mut [f32]) {
    const SIZED: &str = "the shape was made from the length";
    let (count, width) = (rows.len() / features, columns.len() / features);
    trafodiag_matrix::multiply(
        ArrayView2::from_shape((count, features), rows).expect(SIZED),
        ArrayView2::from_shape((features, width), columns).expect(SIZED),
        ArrayViewMut2::from_shape((count, width), dots).expect(SIZED),
    );
}

struct Screen<'a> {
    points: &'a Points,
    squares: &'a [f32],
    queries: &'a [f32],
    k: usize,
    /// The squared length of each query.
    own: Vec<f32>,
    /// For each query, the nearest rows by the greatest distance that they can have.
    at_worst: Vec<u64>,
    /// The last of those distances.
    reaches: Vec<Lanes>,
}

/// Offers `keys` the rows from `first_row` on that their products with the queries cannot rule out.
#[multiversion(targets = "simd")]
fn sift(screen: &mut Screen<'_>, first_row: usize, dots: &[f32], keys: &mut [u64]) {
    let Screen { points, squares, queries, k, ref own, ref mut at_worst, ref mut reaches } =
        *screen;
    // Rounding moves a sum of n products by at most n half-epsilons; the rest is for the other sums.
    let features = points.features();
    let tolerance = (0.6 * features as f32 + 32.0) * f32::EPSILON;
    let bounds = |squares: f32, dot: f32| {
        let (estimate, slack) = (squares - 2.0 * dot, tolerance * squares + 1e-24);
        (estimate - slack, estimate + slack)
    };
    let mut survivors = vec![Vec::new(); keys.len() / k];
    for (row, dots) in (first_row..).zip(dots.chunks_exact(own.len())) {
        let square = squares[row];
        let groups = dots.as_chunks::<LANES>().0.iter().zip(own.as_chunks::<LANES>().0);
        for (group, ((dots, own), reaches)) in groups.zip(&mut *reaches).enumerate() {
            let mut within = 0_u32;
            for lane in 0..LANES {
                within |=
                    u32::from(bounds(own[lane] + square, dots[lane]).0 <= reaches[lane]) << lane;
            }
            while within != 0 {
                let lane = within.trailing_zeros() as usize % LANES;
                within &= within - 1;
                let (query, (least, greatest)) =
                    (group * LANES + lane, bounds(own[lane] + square, dots[lane]));
                let mut at_worst = Nearest(&mut at_worst[query * k..][..k]);
                at_worst.consider(greatest.max(0.0), row);
                reaches[lane] = at_worst.reach();
                survivors[query].push((row, least));
            }
        }
    }
    // Each query stays in the cache while its rows are measured.
    for (query, (values, survivors)) in queries.chunks(features).zip(survivors).enumerate() {
        for (row, least) in survivors {
            if least <= reaches.as_flattened()[query] {
                let sum = sum_over_features::<Squared>(values, points.row(row));
                Nearest(&mut keys[query * k..][..k]).consider(sum, row);
            }
        }
    }
}
