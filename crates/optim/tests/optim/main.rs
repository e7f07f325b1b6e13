//! The searches and the ROC curve against closed forms, scikit-learn and Optuna.

mod bayesian;
mod colony;
mod degenerate;
mod grid;
mod roc;

/// The value at a JSON pointer in the file that `tests/reference/make.py` wrote.
fn reference<T: serde::de::DeserializeOwned>(pointer: &str) -> T {
    let all: serde_json::Value =
        serde_json::from_str(include_str!("../reference/reference.json")).unwrap();
    serde_json::from_value(all.pointer(pointer).unwrap().clone()).unwrap()
}
