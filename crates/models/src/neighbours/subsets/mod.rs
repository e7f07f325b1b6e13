//! The nearest-neighbour vote on many small subsets of one table's columns.
//!
//! An index of the rows would serve one subset only. Here each column is prepared and sorted once.
//! For a subset, the rows and the queries are taken in the order of its widest column, and a block
//! of queries looks outwards along that column until no further row can be nearer.

mod search;

use std::array::from_fn;
use std::sync::OnceLock;

use ndarray::{ArrayView2, Axis, aview1};

use self::search::{MOST_ROWS, QUERIES, STEP, Sorted, search, vote};
use super::knn::KnnParams;
use super::metric::Distance;
use super::points::typical_row;
use crate::folds::Fold;
use crate::lanes::ranked;
use crate::training::Training;

/// Beyond so many columns, the order along one of them rules out too few rows.
const MOST_COLUMNS: usize = 16;
/// Columns whose largest offset has such a size can be squared in single precision.
const SAFE_SIZES: std::ops::Range<f32> = 1e-9..1e12;
/// Where the rows lie that fill the last step.
const FAR_AWAY: f32 = 1e17;

/// Gives the classes that a [`Knn`](crate::Knn) would, if it were trained on some columns of a
/// fold's training rows and asked about its test rows. It is for feature selection, which tries
/// thousands of subsets, and all rows have the same weight.
pub struct KnnOnSubsets<'a> {
    k: usize,
    x: ArrayView2<'a, f64>,
    fold: &'a Fold,
    /// The class of each training row.
    labels: Vec<u32>,
    columns: Vec<OnceLock<Option<Column>>>,
}

/// A column as offsets from its typical value, for the training rows and for the test rows.
struct Column {
    offsets: [Vec<f32>; 2],
    spread: f32,
    /// The places in each list of offsets, from the lowest offset to the highest.
    orders: OnceLock<[Vec<u32>; 2]>,
}

impl<'a> KnnOnSubsets<'a> {
    /// `None` unless the distance is Euclidean, the fold's rows are in `data`, and it has at least
    /// `k` training rows.
    pub fn new(params: &KnnParams, data: &'a Training, fold: &'a Fold) -> Option<Self> {
        let (x, y) = (data.x(), data.y());
        let suits = params.distance == Distance::Euclidean
            && (1..=fold.train.len()).contains(&params.k)
            && fold.train.len().max(fold.test.len()).max(data.class_count()) <= MOST_ROWS
            && fold.train.iter().chain(&fold.test).all(|&row| row < y.len());
        suits.then(|| Self {
            k: params.k,
            x: x.reborrow(),
            fold,
            labels: fold.train.iter().map(|&row| y[row] as u32).collect(),
            columns: (0..x.ncols()).map(|_| OnceLock::new()).collect(),
        })
    }

    /// The class of each test row. `None` for a subset that is empty, has over 16 columns, or has
    /// one that is absent or of an extreme size: train a [`Knn`](crate::Knn) on that.
    pub fn classify(&self, subset: &[usize]) -> Option<Vec<usize>> {
        if subset.len() > MOST_COLUMNS {
            return None;
        }
        let column = |&at: &usize| self.columns.get(at)?.get_or_init(|| self.column(at)).as_ref();
        let columns: Vec<&Column> = subset.iter().map(column).collect::<Option<_>>()?;
        let widest =
            (0..columns.len()).max_by(|&a, &b| columns[a].spread.total_cmp(&columns[b].spread))?;
        let along = columns[widest];
        let [rows, queries] =
            along.orders.get_or_init(|| along.offsets.each_ref().map(|offsets| rising(offsets)));

        let stride = rows.len().next_multiple_of(STEP);
        let mut values = Vec::with_capacity(columns.len() * stride);
        for Column { offsets: [offsets, _], .. } in &columns {
            values.extend(rows.iter().map(|&row| offsets[row as usize]));
            values.resize(values.len().next_multiple_of(STEP), FAR_AWAY);
        }
        let sorted = Sorted { values: values.as_chunks().0, steps: stride / STEP, rows, widest };
        let (mut classes, mut nearest) = (vec![0; queries.len()], vec![[0.0; QUERIES]; self.k]);
        let mut block = [[0.0; QUERIES]; MOST_COLUMNS];
        for queries in queries.chunks(QUERIES) {
            for (lanes, Column { offsets: [_, offsets], .. }) in block.iter_mut().zip(&columns) {
                *lanes = from_fn(|lane| offsets[queries[lane.min(queries.len() - 1)] as usize]);
            }
            search(&sorted, &block[..columns.len()], &mut nearest);
            let given = vote(&mut nearest, &self.labels);
            queries
                .iter()
                .zip(given)
                .for_each(|(&at, class)| classes[at as usize] = class as usize);
        }
        Some(classes)
    }

