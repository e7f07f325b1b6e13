//! A damaged model is refused or gives some answer; it never panics or hangs.

use rand::Rng;
use trafodiag_models::*;

use crate::common::*;

#[test]
fn mutated_models_never_panic() {
    let (x, y) = blobs(14, 3, 3, 2.0, 1);
    let mut random = random(2);
    for params in learners() {
        let intact = bytes(&train(&params, &x, &y, 4));
        let mut refused = 0;
        for _ in 0..1500 {
            let mut damaged = intact.clone();
            for _ in 0..random.gen_range(1..3) {
                let byte = &mut damaged[random.gen_range(0..intact.len())];
                *byte = [byte.wrapping_add(1), byte.wrapping_sub(1), 0, 0x7f, 0xff, random.r#gen()]
                    [random.gen_range(0..6)];
            }
            let Ok(model) = rmp_serde::from_slice::<AnyModel>(&damaged) else {
                refused += 1;
                continue;
            };
            if let Ok(found) = model.probabilities(x.view()) {
                assert_eq!(found.dim(), (14, model.class_count()));
                assert!(found.iter().all(|share| (0.0..=1.0).contains(share)), "{params:?}");
            }
            drop(model.shap(x.view()));
        }
        assert!(refused > 0);
    }
}

#[test]
fn endless_nesting_is_refused() {
    let (x, y) = blobs(14, 3, 3, 2.0, 1);
    let plain = AnyParams::from(TreeParams::default());
    let [inner, scaled] = [plain.clone(), plain.scaled(Scaling::MinMax)]
        .map(|params| bytes(&train(&params, &x, &y, 3)));
    let wrapper = &scaled[..scaled.len() - inner.len()];
    let load =
        |depth| rmp_serde::from_slice::<AnyModel>(&[wrapper.repeat(depth), inner.clone()].concat());
    assert!(load(5).is_ok());
    assert!(load(50_000).unwrap_err().to_string().contains("nested"));
}

#[test]
fn the_deepest_tree_can_be_explained_and_a_deeper_one_is_refused() {
    let load = |depth: usize| {
        let nodes = [vec![0], [-2, 0].repeat(depth - 1), vec![-2, -3]].concat();
        let tree = serde_json::json!({"width": 2, "numbers": vec![1.0; nodes.len()], "nodes": nodes, "values": []});
        serde_json::from_value::<TreeEnsemble>(serde_json::json!({
            "scale": "Probability", "offsets": [0, 0], "importances": [1],
            "members": [{"tree": tree, "weight": 1, "class": 0}],
        }))
    };
    let shap = load(1000).unwrap().shap(ndarray::array![[2.0]].view()).unwrap();
    assert!((shap.base[1] + shap.values[[0, 0, 1]] - 1.0).abs() < 1e-9);
    assert!(load(1001).is_err());
}

#[test]
fn a_forest_takes_under_eight_bytes_a_node() {
    let (x, y) = blobs(600, 8, 6, 1.0, 3);
    let forest = train(&ForestParams::random_forest(10), &x, &y, 6);
    let nodes = 2 * forest.split_count() + forest.tree_count();
    assert!(bytes(&forest.into()).len() < 8 * nodes);
}
