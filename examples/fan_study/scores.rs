//! Accuracy, recall and F1 on the training and the test clips, as in tables II, III and V.

use trafodiag::diagnosis::{Chart, Evaluation, Marks, NamedRecipe, Plot, Series};
use trafodiag::report::Page;

// The study's trials are what is scored here.
use crate::Trial;

/// Accuracy, recall and F1, with a fault as the positive class. A clip is called faulty from the
/// probability `threshold` on, or without one as the model itself called it.
fn figures(evaluation: &Evaluation, threshold: Option<f64>) -> [f64; 3] {
    let is_fault = |class: usize| !evaluation.classes[class].good;
    let mut counts = [[0.0; 2]; 2];
    for outcome in &evaluation.outcomes {
        let faults = outcome.probabilities.iter().enumerate().filter(|&(class, _)| is_fault(class));
        let probability: f64 = faults.map(|(_, probability)| probability).sum();
        let called =
            threshold.map_or(is_fault(outcome.predicted), |threshold| probability >= threshold);
        counts[usize::from(is_fault(outcome.truth))][usize::from(called)] += 1.0;
    }
    let [[passed, false_alarms], [missed, found]] = counts;
    let accuracy = (passed + found) / evaluation.outcomes.len() as f64;
    [accuracy, found / (found + missed), 2.0 * found / (2.0 * found + false_alarms + missed)]
}

/// The headings of a table of [`row`]s.
pub fn headings(variant: &str) -> [&str; 8] {
    [
        "recipe",
        variant,
        "training accuracy",
        "training recall",
        "training F1",
        "test accuracy",
        "test recall",
        "test F1",
    ]
}

pub fn row(trial: &Trial, variant: String, threshold: Option<f64>) -> Vec<String> {
    let figures =
        [&trial.training, &trial.test].into_iter().flat_map(|side| figures(side, threshold));
    let cells = figures.map(|figure| format!("{figure:.3}"));
    [trial.recipe.name().to_owned(), variant].into_iter().chain(cells).collect()
}

pub fn at_both_thresholds(trials: &[Trial], page: &mut Page) {
    let rows = trials.iter().flat_map(|trial| {
        let corner = trial.model.fitted().threshold();
        let corner =
            corner.map(|threshold| row(trial, format!("{threshold:.2}, from the ROC curve"), None));
        corner.into_iter().chain([row(trial, "0.50".to_owned(), Some(0.5))])
    });
    let curve = |trial: &Trial| {
        let roc = trial.test.roc()?;
        let points =
            roc.points().iter().map(|point| (point.false_positive_rate, point.true_positive_rate));
        Some(Series::new(
            format!("{}, area {:.3}", trial.recipe.name(), roc.auc()),
            Marks::Line,
            points,
        ))
    };
    let curves: Vec<Series> = trials.iter().filter_map(curve).collect();
    let roc = (!curves.is_empty()).then(|| {
        Chart::new(
            "ROC on the test clips",
            "share of healthy clips called faulty",
            "share of faulty clips found",
            Plot::lines(curves),
        )
    });
    page.heading("Forest against network (tables II and V, figures 7 and 9)")
        .table(headings("threshold"), rows)
        .charts(roc);
}
