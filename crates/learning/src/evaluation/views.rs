//! An evaluation as text, as a chart and as JSON.

use serde::{Serialize, Serializer};
use serde_json::json;
use trafodiag_diagnosis::{Chart, Class, Plot};

use super::scores::Evaluation;

impl Evaluation {
    /// The scores of each class as text, under a row of column names.
    pub fn class_table(&self) -> Vec<Vec<String>> {
        let header = ["class", "support", "precision", "recall", "specificity", "f1"]
            .map(String::from)
            .to_vec();
        let row = |(index, class): (usize, &Class)| {
            let scores = self.confusion.class(index);
            let shares = [scores.precision, scores.recall, scores.specificity, scores.f1]
                .map(|share| format!("{share:.3}"));
            [class.label.clone(), scores.support.to_string()].into_iter().chain(shares).collect()
        };
        std::iter::once(header).chain(self.classes.iter().enumerate().map(row)).collect()
    }

    /// The confusion matrix as a chart.
    pub fn confusion_chart(&self, title: impl Into<String>) -> Chart {
        Chart::new(
            title,
            "predicted class",
            "true class",
            Plot::Confusion { classes: self.labels(), counts: self.confusion.counts().clone() },
        )
    }
}

impl std::fmt::Display for Evaluation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let simulated = if self.simulated { "simulated " } else { "" };
        write!(f, "{} {simulated}examples: {}", self.outcomes.len(), self.score)?;
        if let Some(roc) = self.roc() {
            write!(f, "; AUC {:.3}", roc.auc())?;
        }
        write!(f, "; {:.1}% unfamiliar", 100.0 * self.unfamiliar())?;
        if let Some(share) = self.faults_passed() {
            write!(f, "; {:.1}% of the faults passed as good", 100.0 * share)?;
        }
        if let Some(share) = self.healthy_not_passed() {
            write!(f, "; {:.1}% of the healthy were not called good", 100.0 * share)?;
        }
        Ok(())
    }
}

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let of_class = |(index, label)| {
            let scores = self.confusion.class(index);
            let (support, precision, recall, specificity, f1) =
                (scores.support, scores.precision, scores.recall, scores.specificity, scores.f1);
            (
                label,
                json!({ "support": support, "precision": precision, "recall": recall, "specificity": specificity, "f1": f1 }),
            )
        };
        let mut object = json!({
            "count": self.outcomes.len(),
            "accuracy": self.score.accuracy,
            "balanced_accuracy": self.score.balanced_accuracy,
            "unfamiliar": self.unfamiliar(),
            "faults_passed": self.faults_passed(),
            "healthy_not_passed": self.healthy_not_passed(),
            "labels": self.labels(),
            "confusion": self.confusion.counts().rows().into_iter().map(|row| row.to_vec()).collect::<Vec<_>>(),
            "classes": self.labels().into_iter().enumerate().map(of_class).collect::<serde_json::Map<_, _>>(),
            "method": self.score.method,
            "optimistic": self.score.optimistic,
            "simulated": self.simulated,
            "notes": self.notes,
        });
        if let Some(roc) = self.roc() {
            object["auc"] = json!(roc.auc());
        }
        if let Some(first_step) = &self.first_step {
            object["first_step"] = json!(first_step);
        }
        object.serialize(serializer)
    }
}
