//! Results as short tables for people, or as JSON.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use trafodiag::diagnosis::{
    Assessment, Diagnoser, Diagnosis, Evaluation, FeatureFiles, InputResult, Model, ModelCard,
    Pipeline, Severity,
};
use trafodiag::io::CsvWriter;

use crate::console::Console;
use crate::error::{Error, Result};

/// Up to so many diagnoses are shown with their evidence, and more as a table.
const FEW: usize = 3;

fn stop_on_error(result: Result) -> ControlFlow<Error> {
    result.map_or_else(ControlFlow::Break, ControlFlow::Continue)
}

fn finished(flow: ControlFlow<Error>) -> Result {
    flow.break_value().map_or(Ok(()), Err)
}

fn fact_rows(facts: &Map<String, Value>, indent: usize, rows: &mut Vec<Vec<String>>) {
    for (name, value) in facts {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Null => "-".to_owned(),
            Value::Object(_) => String::new(),
            other => other.to_string(),
        };
        rows.push(vec![format!("{:indent$}{name}", ""), text]);
        if let Value::Object(inner) = value {
            fact_rows(inner, indent + 2, rows);
        }
    }
}

pub fn facts(console: &mut Console, facts: &Value) -> Result {
    console.end_progress();
    let Some(facts) = facts.as_object().filter(|_| !console.json) else {
        return console.json_line(facts);
    };
    let mut rows = Vec::new();
    fact_rows(facts, 0, &mut rows);
    console.table(&rows)
}

pub fn trained(console: &mut Console, card: &ModelCard, notes: &[String], path: &Path) -> Result {
    console.end_progress();
    console.notes(notes);
    console.tell(format_args!("wrote {}", path.display()));
    if console.json { console.json_line(card) } else { console.line(card) }
}

pub fn evaluation(console: &mut Console, evaluation: &Evaluation) -> Result {
    console.end_progress();
    console.notes(&evaluation.notes);
    if console.json {
        return console.json_line(evaluation);
    }
    if let Some(first_step) = &evaluation.first_step {
        console.line("first step")?;
        scores(console, first_step)?;
        console.line("\nboth steps")?;
    }
    scores(console, evaluation)
}

fn scores(console: &mut Console, evaluation: &Evaluation) -> Result {
    console.line(format_args!("{evaluation}\n"))?;
    console.table(&evaluation.class_table())?;
    let mut rows =
        vec![["true \\ predicted".to_owned()].into_iter().chain(evaluation.labels()).collect()];
    for (label, counts) in evaluation.labels().into_iter().zip(evaluation.confusion.counts().rows())
    {
        rows.push([label].into_iter().chain(counts.iter().map(usize::to_string)).collect());
    }
    console.line("")?;
    console.table(&rows)
}

pub fn features<P: Pipeline>(console: &mut Console, files: &FeatureFiles<P>) -> Result {
    let (names, progress) = (files.names(), console.progress_beside_output());
    let mut csv = (!console.json).then(|| CsvWriter::new(std::io::stdout()));
    if let Some(csv) = &mut csv {
        csv.text("input")?;
        names.iter().try_for_each(|name| csv.text(name))?;
        csv.end_row()?;
    }
    let mut failed = 0;
    let mut show = |InputResult { input, result, notes }: InputResult<Vec<f64>>| -> Result {
        console.notes(&notes);
        failed += usize::from(result.is_err());
        match (&mut csv, result) {
            (None, result) => {
                let named = |values: Vec<f64>| {
                    names
                        .iter()
                        .cloned()
                        .zip(values.into_iter().map(Value::from))
                        .collect::<Map<_, _>>()
                };
                console.json_line(&InputResult {
                    input,
                    result: result.map(|values| json!({ "features": named(values) })),
                    notes,
                })?;
            }
            (Some(csv), Ok(values)) => {
                csv.text(&input)?;
                values.into_iter().try_for_each(|value| csv.number(value))?;
                csv.end_row()?;
            }
            (Some(_), Err(error)) => console.tell(format_args!("error: {}", error.about(input))),
        }
        Ok(())
    };
    finished(files.for_each(&progress, |result| stop_on_error(show(result))))?;
    csv.map(CsvWriter::finish).transpose()?;
    Error::unless_none(failed)
}

