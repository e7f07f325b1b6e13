//! Results as short tables for people, or as JSON.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use trafodiag::diagnosis::{
    Diagnoser, Diagnosis, Evaluation, FeatureSource, Indication, InputResult, Inputs, Model,
    ModelCard, Pipeline, Severity, Trainable,
};
use trafodiag::io::CsvWriter;

use crate::console::Console;
use crate::error::{Error, Result, advice, worded};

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
    if console.json { console.json_line(card) } else { console.lines(card) }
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
        console.lines("\nboth steps")?;
    }
    scores(console, evaluation)
}

fn scores(console: &mut Console, evaluation: &Evaluation) -> Result {
    console.lines(format_args!("{evaluation}\n"))?;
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

#[derive(Serialize)]
struct FeatureLine<'a> {
    input: &'a str,
    #[serde(serialize_with = "by_name")]
    features: (&'a [String], &'a [f64]),
}

fn by_name<S: Serializer>(
    (names, values): &(&[String], &[f64]),
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(names.iter().zip(*values))
}

/// A failed result as a line of JSON, with the option that would settle it.
fn failure(input: &str, error: &trafodiag::Error) -> Value {
    json!({ "input": input, "error": worded(error) })
}

pub fn features<P: Trainable>(
    console: &mut Console,
    reader: &Inputs<P>,
    source: &FeatureSource<P>,
    inputs: &[PathBuf],
) -> Result {
    let progress = console.progress_beside_output();
    let (mut csv, mut failed) = (None, 0);
    let mut show = |InputResult { input, result, notes }: InputResult<Vec<f64>>| -> Result {
        console.notes(&notes);
        failed += usize::from(result.is_err());
        match result {
            Err(error) if console.json => console.json_line(&failure(&input, &error))?,
            Err(error) => console.tell(format_args!("error: {}", worded(&error.about(input)))),
            Ok(values) if console.json => console
                .json_line(&FeatureLine { input: &input, features: (source.names(), &values) })?,
            Ok(values) => {
                // The first measurement settles the names.
                let is_first = csv.is_none();
                let csv = csv.get_or_insert_with(|| CsvWriter::new(std::io::stdout()));
                if is_first {
                    csv.text("input")?;
                    source.names().iter().try_for_each(|name| csv.text(name))?;
                    csv.end_row()?;
                }
                csv.text(&input)?;
                values.into_iter().try_for_each(|value| csv.number(value))?;
                csv.end_row()?;
            }
        }
        Ok(())
    };
    finished(reader.map(
        inputs,
        &progress,
        |histories| source.features(histories),
        |result| stop_on_error(show(result)),
    )?)?;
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
        Err(error) => {
            return console.line(format_args!("{:8}  {}", "error", worded(&error.about(input))));
        }
    };
    let is_explained = !in_full && diagnosis.severity > Severity::Good;
    let reason = if is_explained { format!("  {}", diagnosis.summary) } else { String::new() };
    console.line(format_args!("{}  {input}{reason}", diagnosis_row(&diagnosis)))?;
    if in_full {
        for Indication { aspect, severity, summary, setting, .. } in &diagnosis.indications {
            console
                .line(format_args!("    {aspect}, {severity}: {summary}{}", advice(*setting)))?;
        }
        diagnosis
            .evidence
            .iter()
            .try_for_each(|evidence| console.line(format_args!("    {evidence}")))?;
        console.line(format_args!(
            "    next{}: {}",
            deadline(diagnosis.within_days),
            diagnosis.action
        ))?;
    }
    Ok(())
}

/// A deadline in words, to follow "next".
pub fn deadline(within_days: Option<u32>) -> String {
    match within_days {
        None => String::new(),
        Some(0) => ", at once".to_owned(),
        Some(days) => format!(", within {days} day{}", if days == 1 { "" } else { "s" }),
    }
}

/// What whoever relies on a model's diagnoses should know of it.
pub fn model_notes<P: Trainable>(console: &Console, model: &Model<P>) {
    console.notes(model.notes());
    console.notes(model.card().simulated.then_some("the model was trained on simulated data only"));
}

pub fn diagnoses<P: Pipeline>(
    console: &mut Console,
    diagnoser: &Diagnoser<P>,
    inputs: &[PathBuf],
    evidence: bool,
) -> Result {
    let (mut seen, mut failed, mut held, mut settings) = (0, 0, Vec::new(), HashSet::new());
    let mut show = |result: InputResult<Diagnosis>| -> Result {
        console.notes(&result.notes);
        seen += 1;
        failed += usize::from(result.result.is_err());
        let doubts = result.result.iter().flat_map(|diagnosis| &diagnosis.indications);
        for doubt in doubts.filter(|one| {
            one.setting.is_some() && (console.json || seen > FEW) && settings.insert(one.setting)
        }) {
            console.notes([format_args!(
                "{}: {}{}",
                result.input,
                doubt.summary,
                advice(doubt.setting)
            )]);
        }
        if console.json {
            return match &result.result {
                Ok(_) => console.json_line(&result),
                Err(error) => console.json_line(&failure(&result.input, error)),
            };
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
    finished(diagnoser.diagnose_files(inputs, |result| stop_on_error(show(result)))?)?;
    held.into_iter().try_for_each(|result| one_diagnosis(console, result, true))?;
    console.notes(
        (seen > FEW && !console.json && !evidence)
            .then_some("--evidence shows the reasons and the next actions"),
    );
    Error::unless_none(failed)
}
