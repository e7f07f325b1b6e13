//! Features of either precision, and labels of any type.

use linfa::prelude::{Fit, Predict};
use linfa::{Dataset, Label};
use ndarray::{Array1, Array2, s};
use trafodiag_models::*;

use crate::common::*;

fn comes_back<F: Real, L: Label>(x: &Array2<F>, y: &[usize], names: [L; 2]) {
    let labels: Array1<L> = y.iter().map(|&class| names[class].clone()).collect();
    let dataset = Dataset::new(x.clone(), labels.clone());
    let (forest, knn) = (
        ForestParams::extra_trees(5).fit(&dataset).unwrap(),
        KnnParams::new(1).fit(&dataset).unwrap(),
    );
    assert_eq!((forest.class_count(), knn.class_count()), (2, 2));
    assert_eq!(forest.predict(x), labels);
    assert_eq!(knn.predict(&dataset), labels);
}

#[test]
fn linfas_traits_give_back_any_label_in_either_precision() {
    let (x, y) = blobs(40, 20, 2, 3.0, 1);
    let single = x.mapv(|value| value as f32);
    comes_back(&x, &y, [70_000, 101]);
    comes_back(&x, &y, [true, false]);
    comes_back(&single, &y, ["worn", "new"]);
    comes_back(&single, &y, [Some(String::from("worn")), None]);
}

#[test]
fn a_datasets_weights_count_in_single_precision_too() {
    let x = Array2::from_shape_fn((3, 20), |(row, _)| row as f32);
    let dataset = Dataset::new(x.clone(), ndarray::array!["a", "a", "b"])
        .with_weights(ndarray::array![1.0, 1.0, 6.0]);
    assert_eq!(KnnParams::new(3).fit(&dataset).unwrap().classify(&x).unwrap(), ["b"; 3]);
}

#[test]
fn a_labelled_model_scores_rows_with_fewer_labels_and_is_saved_with_its_own() {
    let (x, y) = blobs(90, 3, 3, 9.0, 2);
    let labels = || y.iter().map(|&class| [7, -2, 300][class]);
    let model =
        LabelledRows::new(&x, labels()).unwrap().train(&LogisticParams::default(), 0).unwrap();
    assert_eq!(model.labels(), [-2, 7, 300]);
    assert!(model.probabilities(&x).unwrap()[[0, 1]] > 0.9);

    let last_class = x.slice(s![2..;3, ..]);
    let rows = |label| LabelledRows::new(last_class, [label; 30]).unwrap();
    assert_eq!(
        [300, 7].map(|label| model.score(&rows(label), Scoring::Accuracy).unwrap()),
        [1.0, 0.0]
    );
    assert_refused(
        model.permutation_importance(&rows(8), Scoring::Accuracy, 1, 0),
        &["label 8", "[-2, 7, 300]"],
    );
    assert_refused(LabelledRows::new(&x, labels().skip(1)), &["found 89 labels"]);
    assert_refused(rows(7).with_groups(["north"]), &["found 1 groups"]);

    let load = |text: &str| serde_json::from_str::<LabelledModel<Logistic, i32>>(text);
    let saved = serde_json::to_string(&model).unwrap();
    assert!(load(&saved).unwrap().classify(&x).unwrap().into_iter().eq(labels()));
    assert!(load(&saved.replace("[-2,7,300]", "[7]")).is_err());
}
