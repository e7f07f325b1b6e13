//! The oil tests as a [`Pipeline`].

use std::path::{Path, PathBuf};

use ndarray::ArrayView2;
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use trafodiag_diagnosis::{
    self as diagnosis, Case, Chart, Dataset, Diagnosis, Error, FamiliarityParams, Memory, Model,
    Observation, Pipeline, Predictions, Repeats, Result, Severity, TrainingSet,
};
use trafodiag_io::{ReadOptions, TABLE_EXTENSIONS};

use crate::charts::with_unit;
use crate::extractor::{self, COMPARED_COLUMNS, INPUTS};
use crate::grading::Grading;
use crate::table::{LabRow, is_transformer_voltage};
use crate::{
    Compartment, Fitted, LabTable, OilLimits, Recipe, Sample, advice, charts, evidence,
    training_set,
};

/// The oil pipeline, with the settings of a run.
#[derive(Clone, Debug, Default)]
pub struct Oil {
    /// How tables are read.
    pub input: ReadOptions,
    /// The highest voltage, in kV, of transformers whose row does not give it.
    pub voltage_kv: Option<f64>,
    /// What measured values are held to.
    pub limits: OilLimits,
}

impl Oil {
    pub(crate) fn grading<'a>(
        &'a self,
        sample: &'a Sample,
        predicted: Option<Severity>,
    ) -> Grading<'a> {
        let kv = sample.voltage_kv.filter(|&kv| is_transformer_voltage(kv)).or(self.voltage_kv);
        Grading::new(sample, &self.limits, kv, predicted)
    }
}

/// What results and messages call a row: `lab.csv:12 (T1, 2024-05-02)`.
pub(crate) fn name_of(file: &str, row: &LabRow) -> String {
    let line = row.line;
    let sheet = row.sheet.as_ref().map(|sheet| format!("[{sheet}]")).unwrap_or_default();
    match row.identity() {
        (Some(unit), Some(date)) => format!("{file}{sheet}:{line} ({unit}, {date})"),
        (Some(unit), None) => format!("{file}{sheet}:{line} ({unit})"),
        (None, Some(date)) => format!("{file}{sheet}:{line} ({date})"),
        (None, None) => format!("{file}{sheet}:{line}"),
    }
}

impl Pipeline for Oil {
    const KIND: &'static str = "oil";
    const EXTENSIONS: &'static [&'static str] = TABLE_EXTENSIONS;
    const REPEATS: Repeats = Repeats::Newest;
    const BUILT_IN: Option<&'static [u8]> = Some(include_bytes!("../oil.model"));

    type Measurement = Sample;
    type Recipe = Recipe;
    type Extractor = ();
    type Fitted = Fitted;

    fn recipes() -> Vec<Recipe> {
        vec![Recipe::default(), Recipe::paper()]
    }

    fn recipe_name(recipe: &Recipe) -> &'static str {
        recipe.name()
    }

    fn read(
        &self,
        path: &Path,
        _references: &[PathBuf],
    ) -> Result<Vec<diagnosis::Reading<Sample>>> {
        let (table, file) = (LabTable::read(path, &self.input)?, path.display().to_string());
        let reading = |row: LabRow| {
            let (unit, date) = row.identity();
            // Another compartment has a history of its own. A change of liquid continues the tank's.
            let part = row.sample.as_ref().map_or(Compartment::MainTank, |s| s.compartment);
            diagnosis::Reading {
                name: name_of(&file, &row),
                unit: unit.map(str::to_owned),
                part: (part != Compartment::MainTank).then(|| part.to_string()),
                date: date.map(|date| date.to_string()),
                notes: Vec::new(),
                measurement: row.sample.map_err(|unread| unread.error.into()),
            }
        };
        let mut readings: Vec<_> =
            table.rows.into_par_iter().with_min_len(1 << 10).map(reading).collect();
        if let Some(first) = readings.first_mut() {
            first.notes = table.notes;
        }
        Ok(readings)
    }

    fn read_set(&self, path: &Path) -> Result<Dataset<Sample>> {
        training_set::read(path, &self.input)
    }

    fn inspect(&self, path: &Path) -> Result<Value> {
        let table = LabTable::read(path, &self.input)?;
        let named = table.columns.iter().filter(|column| !column.header.is_empty());
        let columns: Map<_, _> = named
            .map(|column| {
                (column.header.clone(), json!(column.meaning.map(|meaning| meaning.to_string())))
            })
            .collect();
        let unread = table.rows.len() - table.samples().count();
        Ok(
            json!({ "rows": table.rows.len(), "unreadable_rows": unread, "columns": columns, "notes": table.notes }),
        )
    }

    fn extractor(&self, _recipe: &Recipe, _examples: &Dataset<Sample>) -> Result<()> {
        Ok(())
    }

    fn feature_names((): &()) -> Vec<String> {
        INPUTS.iter().copied().map(with_unit).collect()
    }

    fn observe(&self, (): &(), sample: &Sample) -> Result<Observation> {
        match self.voltage_kv {
            Some(kv) if !is_transformer_voltage(kv) => Err(Error::unsuitable(
                format!("a voltage of {kv} kV"),
                "the transformer's highest, up to 1500 kV",
            )),
            _ => Ok(extractor::observe(sample)),
        }
    }

    fn fit(&self, recipe: &Recipe, set: &TrainingSet<'_, Self>) -> Result<Fitted> {
        Fitted::fit(recipe, set)
    }

    fn predict(fitted: &Fitted, features: ArrayView2<'_, f64>) -> Result<Predictions> {
        fitted.predict(features)
    }

    fn familiarity(_recipe: &Recipe, (): &(), healthy_only: bool) -> FamiliarityParams {
        let usual = FamiliarityParams {
            columns: Some(COMPARED_COLUMNS),
            memory: Memory::Centre,
            ..Default::default()
        };
        // Limits catch extreme values anyway, so the check need only catch what is far out.
        if healthy_only {
            usual
        } else {
            FamiliarityParams { false_alarm_rate: 0.01, margin: 1.2, ..usual }
        }
    }

    fn severity(_label: &str) -> Severity {
        Severity::Watch
    }

    fn explain(
        &self,
        model: &Model<Self>,
        cases: &[Case<'_, Self>],
        diagnoses: &mut [Diagnosis],
    ) -> Result<()> {
        let insights = model.fitted().insights(cases.iter().map(Case::features));
        let threshold = model.fitted().tension_model().map(|model| model.threshold());
        (cases, insights, diagnoses).into_par_iter().with_min_len(32).for_each(
            |(case, insight, diagnosis)| {
                let grading =
                    self.grading(case.measurement, insight.informed.then_some(diagnosis.severity));
                grading.overrule(diagnosis);
                let doubts = std::mem::take(&mut diagnosis.evidence);
                diagnosis.evidence =
                    evidence::evidence(&grading, insight.estimate.zip(threshold), doubts);
                diagnosis.action = advice::advice(&grading);
            },
        );
        Ok(())
    }

    fn advise(diagnosis: &Diagnosis) -> String {
        advice::by_severity(diagnosis.severity).to_owned()
    }

    fn charts(&self, sample: &Sample, history: &[&Sample]) -> Result<Vec<Chart>> {
        Ok(charts::trends(&self.grading(sample, None), history))
    }

    fn still_stands(&self, earlier: &Sample, later: &[&Sample]) -> bool {
        self.grading(earlier, None).is_unanswered_by(later)
    }
}
