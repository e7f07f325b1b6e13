//! Diagnosing many rows at once, with one pass through each part's samples.

use std::collections::HashMap;
use std::ptr;

use ndarray::ArrayView1;
use rayon::prelude::*;
use trafodiag_diagnosis::{Chart, Diagnosis, History, Judge, Means, ModelCard, Pipeline, Result};
use trafodiag_learning::Model;

use crate::extractor::inputs;
use crate::fleet_tension::FleetTension;
use crate::judging::estimate::Estimate;
use crate::judging::service::Entry;
// The pipeline makes this judge, which holds a model of that pipeline.
use crate::pipeline::Oil;
use crate::sample::Sample;

/// A part's samples up to the day of the latest, or that one alone.
pub(crate) fn entries_of<'a>(history: &History<'a, Sample>) -> Vec<Entry<'a>> {
    match history.past {
        [] => vec![(history.latest.taken(), history.latest.value)],
        past => past.iter().map(|measured| (measured.taken(), measured.value)).collect(),
    }
}

/// The estimate in a trained model's diagnosis of one sample.
pub(crate) fn estimate_by(
    model: &Model<Oil>,
    sample: &Sample,
    said: Diagnosis,
) -> Option<Estimate> {
    Estimate::of_diagnosis(said, model.fitted().figures(ArrayView1::from(&inputs(sample)))?)
}

/// The judge of a laboratory's rows.
pub(crate) struct OilJudge {
    model: Model<Oil>,
    /// The built-in model after learning from the rows in hand. A user's own model stays as it is.
    fleet: Option<FleetTension>,
}

impl OilJudge {
    pub fn new(oil: &Oil, means: &Means<'_, Sample>) -> Result<Self> {
        let model = Model::from_means(oil, means)?;
        let is_built_in = means.model.is_none() && means.healthy.is_empty();
        let in_hand = means.parts.iter().copied().flatten().map(|measured| measured.value);
        let elsewhere = model.fitted().tension_model().filter(|_| is_built_in);
        let fleet = elsewhere.map(|elsewhere| FleetTension::learn(elsewhere, in_hand));
        Ok(Self { model, fleet })
    }

    /// A user's model is asked about all the latest samples at once, which is much the faster way.
    fn own_estimates(&self, histories: &[History<'_, Sample>]) -> Result<Vec<Option<Estimate>>> {
        if self.fleet.is_some() {
            return Ok(Vec::new());
        }
        let samples: Vec<&Sample> = histories.iter().map(|history| history.latest.value).collect();
        let said = self.model.diagnose_all::<&Sample>(&samples)?;
        let estimate =
            |(sample, said): (_, Result<_>)| estimate_by(&self.model, sample, said.ok()?);
        Ok((samples, said).into_par_iter().map(estimate).collect())
    }

    /// Diagnoses the `histories` at `places`, which are of one part, the shortest first.
    fn diagnose_part(
        &self,
        histories: &[History<'_, Sample>],
        places: &[usize],
        own_estimates: &[Option<Estimate>],
    ) -> Vec<Diagnosis> {
        let whole = &histories[places[places.len() - 1]];
        let entries = entries_of(whole);
        let mut walk = self.model.settings().walk(&entries, whole.nameplate);
        let diagnose = |&place: &usize| {
            let History { latest, past, .. } = histories[place];
            walk.advance_to(past.len().max(1));
            let estimate = |entry @ (_, sample): Entry<'_>| match &self.fleet {
                Some(fleet) => Estimate::of_fleet(fleet, entry, walk.past()),
                None if ptr::eq(sample, latest.value) => own_estimates[place].clone(),
                None => estimate_by(&self.model, sample, self.model.diagnose(sample).ok()?),
            };
            let (classification, indications) =
                walk.conclude((latest.taken(), latest.value), estimate);
            Diagnosis::new(classification, indications)
        };
        places.iter().map(diagnose).collect()
    }
}

/// The places of the histories, gathered by part. Those of one part are beginnings of one slice.
fn by_part(histories: &[History<'_, Sample>]) -> Vec<Vec<usize>> {
    let (mut parts, mut known) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (place, history) in histories.iter().enumerate() {
        let part = match history.past {
            [] => parts.len(),
            past => {
                let key = (past.as_ptr(), history.nameplate.map(ptr::from_ref));
                *known.entry(key).or_insert(parts.len())
            }
        };
        parts.resize_with(parts.len().max(part + 1), Vec::new);
        parts[part].push(place);
    }
    parts.iter_mut().for_each(|part| part.sort_by_key(|&place| histories[place].past.len()));
    parts
}

impl Judge<Sample> for OilJudge {
    fn diagnose_histories(&self, histories: &[History<'_, Sample>]) -> Vec<Result<Diagnosis>> {
        let own_estimates = match self.own_estimates(histories) {
            Ok(estimates) => estimates,
            Err(error) => return vec![Err(error); histories.len()],
        };
        let parts = by_part(histories);
        let found: Vec<_> = parts
            .par_iter()
            .map(|part| self.diagnose_part(histories, part, &own_estimates))
            .collect();
        let mut in_order = vec![None; histories.len()];
        for (&place, diagnosis) in parts.iter().flatten().zip(found.into_iter().flatten()) {
            in_order[place] = Some(diagnosis);
        }
        in_order.into_iter().flatten().map(Ok).collect()
    }

    fn draw(&self, history: &History<'_, Sample>) -> Result<Vec<Chart>> {
        self.model.settings().charts(history)
    }

    fn model(&self) -> Option<(&ModelCard, &[String])> {
        Some((self.model.card(), self.model.notes()))
    }
}
