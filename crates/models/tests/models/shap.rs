//! TreeSHAP against the definition of the Shapley value.

use ndarray::{Array1, Array2, ArrayView1, Axis, s};
use serde::Deserialize;
use trafodiag_models::*;

use crate::common::*;

/// The saved form, read here so that the slow version shares no code with the fast one.
#[derive(Deserialize)]
struct Saved {
    offsets: Vec<f64>,
    members: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    tree: Tree,
    weight: f64,
    class: usize,
}

#[derive(Deserialize)]
struct Tree {
    width: usize,
    nodes: Vec<i32>,
    numbers: Vec<f32>,
    values: Vec<f64>,
}

impl Tree {
    /// The cover of `node`, and its mean output when only the features in `known` are known.
    fn expect(&self, node: usize, row: ArrayView1<f64>, known: usize) -> (f64, Array1<f64>) {
        let before =
            |kind: fn(i32) -> bool| self.nodes[..node].iter().filter(|&&other| kind(other)).count();
        let number = f64::from(self.numbers[node]);
        match self.nodes[node] {
            -1 => (
                number,
                self.values[before(|kind| kind == -1) * self.width..][..self.width].to_vec().into(),
            ),
            pure @ ..0 => (
                number,
                (0..self.width as i32).map(|class| f64::from(class == -2 - pure)).collect(),
            ),
            feature => {
                let left = 1 + 2 * before(|kind| kind >= 0);
                let [(a, below), (b, above)] =
                    [left, left + 1].map(|child| self.expect(child, row, known));
                let output = match (
                    known >> feature & 1 == 1,
                    row[feature as usize] as f32 <= number as f32,
                ) {
                    (true, true) => below,
                    (true, false) => above,
                    (false, _) => (below * a + above * b) / (a + b),
                };
                (a + b, output)
            }
        }
    }
}

fn brute_force(saved: &Saved, row: ArrayView1<f64>) -> Array2<f64> {
    let (features, classes) = (row.len(), saved.offsets.len());
    let mut worth = Array2::<f64>::zeros((1 << features, classes));
    for (known, mut worth) in worth.outer_iter_mut().enumerate() {
        for Member { tree, weight, class } in &saved.members {
            worth
                .slice_mut(s![*class..class + tree.width])
                .scaled_add(*weight, &tree.expect(0, row, known).1);
        }
    }
    let factorial = |n: usize| (1..=n).product::<usize>() as f64;
    Array2::from_shape_fn((features, classes), |(feature, class)| {
        let others = (0..1_usize << features).filter(|known| known >> feature & 1 == 0);
        others.fold(0.0, |sum, known| {
            let size = known.count_ones() as usize;
            let weight = factorial(size) * factorial(features - size - 1) / factorial(features);
            sum + weight * (worth[[known | 1 << feature, class]] - worth[[known, class]])
        })
    })
}

#[test]
fn equals_brute_force_over_many_seeds() {
    for seed in 0..30 {
        let (features, classes) = (3 + seed % 3, 2 + seed % 2);
        let (x, y) = blobs(36, features, classes, 1.0, seed as u64);
        let new = noise(1, features, 100 + seed as u64);
        for params in tree_learners() {
            let AnyModel::Trees(model) = train(&params, &x, &y, classes) else { unreachable!() };
            let saved = serde_json::from_value(serde_json::to_value(&model).unwrap()).unwrap();
            let found = model.shap(new.view()).unwrap().values;
            let name = format!("seed {seed}, {params:?}");
            assert_close(
                &name,
                found.index_axis(Axis(0), 0),
                brute_force(&saved, new.row(0)).view(),
                1e-6,
            );
        }
    }
}

#[test]
fn base_plus_values_is_the_prediction() {
    let vote = VoteParams::weighted([
        (ForestParams::extra_trees(3).into(), 1.0),
        (TreeParams::default().into(), 2.0),
    ]);
    for seed in 0..20 {
        // Random labels give deep trees, which meet many features, and each several times.
        let (x, y) = blobs(300, 3 + seed, 2 + seed % 2, 0.0, seed as u64);
        let new = noise(1 + seed, 3 + seed, 200);
        for params in tree_learners()
            .into_iter()
            .chain([AnyParams::from(vote.clone()).scaled(Scaling::Standard)])
        {
            let model = train(&params, &x, &y, 2 + seed % 3 + seed % 2);
            let shap = model.shap(new.view()).unwrap().unwrap();
            let classes: Vec<usize> =
                (0..new.nrows()).map(|row| row % model.class_count()).collect();
            let towards = model.shap_towards(new.view(), &classes).unwrap().unwrap();
            for (row, &class) in classes.iter().enumerate() {
                assert_eq!(towards.row(row), shap.values.slice(s![row, .., class]));
            }
            let mut output = shap.values.sum_axis(Axis(1)) + &shap.base;
            if shap.scale == ShapScale::LogOdds {
                output.mapv_inplace(f64::exp);
                output /= &output.sum_axis(Axis(1)).insert_axis(Axis(1));
            }
            assert_close(
                &format!("{params:?}"),
                output.view(),
                model.probabilities(new.view()).unwrap().view(),
                1e-10,
            );
        }
    }
}

#[test]
fn a_batch_of_any_size_matches_single_rows_and_adds_up_on_a_wide_table() {
    let (x, y) = blobs(300, 90, 3, 0.0, 1);
    let forest = train(&ForestParams::extra_trees(2), &x, &y, 3);
    let new = noise(100, 90, 2);
    let singles: Vec<Shap> =
        new.axis_chunks_iter(Axis(0), 1).map(|one| forest.shap(one).unwrap()).collect();
    for rows in 0..=100 {
        let new = new.slice(s![..rows, ..]);
        let Shap { base, values, .. } = forest.shap(new).unwrap();
        for (found, single) in values.outer_iter().zip(&singles) {
            assert_eq!(found, single.values.index_axis(Axis(0), 0));
        }
        let output = values.sum_axis(Axis(1)) + &base;
        assert_close("the sum", output.view(), forest.probabilities(new).unwrap().view(), 1e-10);
    }
}

#[test]
fn other_models_have_none() {
    let (x, y) = blobs(20, 2, 2, 3.0, 0);
    let mixed = VoteParams::new([TreeParams::default().into(), KnnParams::default().into()]);
    for params in [AnyParams::from(SvmParams::rbf()), mixed.into()] {
        assert_eq!(train(&params, &x, &y, 2).shap(x.view()).unwrap(), None);
    }
}
