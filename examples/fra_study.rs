//! The FRA paper's study: one forest for each index, compared by five-fold validation.
//!
//!     cargo run --release --example fra_study -- [SET] [--out FILE]

mod common;

use clap::Parser;
use trafodiag::diagnosis::{Chart, Evaluation, Plot, cross_validate};
use trafodiag::fra::{Fra, Index, Recipe};

/// Compares one forest per FRA index, and writes the result as an HTML page.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    study: common::Study,
}

fn main() -> common::Result {
    let (study, fra) = (Arguments::parse().study, Fra::default());
    study.run(&fra, "Winding faults from frequency response: one forest per index", |set, page| {
        let forests = Index::PAPER.map(|index| (index.name(), Recipe::paper_with(index)));
        let mut results: Vec<(&str, Evaluation)> = Vec::new();
        for (name, recipe) in forests.into_iter().chain([("default", Recipe::default())]) {
            results.push((name, cross_validate(&fra, &recipe, set, &study.options())?));
        }

        page.heading("The indices compared").paragraph(
            "Each forest of C4.5 trees sees one index in four adaptive bands. \"default\" is this \
             project's own recipe, on the same folds. On its own 139 field cases the paper reports \
             0.93 for CSD, SD and SE, 0.92 for LCC and 0.90 for CCF; this is no reproduction of that.",
        );
        page.table(
            ["features", "accuracy", "balanced accuracy"],
            results.iter().map(|(name, Evaluation { score, .. })| {
                [name.to_string(), format!("{:.3}", score.accuracy), format!("{:.3}", score.balanced_accuracy)]
            }),
        );
        let accuracies = results.iter().map(|(_, evaluation)| evaluation.score.accuracy).collect();
        let bars = Plot::Bars {
            categories: results.iter().map(|(name, _)| name.to_string()).collect(),
            series: vec![("accuracy".to_owned(), accuracies)],
        };
        page.charts([Chart::new("Accuracy by index", "features", "share of cases right", bars)]);

        for (name, evaluation) in &results {
            let confusion = evaluation.confusion_chart(format!("Confusion matrix, {name}"));
            page.heading(*name).scores(evaluation).charts([confusion]);
        }
        Ok(())
    })
}
