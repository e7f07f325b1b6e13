use ndarray::{Array2, ArrayView1};
use trafodiag_models::*;

use crate::common::*;

fn slow_distance(distance: Distance, a: ArrayView1<f64>, b: ArrayView1<f64>) -> f64 {
    let sizes = (&a - &b).abs();
    match distance {
        Distance::Euclidean => sizes.pow2().sum().sqrt(),
        Distance::Manhattan => sizes.sum(),
        Distance::Chebyshev => sizes.fold(0.0, |most, size| size.max(most)),
        Distance::Minkowski(p) => sizes.powf(p).sum().powf(1.0 / p),
    }
}

#[track_caller]
fn matches_sorting(rows: &Array2<f64>, queries: &Array2<f64>, k: usize, unit: f64) {
    let index = Neighbours::new(rows.view()).unwrap();
    for distance in
        [Distance::Euclidean, Distance::Manhattan, Distance::Chebyshev, Distance::Minkowski(3.0)]
    {
        let found = index.nearest_by(queries.view(), k, distance).unwrap();
        for (query, found) in queries.outer_iter().zip(found.outer_iter()) {
            let all: Vec<f64> =
                rows.outer_iter().map(|row| slow_distance(distance, row, query)).collect();
            let mut sorted = all.clone();
            sorted.sort_by(f64::total_cmp);
            for (neighbour, expected) in found.iter().zip(sorted) {
                let errors = [neighbour.distance, all[neighbour.index]]
                    .map(|found| (found - expected).abs());
                assert!(
                    errors.iter().all(|&error| error < 1e-4 * unit),
                    "{distance:?}, {:?}",
                    rows.dim()
                );
            }
        }
    }
}

#[test]
fn matches_sorting_at_every_small_size() {
    for size in 1..70 {
        matches_sorting(&noise(size, 3, 1), &noise(5, 3, 2), size.min(4), 1.0);
        matches_sorting(&noise(size, 18, 3), &noise(size % 23, 18, 4), size, 1.0);
        matches_sorting(&noise(21, size, 5), &noise(6, size, 6), 3, 1.0);
    }
}

#[test]
fn matches_sorting_in_deep_trees() {
    for rows in [255, 256, 257, 4096, 4097] {
        for k in [1, 5, 16, 20] {
            matches_sorting(&noise(rows, 4, 7), &noise(12, 4, 8), k, 1.0);
        }
    }
}

#[test]
fn keeps_its_precision_at_any_offset_and_size() {
    for (offset, unit) in [(1e9, 1.0), (0.0, 1e-40), (1e62, 1e60)] {
        matches_sorting(
            &(noise(90, 3, 9) * unit + offset),
            &(noise(9, 3, 10) * unit + offset),
            3,
            unit,
        );
    }
}

#[test]
fn a_few_wild_rows_do_not_blur_the_rest() {
    let mut rows = noise(90, 3, 11);
    [0, 1, 45, 89].into_iter().for_each(|row| rows.row_mut(row).fill(1e12));
    matches_sorting(&rows, &noise(9, 3, 12), 3, 1.0);
}

#[test]
fn screening_keeps_close_neighbours_in_far_clusters() {
    let clustered = |rows, seed| {
        let mut x = noise(rows, 40, seed);
        x.indexed_iter_mut()
            .for_each(|((row, feature), value)| *value += 30.0 * (row % 4 * feature % 5) as f64);
        x
    };
    matches_sorting(&clustered(200, 13), &clustered(25, 14), 5, 3.0);
}

#[test]
fn screening_carries_its_neighbours_through_many_rows_and_queries() {
    matches_sorting(&noise(6200, 17, 15), &noise(4, 17, 16), 7, 1.0);
    matches_sorting(&noise(30, 17, 17), &noise(390, 17, 18), 2, 1.0);
}

#[test]
fn ties_go_to_the_earlier_row() {
    // One wide query is measured against every row, and several are screened.
    for (features, queries) in [(2, 1), (2, 5), (20, 1), (20, 5)] {
        let rows = Array2::from_shape_fn((600, features), |(row, _)| (row % 3) as f64);
        let found = Neighbours::new(rows.view())
            .unwrap()
            .nearest(Array2::ones((queries, features)).view(), 3)
            .unwrap();
        assert_eq!(
            found.row(0).to_vec(),
            [1, 4, 7].map(|index| Neighbour { index, distance: 0.0 })
        );
    }
}

#[test]
fn single_precision_rows_give_the_same_neighbours_at_any_offset_size_and_order() {
    for (offset, unit) in [(0.0, 1.0), (3.0, 1.0), (1e4, 1.0), (0.0, 1e-30), (0.0, 1e30)] {
        for features in [3, 40] {
            let [rows, queries] = [(150, 19), (21, 20)].map(|(count, seed)| {
                noise(count, features, seed).mapv(|value| (value * unit + offset) as f32)
            });
            let queries = queries.mapv(f64::from);
            let nearest = |index: Result<Neighbours>| {
                index.unwrap().nearest(queries.view(), 4).unwrap().mapv(|found| found.index)
            };
            let wanted = nearest(Neighbours::new(rows.mapv(f64::from).view()));
            let by_columns = rows.t().as_standard_layout().into_owned().reversed_axes();
            assert_eq!(nearest(Neighbours::from_f32(by_columns)), wanted);
            let saved =
                serde_json::to_string(&Neighbours::from_f32(rows.clone()).unwrap()).unwrap();
            assert_eq!(nearest(Ok(serde_json::from_str(&saved).unwrap())), wanted);
            assert_eq!(nearest(Neighbours::from_f32(rows)), wanted);
        }
    }
}

#[test]
fn wide_single_precision_rows_are_shared_and_checked() {
    let mut rows = noise(60, 40, 21).mapv(|value| value as f32).into_shared();
    let index = Neighbours::from_f32(rows.clone()).unwrap();
    assert!(!rows.is_unique());
    rows[[7, 33]] = f32::NAN;
    assert_refused(Neighbours::from_f32(rows), &["row 7, column 33"]);
    assert_eq!(index.row_count(), 60);
}
