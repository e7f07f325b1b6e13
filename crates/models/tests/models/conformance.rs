//! What every classifier must do.

use linfa::prelude::{Fit, Predict};
use ndarray::{Array1, Array2, Axis, s};
use rand::seq::SliceRandom;
use trafodiag_models::*;

use crate::common::*;

#[track_caller]
fn distributions(model: &AnyModel, x: &Array2<f64>) -> Array2<f64> {
    let found = model.probabilities(x.view()).unwrap();
    assert_eq!(found.dim(), (x.nrows(), model.class_count()));
    assert!(found.iter().all(|share| (0.0..=1.0).contains(share)), "{model:?}");
    assert!(found.outer_iter().all(|row| (row.sum() - 1.0).abs() < 1e-12));
    found
}

#[test]
fn learns_separate_classes() {
    for classes in [2, 4] {
        let (x, y) = blobs(240, 5, classes, 6.0, 1);
        let (new, new_y) = blobs(200, 5, classes, 6.0, 2);
        for params in learners() {
            let model = train(&params, &x, &y, classes);
            assert_eq!((model.class_count(), model.feature_count()), (classes, 5));
            distributions(&model, &new);
            assert!(accuracy(&model, &new, &new_y) > 0.95, "{params:?}");
        }
    }
}

#[test]
fn shuffled_labels_score_at_chance() {
    let (x, mut y) = blobs(300, 4, 2, 6.0, 3);
    y.shuffle(&mut random(4));
    let (data, folds) =
        (Training::new(x.view(), &y, 2).unwrap(), stratified_folds(&y, 3, 0).unwrap());
    for params in learners() {
        let found = out_of_fold_probabilities(&params, &data, &folds, 0).unwrap();
        let right = (0..300).filter(|&row| argmax(found.row(row).to_vec()) == y[row]).count();
        assert!((115..185).contains(&right), "{right} of 300: {params:?}");
    }
}

#[test]
fn absent_classes_keep_their_columns() {
    let (x, y) = blobs(60, 3, 2, 6.0, 5);
    let y: Vec<usize> = y.iter().map(|class| 1 + 2 * class).collect();
    for params in learners() {
        let model = train(&params, &x, &y, 5);
        assert_eq!(distributions(&model, &x).select(Axis(1), &[0, 2, 4]).sum(), 0.0, "{params:?}");
        assert!(accuracy(&model, &x, &y) > 0.95, "{params:?}");
    }
}

#[test]
fn one_class_trains_to_a_constant() {
    for (params, classes) in
        learners().iter().flat_map(|params| [(params, 1), (params, 2), (params, 3)])
    {
        let model = train(params, &noise(9, 3, 6), &[classes - 1; 9], classes);
        let found = distributions(&model, &noise(20, 3, 7));
        assert!(found.column(classes - 1).iter().all(|&share| share == 1.0), "{params:?}");
    }
}

#[test]
fn copes_with_degenerate_tables() {
    let y = [0, 1, 0, 0, 2, 0];
    let mut one_constant_column = noise(6, 2, 8);
    one_constant_column.column_mut(0).fill(0.1);
    let tables = [
        Array2::zeros((6, 2)),
        Array2::from_elem((6, 2), 0.7),
        one_constant_column,
        noise(6, 2, 9) * 1e-9,
        noise(6, 2, 9) * 1e9,
    ];
    for params in learners() {
        for x in &tables {
            let model = train(&params, x, &y, 3);
            distributions(&model, x);
            distributions(&model, &(noise(5, 2, 10) * 1e30));
            distributions(&model, &Array2::zeros((0, 2)));
        }
    }
}

#[test]
fn extreme_values_give_probabilities_or_an_error() {
    let (x, y) = blobs(30, 3, 3, 3.0, 11);
    let extreme = x.mapv(|value| value * 1e307);
    for params in learners() {
        for (seen, new) in [(&x, &extreme), (&extreme, &x), (&extreme, &extreme)] {
            let model = params.train(&Training::new(seen.view(), &y, 3).unwrap(), 0);
            if let Ok(found) = model.and_then(|model| model.probabilities(new.view())) {
                assert!(found.iter().all(|share| (0.0..=1.0).contains(share)), "{params:?}");
            }
        }
    }
}

#[test]
fn refuses_bad_rows_by_position() {
    let (x, y) = blobs(30, 3, 2, 3.0, 12);
    for bad in [f64::NAN, f64::NEG_INFINITY] {
        let mut broken = x.clone();
        (broken[[7, 2]], broken[[9, 0]]) = (bad, bad);
        assert_refused(Training::new(broken.view(), &y, 2), &["row 7, column 2"]);
        for params in learners() {
            let model = train(&params, &x, &y, 2);
            assert_refused(model.probabilities(broken.view()), &["row 7, column 2"]);
            assert_refused(model.shap(broken.view()), &["row 7, column 2"]);
            assert_refused(model.classify(x.slice(s![.., ..2])), &["found 2 features", "need 3"]);
        }
    }
}

#[test]
fn a_rows_result_ignores_its_batch_and_memory_order() {
    let (x, y) = blobs(90, 4, 3, 2.0, 13);
    let by_columns = x.t().as_standard_layout().into_owned().reversed_axes();
    for params in learners() {
        let model = train(&params, &x, &y, 3);
        let all = distributions(&model, &x);
        assert_eq!(distributions(&model, &by_columns), all, "{params:?}");
        for rows in [s![5..6, ..], s![..;-3, ..]] {
            assert_eq!(model.probabilities(x.slice(rows)).unwrap(), all.slice(rows), "{params:?}");
        }
        let other = distributions(&train(&params, &by_columns, &y, 3), &x);
        assert_close(&format!("{params:?}"), other.view(), all.view(), 1e-4);
    }
}

