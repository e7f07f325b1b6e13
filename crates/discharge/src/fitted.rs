//! Classification in two steps: discharge or not, and then the source.

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Class, Error, Result};
use trafodiag_learning::{Driver, FeatureTable, Predictions, Predictor, TableClassifier};
use trafodiag_models::{AnyParams, MAX_CLASSES, argmax, derive_seed, quantile};

use crate::burst::BURST_DB;
use crate::features::prominence_db;
use crate::source::is_discharge;
use crate::usual::Usual;

/// The fitted classifiers of both steps.
///
/// A class's probability is that of its side in the first step, times its own among that side's
/// sources in the second. So the steps cannot contradict each other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DischargeFitted {
    /// Its classes are the indices of `sides`. `None` when there is only one.
    first_step: Option<TableClassifier>,
    /// No discharge and then discharge, as far as the training set had them.
    sides: Vec<Side>,
    class_count: usize,
    /// What is usual in each good class. Model files of format 1 may have none.
    #[serde(default)]
    usual: Vec<Option<Usual>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Side {
    classes: Vec<usize>,
    /// Its classes are the indices of `classes`. `None` when there is only one.
    second_step: Option<TableClassifier>,
    /// For each of `classes` that is no discharge, the burst that is too strong for it, in dB.
    veto_db: Vec<Option<f64>>,
}

/// How each step is trained: the best of some classifiers, on so many leading columns.
struct Step {
    candidates: Vec<AnyParams>,
    columns: usize,
}

impl Step {
    /// Learns to tell `classes` from one another, if there is a choice, with new labels for the table's rows.
    fn fit(
        &self,
        table: FeatureTable,
        labels: Vec<usize>,
        classes: usize,
        seed: u64,
    ) -> Result<Option<TableClassifier>> {
        let table = FeatureTable { labels, classes, ..table };
        let fit =
            || TableClassifier::fit_best(self.candidates.clone(), &table, 0..self.columns, seed);
        (classes > 1).then(fit).transpose()
    }
}

fn probabilities(
    step: Option<&TableClassifier>,
    features: ArrayView2<'_, f64>,
    count: usize,
) -> Result<Array2<f64>> {
    let found = match step {
        Some(classifier) => classifier.probabilities(features)?,
        None => Array2::ones((features.nrows(), 1)),
    };
    if found.ncols() == count { Ok(found) } else { Err(damaged()) }
}

fn damaged() -> Error {
    Error::damaged_model("its two steps do not fit its classes")
}

/// Drops the quiet windows of long discharge records: they carry the label, but not the discharge.
fn without_pauses(table: &FeatureTable, classes: &[Class]) -> FeatureTable {
    let prominences: Vec<f64> = table.features.rows().into_iter().map(prominence_db).collect();
    let mut strongest = vec![0.0; table.examples.iter().max().map_or(0, |last| last + 1)];
    for (&example, &prominence) in table.examples.iter().zip(&prominences) {
        strongest[example] = prominence.max(strongest[example]);
    }
    let is_pause = |row: usize| {
        let strongest = strongest[table.examples[row]];
        is_discharge(&classes[table.labels[row]])
            && strongest >= BURST_DB
            && prominences[row] < (strongest / 2.0).min(BURST_DB)
    };
    table.select(&(0..prominences.len()).filter(|&row| !is_pause(row)).collect::<Vec<_>>())
}

/// The burst that vetoes a harmless class whose windows had these prominences: their 95th percentile,
/// so that one contaminated record does not set it, plus a margin that grows with their spread.
fn too_strong_db(mut seen: Vec<f64>) -> f64 {
    let [median, high] = [0.5, 0.95].map(|share| quantile(&mut seen, share));
    (high + (high - median).clamp(2.0, 6.0)).max(BURST_DB)
}

impl Side {
    fn fit(step: &Step, table: FeatureTable, all: &[Class], seed: u64) -> Result<Self> {
        let classes: Vec<usize> =
            (0..all.len()).filter(|class| table.labels.contains(class)).collect();
        let veto_db = |&class: &usize| {
            let rows = table.features.rows().into_iter().zip(&table.labels);
            let seen =
                rows.filter(|(_, label)| **label == class).map(|(row, _)| prominence_db(row));
            (!is_discharge(&all[class])).then(|| too_strong_db(seen.collect()))
        };
        let veto_db = classes.iter().map(veto_db).collect();
        let labels = table
            .labels
            .iter()
            .map(|label| classes.partition_point(|class| class < label))
            .collect();
        let second_step = step.fit(table, labels, classes.len(), seed)?;
        Ok(Self { classes, second_step, veto_db })
    }
}

