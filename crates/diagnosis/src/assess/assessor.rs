//! A pipeline as one of the assessors of a fleet.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{AssessOptions, Finding, Fleet, Site, history, parts};
use crate::classes::key;
use crate::{
    Diagnoser, Diagnosis, Error, Evidence, Model, Pipeline, ReferenceUse, Repeats, Result,
    Severity, TrainOptions,
};

/// Assesses one kind of measurement. [`PipelineAssessor`] makes one of any [`Pipeline`].
pub trait Assessor: Send + Sync {
    /// The kind's name, which is also the name of its subfolder.
    fn kind(&self) -> &str;

    /// The findings, each with the name of its transformer. A name that no folder has adds a
    /// transformer to the assessment.
    fn assess(&self, fleet: &Fleet, options: &AssessOptions) -> Vec<(String, Finding)>;
}

/// The [`Assessor`] of a pipeline with these settings.
#[derive(Clone, Debug, Default)]
pub struct PipelineAssessor<P>(pub P);

impl<P: Pipeline> PipelineAssessor<P> {
    /// The assessor, ready for the list that [`assess`](crate::assess()) takes.
    pub fn boxed(pipeline: P) -> Box<dyn Assessor> {
        Box::new(Self(pipeline))
    }
}

impl<P: Pipeline> Assessor for PipelineAssessor<P> {
    fn kind(&self) -> &str {
        P::KIND
    }

    fn assess(&self, fleet: &Fleet, options: &AssessOptions) -> Vec<(String, Finding)> {
        let run = Run { pipeline: &self.0, fleet, options, common_model: OnceLock::new() };
        if P::REPEATS == Repeats::Newest { history::assess(&run) } else { parts::assess(&run) }
    }
}

/// One pipeline at work on one fleet.
pub(super) struct Run<'a, P: Pipeline> {
    pub pipeline: &'a P,
    pub fleet: &'a Fleet,
    pub options: &'a AssessOptions,
    /// The model of transformers without their own, loaded once.
    common_model: OnceLock<std::result::Result<Option<Model<P>>, String>>,
}

impl<P: Pipeline> Run<'_, P> {
    fn model_in(folder: &Path) -> Option<Result<Model<P>>> {
        let path = folder.join(format!("{}.model", P::KIND));
        path.exists().then(|| Model::load(path))
    }

    fn model(&self, site: Option<&Site>) -> Result<Option<Model<P>>> {
        if let Some(own) = site.and_then(|site| Self::model_in(&site.folder)) {
            return own.map(Some);
        }
        let common = self.common_model.get_or_init(|| {
            let mut folders = self.options.models.iter().chain([&self.fleet.root.folder]);
            let found = folders
                .find_map(|folder| Self::model_in(folder))
                .or_else(|| P::BUILT_IN.map(Model::from_bytes));
            found.transpose().map_err(|error| error.to_string())
        });
        common.clone().map_err(Error::pipeline)
    }

    /// The means to diagnose a transformer's measurements that have these references.
    pub fn diagnoser(&self, site: Option<&Site>, references: &[PathBuf]) -> Result<Diagnoser<P>> {
        let replaced = P::REFERENCE == ReferenceUse::Healthy && !references.is_empty();
        let model = if replaced { None } else { self.model(site)? };
        Diagnoser::new(
            self.pipeline,
            model,
            references,
            &TrainOptions { seed: self.options.seed, ..TrainOptions::default() },
        )
    }

    /// The finding from the measurement that speaks for a part. `draw` gives its pictures.
    pub fn finding(
        &self,
        diagnoser: &Diagnoser<P>,
        input: &str,
        diagnosis: Diagnosis,
        draw: impl FnOnce() -> Result<Vec<crate::Chart>>,
    ) -> Finding {
        let model = diagnoser.model().map(|model| model.card().clone());
        let urgent = diagnosis.severity == Severity::Act
            && P::URGENT.contains(&key(&diagnosis.label).as_str());
        let mut finding = Finding { model, urgent, ..Finding::new(P::KIND, input, diagnosis) };
        match self.options.charts.then(draw) {
            Some(Ok(charts)) => finding.charts = charts,
            Some(Err(error)) => {
                finding.diagnosis.evidence.push(Evidence::stated("no picture", error.to_string()))
            }
            None => {}
        }
        finding
    }
}
