//! Diagnosing many rows at once, with one pass through each part's samples.

use std::ptr;

use ndarray::ArrayView1;
use trafodiag_diagnosis::{
    Chart, Diagnosis, History, Judge, Means, ModelCard, Nameplate, Pipeline, Result, on_all_threads,
};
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
        Ok(samples.into_iter().zip(said).map(estimate).collect())
    }

    /// Diagnoses the `histories` at `places`, which are of one part, the shortest first.
    fn diagnose_part(
        &self,
        histories: &[History<'_, Sample>],
        places: &[usize],
        own_estimates: &[Option<Estimate>],
    ) -> Vec<Result<Diagnosis>> {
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
            Ok(Diagnosis::new(classification, indications))
        };
        places.iter().map(diagnose).collect()
    }
}

/// What the histories of one part have in common: they are beginnings of one slice.
fn part_of(history: &History<'_, Sample>) -> Option<(usize, Option<*const Nameplate>)> {
    Some((ptr::from_ref(history.past.first()?).addr(), history.nameplate.map(ptr::from_ref)))
}

impl Judge<Sample> for OilJudge {
    fn diagnose_histories(&self, histories: &[History<'_, Sample>]) -> Vec<Result<Diagnosis>> {
        let own_estimates = match self.own_estimates(histories) {
            Ok(estimates) => estimates,
            Err(error) => return vec![Err(error); histories.len()],
        };
        if let [_] = histories {
            return self.diagnose_part(histories, &[0], &own_estimates);
        }
        let mut places = Vec::from_iter(0..histories.len());
        places.sort_unstable_by_key(|&at| (part_of(&histories[at]), histories[at].past.len()));
        let are_of_one_part = |&a: &usize, &b: &usize| {
            part_of(&histories[a]).is_some_and(|part| Some(part) == part_of(&histories[b]))
        };
        let parts = Vec::from_iter(places.chunk_by(are_of_one_part));
        let found = on_all_threads(parts.len(), &|part| {
            self.diagnose_part(histories, parts[part], &own_estimates)
        });
        let mut in_order = vec![None; histories.len()];
        for (&place, diagnosis) in places.iter().zip(found.into_iter().flatten()) {
            in_order[place] = Some(diagnosis);
        }
        in_order.into_iter().flatten().collect()
    }

    fn draw(&self, history: &History<'_, Sample>) -> Result<Vec<Chart>> {
        self.model.settings().charts(history)
    }

    fn model(&self) -> Option<(&ModelCard, &[String])> {
        Some((self.model.card(), self.model.notes()))
    }
}