    fn column(&self, at: usize) -> Option<Column> {
        let column = self.x.column(at);
        let values = [&self.fold.train, &self.fold.test]
            .map(|rows| Vec::from_iter(rows.iter().map(|&row| column[row])));
        let origin = typical_row(aview1(&values[0]).insert_axis(Axis(1)))[0];
        let is_constant = values.iter().flatten().all(|&value| value == origin);
        let offsets =
            values.map(|values| Vec::from_iter(values.iter().map(|x| (x - origin) as f32)));
        // The bits of sizes are in the order of the sizes, and integers are compared as vectors.
        let largest = offsets.iter().flatten().fold(0, |bits, x| x.abs().to_bits().max(bits));
        let spread = offsets[0].iter().step_by(1 + offsets[0].len() / 64).map(|x| x.abs()).sum();
        (is_constant || SAFE_SIZES.contains(&f32::from_bits(largest))).then(|| Column {
            offsets,
            spread,
            orders: OnceLock::new(),
        })
    }
}

fn rising(offsets: &[f32]) -> Vec<u32> {
    // Integers sort faster than floats do.
    let mut keys =
        Vec::from_iter(offsets.iter().zip(0..).map(|(&offset, place)| ranked(offset, place)));
    keys.sort_unstable();
    keys.iter().map(|&key| key as u32).collect()
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::classifier::{Classifier, Learner};

    #[test]
    fn every_size_gives_the_classes_of_a_trained_knn() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for rows in (1..70).chain([300, 1500]) {
            let count = rows + 1 + rows % 37;
            let y: Vec<usize> = (0..count).map(|_| rng.gen_range(0..4)).collect();
            // Constant, full of ties, noisy, and well apart by class but far from zero.
            let x = Array2::from_shape_fn((count, 8), |(row, column)| match column % 4 {
                0 => 7.0,
                1 => f64::from(rng.gen_range(0..4)),
                2 => rng.r#gen(),
                _ => 1e9 + 5.0 * y[row] as f64 + rng.r#gen::<f64>(),
            });
            let data = Training::new(x.view(), &y, 4).unwrap();
            let fold = Fold { train: (0..rows).collect(), test: (rows..count).collect() };
            let params = KnnParams::new((1 + rows % 7).min(rows));
            let fast = KnnOnSubsets::new(&params, &data, &fold).unwrap();
            for subset in [&[0][..], &[1], &[1, 5], &[2, 6, 0], &[1, 2, 3], &[0, 1, 2, 3, 5, 6, 7]]
            {
                let [train, test] = [&fold.train, &fold.test]
                    .map(|rows| x.select(Axis(0), rows).select(Axis(1), subset));
                let knn = params.train(&Training::new(train.view(), &y[..rows], 4).unwrap(), 0);
                let expected = knn.unwrap().classify(test.view()).unwrap();
                assert_eq!(fast.classify(subset), Some(expected), "{rows} rows, {subset:?}");
            }
        }
    }

    #[test]
    fn what_single_precision_cannot_square_is_declined() {
        let x = ndarray::array![[1e20, 1e-50, 1.0], [-1e20, 0.0, 2.0], [0.0, 0.0, 1.1]];
        let data = Training::new(x.view(), &[0, 1, 0], 2).unwrap();
        let fold = Fold { train: vec![0, 1], test: vec![2] };
        let fast = KnnOnSubsets::new(&KnnParams::new(1), &data, &fold).unwrap();
        let given = [0, 1, 2, 3].map(|column| fast.classify(&[column]));
        assert_eq!(given, [None, None, Some(vec![0]), None]);
    }
}