#[test]
fn a_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let (x, y) = blobs(400, 19, 3, 2.5, 14);
    let pools =
        [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for params in learners() {
        let [one, three] = pools.each_ref().map(|pool| {
            pool.install(|| {
                let model = train(&params, &x, &y, 3);
                (bytes(&model), distributions(&model, &x))
            })
        });
        assert!(one == three, "{params:?}");
    }
}

#[test]
fn a_loaded_model_gives_the_same_probabilities_bit_for_bit() {
    let (x, y) = blobs(120, 4, 3, 2.0, 15);
    let new = noise(50, 4, 16);
    for params in learners() {
        let model = train(&params, &x, &y, 4);
        let packed: AnyModel = rmp_serde::from_slice(&bytes(&model)).unwrap();
        let json: AnyModel = serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
        for loaded in [packed, json] {
            assert_eq!(distributions(&loaded, &new), distributions(&model, &new), "{params:?}");
            assert_eq!(loaded.shap(new.view()).unwrap(), model.shap(new.view()).unwrap());
            assert_eq!(bytes(&loaded), bytes(&model));
        }
    }
}

#[test]
fn rows_without_weight_are_not_learned() {
    let (x, truth) = blobs(240, 3, 2, 6.0, 17);
    let y: Vec<usize> =
        (0..240).map(|row| if row < 80 { truth[row] } else { 1 - truth[row] }).collect();
    let weights: Vec<f64> = (0..240).map(|row| f64::from(row < 80)).collect();
    let data = Training::new(x.view(), &y, 2).unwrap().with_weights(&weights).unwrap();
    for params in learners() {
        assert!(accuracy(&params.train(&data, 0).unwrap(), &x, &truth) > 0.95, "{params:?}");
    }
}

#[test]
fn heavier_rows_settle_a_contradiction() {
    // Every row appears twice, with both labels; the copy with the true label weighs more.
    let (once, truth) = blobs(60, 3, 2, 6.0, 18);
    let x = Array2::from_shape_fn((120, 3), |(row, feature)| once[[row / 2, feature]]);
    let y: Vec<usize> = (0..120).map(|row| row % 2).collect();
    let weights: Vec<f64> =
        (0..120).map(|row| if y[row] == truth[row / 2] { 7.3 } else { 1.0 }).collect();
    let data = Training::new(x.view(), &y, 2).unwrap().with_weights(&weights).unwrap();
    for params in learners() {
        assert!(accuracy(&params.train(&data, 0).unwrap(), &once, &truth) > 0.7, "{params:?}");
    }
}

#[test]
fn works_through_linfas_traits() {
    let (x, y) = blobs(60, 3, 3, 2.0, 19);
    let dataset = linfa::Dataset::new(x.clone(), Array1::from(y.clone()));
    for params in learners() {
        let ours = params.train(&Training::new(x.view(), &y, 3).unwrap(), 0).unwrap();
        let called: Array1<usize> = params.fit(&dataset).unwrap().predict(&x);
        assert_eq!(called.to_vec(), ours.classify(x.view()).unwrap());
    }
}

#[test]
fn refuses_parameters_out_of_range() {
    let (x, y) = blobs(8, 2, 2, 3.0, 20);
    let data = Training::new(x.view(), &y, 2).unwrap();
    let tree = TreeParams::default;
    let cases: [(AnyParams, &[&str]); 10] = [
        (KnnParams::new(9).into(), &["k is 9", "only 8"]),
        (KnnParams::new(0).into(), &["k is 0"]),
        (ForestParams::bagging(0).into(), &["trees is 0"]),
        (TreeParams { min_samples_leaf: 0, ..tree() }.into(), &["min_samples_leaf"]),
        (TreeParams { max_features: MaxFeatures::Share(1.5), ..tree() }.into(), &["1.5"]),
        (
            TreeParams { class_weights: ClassWeights::Given(vec![1.0]), ..tree() }.into(),
            &["found 1 class weights"],
        ),
        (SvmParams { c: f64::NAN, ..SvmParams::rbf() }.into(), &["C is NaN"]),
        (GradientBoostingParams { learning_rate: 0.0, ..Default::default() }.into(), &["rate"]),
        (VoteParams::new([]).into(), &["members"]),
        (VoteParams::weighted([(tree().into(), -1.0)]).into(), &["-1"]),
    ];
    for (params, words) in cases {
        assert_refused(params.train(&data, 0), words);
    }
    assert_refused(Training::new(x.view(), &y, 1), &["label 1 at row 1"]);
    assert_refused(Training::new(x.view(), &y[..7], 2), &["found 7 labels", "need 8"]);
    assert_refused(Training::new(x.slice(s![..0, ..]), &[], 2), &["rows is 0"]);
    assert_refused(data.with_weights(&[0.0; 8]), &["sum of the weights"]);
}

#[test]
fn parameters_are_saved_and_loaded_whole() {
    let all = learners();
    for (index, params) in all.iter().enumerate() {
        let json: AnyParams =
            serde_json::from_str(&serde_json::to_string(params).unwrap()).unwrap();
        let packed: AnyParams = rmp_serde::from_slice(&rmp_serde::to_vec(params).unwrap()).unwrap();
        for loaded in [json, packed] {
            assert_eq!(all.iter().position(|params| *params == loaded), Some(index));
        }
    }
    let slip =
        serde_json::from_str::<AnyParams>(r#"{"Knn": {"k": 3, "distance": "Euclidean", "p": 1}}"#);
    assert!(slip.unwrap_err().to_string().contains("unknown field `p`"));
}