/// The heading of [`diagnosis_row`].
pub const DIAGNOSIS_HEADING: &str = "severity  label                  probability  familiar";

/// The columns of a diagnosis that have a fixed width, so that rows can be printed as they come.
pub fn diagnosis_row(diagnosis: &Diagnosis) -> String {
    let Diagnosis { severity, label, probability, familiar, .. } = diagnosis;
    format!(
        "{severity:8}  {label:21}  {probability:<11.2}  {:8}",
        if *familiar { "yes" } else { "no" }
    )
}

fn one_diagnosis(
    console: &mut Console,
    InputResult { input, result, .. }: InputResult<Diagnosis>,
    in_full: bool,
) -> Result {
    let diagnosis = match result {
        Ok(diagnosis) => diagnosis,
        Err(error) => return console.line(format_args!("{:8}  {}", "error", error.about(input))),
    };
    let reason =
        diagnosis.evidence.first().filter(|_| !in_full && diagnosis.severity > Severity::Good);
    let reason = reason.map(|evidence| format!("  {evidence}")).unwrap_or_default();
    console.line(format_args!("{}  {input}{reason}", diagnosis_row(&diagnosis)))?;
    if in_full {
        diagnosis
            .evidence
            .iter()
            .try_for_each(|evidence| console.line(format_args!("    {evidence}")))?;
        console.line(format_args!("    next: {}", diagnosis.action))?;
    }
    Ok(())
}

/// What whoever relies on a model's diagnoses should know of it.
pub fn model_notes<P: Pipeline>(console: &Console, model: &Model<P>) {
    console.notes(model.notes());
    console.notes(model.card().simulated.then_some("the model was trained on simulated data only"));
}

pub fn diagnoses<P: Pipeline>(
    console: &mut Console,
    diagnoser: &Diagnoser<P>,
    inputs: &[PathBuf],
    evidence: bool,
) -> Result {
    if let Some(model) = diagnoser.model() {
        model_notes(console, model);
    }
    let progress = console.progress_beside_output();
    let (mut seen, mut failed, mut held) = (0, 0, Vec::new());
    let mut show = |result: InputResult<Diagnosis>| -> Result {
        console.notes(&result.notes);
        seen += 1;
        failed += usize::from(result.result.is_err());
        if console.json {
            return console.json_line(&result);
        } else if seen == 1 {
            console.line(format_args!("{DIAGNOSIS_HEADING}  input"))?;
        }
        held.push(result);
        if seen > FEW {
            held.drain(..).try_for_each(|result| one_diagnosis(console, result, evidence))
        } else {
            Ok(())
        }
    };
    finished(diagnoser.diagnose_files(inputs, &progress, |result| stop_on_error(show(result))))?;
    held.into_iter().try_for_each(|result| one_diagnosis(console, result, true))?;
    console.notes(
        (seen > FEW && !console.json && !evidence)
            .then_some("--evidence shows the reasons and the next actions"),
    );
    Error::unless_none(failed)
}

pub fn assessment(console: &mut Console, assessment: &Assessment) -> Result {
    console.end_progress();
    console.notes(assessment.simulated.then_some("all of these measurements are simulated"));
    let simulated = assessment.simulated_models();
    console.notes(
        (!simulated.is_empty())
            .then(|| format!("trained on simulated data only: {}", simulated.join(", "))),
    );
    if console.json {
        return console.json_line(assessment);
    }
    let mut rows =
        vec![["rank", "transformer", "severity", "not measured", "why"].map(String::from).to_vec()];
    for (rank, transformer) in (1_usize..).zip(&assessment.transformers) {
        let missing = if transformer.not_measured.is_empty() {
            "-".to_owned()
        } else {
            transformer.not_measured.join(",")
        };
        rows.push(vec![
            rank.to_string(),
            transformer.name.clone(),
            transformer.severity.to_string(),
            missing,
            transformer.summary(),
        ]);
    }
    console.table(&rows)?;
    if let Some(worst) =
        assessment.transformers.first().filter(|worst| worst.concerns().next().is_some())
    {
        console.line(format_args!("\nnext for {}:", worst.name))?;
        for finding in worst.concerns() {
            console.line(format_args!("  {}: {}", finding.subject(), finding.diagnosis.action))?;
        }
    }
    Ok(())
}
