//! A set with its classes numbered and its features computed, once for all folds.

use trafodiag_diagnosis::Result;

use crate::catalogue::Catalogue;
use crate::classes::all_good;
use crate::dataset::Dataset;
use crate::familiarity::FamiliarityParams;
use crate::observation::{Observation, erased};
// A `Trainable` is fitted on a `TrainingSet`, which is a view of the prepared set.
use crate::trainable::Trainable;
use crate::training::TrainOptions;

/// A set with its classes numbered and its features computed, once for all folds.
pub(crate) struct Prepared<'a, P: Trainable> {
    pub pipeline: &'a P,
    pub set: &'a Dataset<P::Input>,
    pub catalogue: Catalogue<'a>,
    pub extractor: P::Extractor,
    pub familiarity: FamiliarityParams,
    pub observations: Vec<Observation<P::Details>>,
}

impl<'a, P: Trainable> Prepared<'a, P> {
    #[inline(never)]
    pub fn new(
        pipeline: &'a P,
        recipe: &P::Recipe,
        set: &'a Dataset<P::Input>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let mut catalogue = Catalogue::new(set.listing(), &options.normal)?;
        let extractor = pipeline.extractor(recipe, set)?;
        let observe = |index: usize| {
            let input = set.examples[index].load();
            let observation = input.and_then(|input| pipeline.observe(&extractor, &input));
            observation.map_err(|error| error.about(catalogue.listing.name_of(index)))
        };
        let observations = options.progress.map("reading", set.examples.len(), observe)?;
        let observations = observations.into_iter().collect::<Result<Vec<_>>>()?;
        let familiarity = P::familiarity(recipe, &extractor, all_good(&catalogue.classes));
        catalogue.find_copies(&erased(&observations), &familiarity)?;
        Ok(Self { pipeline, set, catalogue, extractor, familiarity, observations })
    }
}