impl DischargeFitted {
    /// Each step takes the best of the `candidates` on so many leading `columns`.
    pub(crate) fn fit(
        candidates: Vec<AnyParams>,
        columns: usize,
        table: &FeatureTable,
        classes: &[Class],
        seed: u64,
    ) -> Result<Self> {
        let (step, table) = (&Step { candidates, columns }, without_pauses(table, classes));
        let usual =
            |(index, class): (usize, &Class)| class.good.then(|| Usual::of(&table, index))?;
        let usual = classes.iter().enumerate().map(usual).collect();
        let discharges: Vec<bool> =
            table.labels.iter().map(|&label| is_discharge(&classes[label])).collect();
        let mut sides = Vec::new();
        for side in [false, true] {
            let rows: Vec<usize> =
                (0..discharges.len()).filter(|&row| discharges[row] == side).collect();
            if !rows.is_empty() {
                let seed = derive_seed(seed, side.into());
                sides.push(Side::fit(step, table.select(&rows), classes, seed)?);
            }
        }
        let labels = discharges.into_iter().map(usize::from).collect();
        let first_step = step.fit(table, labels, sides.len(), derive_seed(seed, 2))?;
        Ok(Self { first_step, sides, class_count: classes.len(), usual })
    }

    /// Whether the training set had both discharges and other records, so that the first step is taken.
    pub fn has_first_step(&self) -> bool {
        self.first_step.is_some()
    }

    pub(crate) fn usual(&self, class: usize) -> Option<&Usual> {
        self.usual.get(class)?.as_ref()
    }
}

impl Predictor for DischargeFitted {
    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Predictions> {
        let fits = |side: &Side| {
            side.veto_db.len() == side.classes.len()
                && side.classes.iter().all(|&class| class < self.class_count)
        };
        if self.class_count > MAX_CLASSES || !self.sides.iter().all(fits) {
            return Err(damaged());
        }
        let first = probabilities(self.first_step.as_ref(), features, self.sides.len())?;
        let mut result =
            Predictions::most_probable(Array2::zeros((features.nrows(), self.class_count)));
        for (index, side) in self.sides.iter().enumerate() {
            let second = probabilities(side.second_step.as_ref(), features, side.classes.len())?;
            for (row, (first, second)) in first.rows().into_iter().zip(second.rows()).enumerate() {
                for (&class, probability) in side.classes.iter().zip(second) {
                    result.probabilities[[row, class]] = first[index] * probability;
                }
                // A tie goes to the discharge.
                if index == usize::from(first.get(1).is_some_and(|&discharge| discharge >= 0.5)) {
                    let source = argmax(second.iter().copied());
                    let too_strong = |limit| prominence_db(features.row(row)) > limit;
                    result.chosen[row] = side.classes[source];
                    result.vetoes[row] = side.veto_db[source].is_some_and(too_strong).then_some(
                        "it has a burst of ultrasound far stronger than is usual in this class",
                    );
                }
            }
        }
        Ok(result)
    }

    /// The drivers of the second step, or of the first where a side has a single source.
    fn drivers(
        &self,
        features: ArrayView2<'_, f64>,
        classes: &[usize],
    ) -> Result<Vec<Vec<Driver>>> {
        let mut drivers = vec![Vec::new(); classes.len()];
        for (index, side) in self.sides.iter().enumerate() {
            let source_of = |row: usize| {
                Some((row, side.classes.iter().position(|&class| class == classes[row])?))
            };
            let (rows, sources): (Vec<usize>, Vec<usize>) =
                (0..classes.len()).filter_map(source_of).unzip();
            let (step, targets) = match (&side.second_step, &self.first_step) {
                _ if rows.is_empty() => continue,
                (Some(second), _) => (second, sources),
                (None, Some(first)) => (first, vec![index; rows.len()]),
                (None, None) => continue,
            };
            for (&row, found) in
                rows.iter().zip(step.drivers(features.select(Axis(0), &rows).view(), &targets)?)
            {
                drivers[row] = found;
            }
        }
        Ok(drivers)
    }
}
