//! The report on a fleet.

use std::borrow::Borrow;

use askama::Template;
use rayon::prelude::*;
use trafodiag_diagnosis::{Assessment, Counts, Finding, ModelCard, Severity, Transformer};

use crate::html::figures;
use crate::{Html, Result};

/// A severity as a shape and a word, so that it never rests on colour.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<span class="badge {{ severity }}">{{ shape }}&nbsp;{{ severity }}</span>"#
)]
struct Badge {
    severity: Severity,
    shape: char,
}

struct FindingView<'a> {
    finding: &'a Finding,
    /// The number of its model in the report's list.
    model: Option<(usize, &'a ModelCard)>,
    figures: Vec<String>,
}

#[derive(Template)]
#[template(path = "assessment.html")]
struct Report<'a> {
    title: &'a str,
    assessment: &'a Assessment,
    counts: Counts,
    models: &'a [&'a ModelCard],
    transformers: Vec<(&'a Transformer, Vec<FindingView<'a>>)>,
}

impl Report<'_> {
    fn badge(&self, severity: impl Borrow<Severity>) -> Badge {
        let severity = *severity.borrow();
        let shape = match severity {
            Severity::Act => '■',
            Severity::Watch => '▲',
            Severity::Unknown => '?',
            Severity::Good => '●',
        };
        Badge { severity, shape }
    }
}

fn view<'a>(finding: &'a Finding, models: &[&ModelCard]) -> Result<FindingView<'a>> {
    let model = finding
        .model
        .as_ref()
        .and_then(|card| Some((models.iter().position(|&other| other == card)? + 1, card)));
    Ok(FindingView { finding, model, figures: figures(&finding.charts)? })
}

impl Html {
    /// The report on an assessment: the fleet ranked, each transformer's verdict, next actions and
    /// evidence, the models with what they were trained on, and a place to sign.
    pub fn of_assessment(assessment: &Assessment) -> Result<Self> {
        let models = assessment.models();
        let views = assessment.transformers.par_iter().map(|transformer| {
            let findings = transformer.findings.iter().map(|finding| view(finding, &models));
            Ok((transformer, findings.collect::<Result<_>>()?))
        });
        Self::render(&Report {
            title: "Transformer condition report",
            assessment,
            counts: Counts::of(
                assessment.transformers.iter().map(|transformer| transformer.severity),
            ),
            models: &models,
            transformers: views.collect::<Result<_>>()?,
        })
    }
}
