//! One assessment per transformer, ranked across a fleet.

mod assessor;
mod finding;
mod history;
mod layout;
mod parts;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use assessor::{Assessor, PipelineAssessor};
pub use finding::{Counts, Finding};
pub use layout::{Fleet, Site};

use crate::{Error, ModelCard, Progress, Result, Severity};

/// Settings of an assessment.
#[derive(Clone, Debug)]
pub struct AssessOptions {
    /// The folder of `KIND.model` files, for transformers that have none of their own.
    pub models: Option<PathBuf>,
    /// Whether findings get their pictures. Only a report needs them.
    pub charts: bool,
    /// The seed for models that are trained on healthy references.
    pub seed: u64,
    /// Where progress goes.
    pub progress: Progress,
}

impl Default for AssessOptions {
    fn default() -> Self {
        Self { models: None, charts: true, seed: 0, progress: Progress::default() }
    }
}

/// All that is known of one transformer.
#[derive(Clone, Debug, Serialize)]
pub struct Transformer {
    /// Its folder, or its name in a laboratory's table.
    pub name: String,
    /// The worst severity among the findings; unknown when there are none. It says nothing of what
    /// was not measured.
    pub severity: Severity,
    /// The findings, worst first.
    pub findings: Vec<Finding>,
    /// The kinds of measurement that there is no finding for.
    pub not_measured: Vec<String>,
}

impl Transformer {
    /// Sums up the findings. `kinds` are all that could have been measured.
    pub fn new(name: impl Into<String>, mut findings: Vec<Finding>, kinds: &[&str]) -> Self {
        findings.sort_by_key(|finding| Reverse((finding.diagnosis.severity, finding.urgent)));
        let missing =
            kinds.iter().filter(|&&kind| findings.iter().all(|finding| finding.kind != kind));
        Self {
            name: name.into(),
            severity: findings.first().map_or(Severity::Unknown, |worst| worst.diagnosis.severity),
            not_measured: missing.map(|&kind| kind.to_owned()).collect(),
            findings,
        }
    }

    /// The findings that are not good, worst first.
    pub fn concerns(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.diagnosis.severity > Severity::Good)
    }

    /// The reason for the severity, in a line.
    pub fn summary(&self) -> String {
        let concerns: Vec<String> = self
            .concerns()
            .map(|finding| format!("{}: {}", finding.subject(), finding.headline()))
            .collect();
        match (self.findings.is_empty(), concerns.is_empty()) {
            (true, _) => "nothing was measured".to_owned(),
            (false, true) => "nothing wrong in what was measured".to_owned(),
            (false, false) => concerns.join("; "),
        }
    }
}

/// A fleet, worst first.
#[derive(Clone, Debug, Serialize)]
pub struct Assessment {
    /// The transformers, worst first.
    pub transformers: Vec<Transformer>,
    /// Whether the measurements themselves came from a simulator.
    pub simulated: bool,
}

impl Assessment {
    /// Ranks by severity. Among equals an urgent fault leads, then the larger number of findings at
    /// each severity, then the less that is known.
    pub fn ranked(mut transformers: Vec<Transformer>) -> Self {
        transformers.sort_by_cached_key(|transformer| {
            let urgent = transformer.concerns().any(|finding| finding.urgent);
            let Counts { act, watch, unknown, .. } =
                Counts::of(transformer.concerns().map(|finding| finding.diagnosis.severity));
            let weight =
                (transformer.severity, urgent, act, watch, unknown, transformer.not_measured.len());
            (Reverse(weight), transformer.name.clone())
        });
        Self { transformers, simulated: false }
    }

    /// The models behind the findings, each once.
    pub fn models(&self) -> Vec<&ModelCard> {
        let mut cards: Vec<&ModelCard> = Vec::new();
        for card in self.findings().filter_map(|finding| finding.model.as_ref()) {
            if !cards.contains(&card) {
                cards.push(card);
            }
        }
        cards
    }

    /// The kinds whose models have seen no real measurement.
    pub fn simulated_models(&self) -> Vec<&str> {
        let cards = self
            .findings()
            .filter_map(|finding| finding.model.as_ref())
            .filter(|card| card.simulated);
        cards.map(|card| card.kind.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The findings of all transformers.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.transformers.iter().flat_map(|transformer| &transformer.findings)
    }
}

/// Assesses a transformer's folder, or a folder of those.
///
/// A transformer's folder has a subfolder for each kind that was measured, and a folder inside
/// that is one part. A file or folder whose name contains "reference" is the reference for what
/// lies beside and below it. Models are `KIND.model`, looked for in the transformer's folder, then
/// in [`AssessOptions::models`], then built in. A missing model or an unreadable file becomes an
/// unknown finding.
pub fn assess(
    folder: impl AsRef<Path>,
    assessors: &[Box<dyn Assessor>],
    options: &AssessOptions,
) -> Result<Assessment> {
    if let Some(models) = &options.models {
        models.read_dir().map_err(Error::at(models))?;
    }
    let kinds: Vec<&str> = assessors.iter().map(|assessor| assessor.kind()).collect();
    let fleet = Fleet::read(folder.as_ref(), &kinds, options.models.as_deref())?;
    let mut findings: BTreeMap<String, Vec<Finding>> =
        fleet.sites.iter().map(|site| (site.name.clone(), Vec::new())).collect();
    for (name, finding) in assessors.iter().flat_map(|assessor| assessor.assess(&fleet, options)) {
        findings.entry(name).or_default().push(finding);
    }
    if findings.values().all(Vec::is_empty) {
        let needed = format!(
            "a folder with any of the subfolders {}, or a folder of those",
            kinds.join(", ")
        );
        return Err(Error::unsuitable(
            format!("no measurements in {}", folder.as_ref().display()),
            needed,
        ));
    }
    let transformers =
        findings.into_iter().map(|(name, findings)| Transformer::new(name, findings, &kinds));
    Ok(Assessment::ranked(transformers.collect()))
}
