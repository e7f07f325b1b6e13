//! A pipeline as one of the assessors of a fleet.

use std::sync::Arc;

use trafodiag_diagnosis::{Judge, Pipeline, SharedJudge};

use crate::shelf::{KindShelf, Shelf};

/// The empty store for one kind's records, which only this crate can use.
pub struct Store(pub(crate) Box<dyn Shelf>);

/// Assesses one kind of measurement. [`PipelineAssessor`] makes one of any [`Pipeline`].
pub trait Assessor: Send + Sync {
    /// The kind's name, which is also the name of its folder.
    fn kind(&self) -> &str;

    #[doc(hidden)]
    fn store(&self) -> Store;
}

/// The [`Assessor`] of a pipeline with these settings.
pub struct PipelineAssessor<P: Pipeline> {
    pipeline: P,
    judge: Option<SharedJudge<P>>,
}

impl<P: Pipeline> PipelineAssessor<P> {
    /// The assessor, ready for the list that [`assess`](crate::assess()) takes.
    // A program then shares the facade's code for each kind, and does not compile its own.
    #[inline(never)]
    pub fn boxed(pipeline: P) -> Box<dyn Assessor> {
        Box::new(Self { pipeline, judge: None })
    }

    /// The same with a model that is in memory, for transformers that have neither a model file
    /// nor healthy references of their own.
    pub fn with_model(
        pipeline: P,
        model: impl Judge<P::Measurement> + 'static,
    ) -> Box<dyn Assessor> {
        Box::new(Self { pipeline, judge: Some(Arc::new(model)) })
    }
}

impl<P: Pipeline> Assessor for PipelineAssessor<P> {
    fn kind(&self) -> &str {
        P::KIND
    }

    fn store(&self) -> Store {
        Store(Box::new(KindShelf::new(self.pipeline.clone(), self.judge.clone())))
    }
}
