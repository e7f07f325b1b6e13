//! How the thermal pipeline learns, and how a model's opinion joins what the temperatures say.

use std::borrow::Cow;
use std::path::Path;

use trafodiag_diagnosis::{Classification, Diagnosis, Evidence, Fault, History, Pipeline, Result};
use trafodiag_learning::{
    ANOMALY, Case, Dataset, FamiliarityParams, Observation, Trainable, TrainingSet,
};

use crate::extractor::ThermalExtractor;
use crate::fitted::ThermalFitted;
use crate::group::PictureGroup;
use crate::picture::{Inspection, Picture};
use crate::pipeline::Thermal;
use crate::recipe::Recipe;
use crate::{advice, indications};

/// Pictures of one run are nearly identical, so the distances between their groups understate what
/// a later day, a moved camera or JPEG adds. The limit is so many times those distances: tight
/// when it is the only alarm, and looser beside a classifier that knows the faults.
const HEALTHY_ONLY_MARGIN: f64 = 2.0;
const CLASSIFIER_MARGIN: f64 = 2.5;

impl Thermal {
    /// Lists a labelled set: a folder with a `labels.csv`, or with a subfolder for each class.
    ///
    /// # Errors
    /// When the folder holds no such set.
    pub fn read_set(&self, path: impl AsRef<Path>) -> Result<Dataset<Inspection>> {
        let options = self.input.clone();
        Dataset::from_folder(
            path.as_ref(),
            Self::EXTENSIONS,
            &self.input.read,
            move |file, reference| {
                let references = reference.map(|file| Picture::read(file, &options)).into_iter();
                Ok(Inspection {
                    picture: Picture::read(file, &options)?,
                    references: references.collect::<Result<_>>()?,
                })
            },
        )
    }
}

impl Trainable for Thermal {
    const WORKS_WITHOUT_MODEL: bool = true;

    type Input = Inspection;
    type Recipe = Recipe;
    type Extractor = ThermalExtractor;
    type Details = ();
    type Fitted = ThermalFitted;

    fn input<'a>(&self, history: &History<'a, Picture>) -> Result<Cow<'a, Inspection>> {
        let references =
            history.references.iter().map(|reference| reference.value.clone()).collect();
        Ok(Cow::Owned(Inspection { picture: history.latest.value.clone(), references }))
    }

    fn read_set(&self, path: &Path) -> Result<Dataset<Inspection>> {
        Thermal::read_set(self, path)
    }

    fn extractor(
        &self,
        recipe: &Recipe,
        examples: &Dataset<Inspection>,
    ) -> Result<ThermalExtractor> {
        Ok(ThermalExtractor::new(recipe, &examples.first()?.picture))
    }

    fn feature_names(extractor: &ThermalExtractor) -> Vec<String> {
        extractor.names()
    }

    fn feature_in_words(name: &str) -> String {
        let name = name.replace("body map", "heat of the warm body's map in");
        match name.strip_prefix("body ") {
            Some(rest) => format!("the warm body's {}", rest.replace("over ", "over its ")),
            None => name,
        }
    }

    fn observe(
        &self,
        extractor: &ThermalExtractor,
        inspection: &Inspection,
    ) -> Result<Observation> {
        extractor.observe(&inspection.picture)
    }

    fn observe_named(
        &self,
        extractor: &ThermalExtractor,
        history: &History<'_, Picture>,
    ) -> Result<Observation> {
        extractor.observe_named(history.latest.value)
    }

    fn fit(&self, recipe: &Recipe, set: &TrainingSet<'_, Self>) -> Result<ThermalFitted> {
        ThermalFitted::fit(recipe, set)
    }

    fn familiarity(
        _: &Recipe,
        extractor: &ThermalExtractor,
        healthy_only: bool,
    ) -> FamiliarityParams {
        FamiliarityParams {
            columns: Some(extractor.familiarity_columns()),
            standardise: false,
            margin: if healthy_only { HEALTHY_ONLY_MARGIN } else { CLASSIFIER_MARGIN },
            spread_margin: HEALTHY_ONLY_MARGIN,
            ..FamiliarityParams::default()
        }
    }

    /// A grade that is worse than the model's opinion takes the lead, and none lowers it.
    fn weigh(&self, case: Case<'_, Self>) -> Result<Diagnosis> {
        let group = case
            .history
            .map_or_else(|| PictureGroup::of_inspection(case.input), PictureGroup::of_history);
        let survey = group.survey(&self.survey_options())?;
        let measured =
            survey.iter().flat_map(|survey| indications::of_survey(&group, survey, true));
        let measured: Vec<_> = measured.collect();
        let chosen = chosen_rows(&case);

        let mut opinion = case.opinion;
        let is_anomaly = opinion.classification.label == ANOMALY;
        let is_load_cut = measured.iter().any(|one| one.action == advice::REDUCE_THE_LOAD);
        let action = advice::for_opinion(opinion.severity(), is_anomaly, is_load_cut);
        for indication in opinion.doubts.iter_mut().chain([&mut opinion.indication]) {
            if indication.action.is_empty() {
                indication.action = action.into();
            }
        }
        let said = &mut opinion.indication;
        if let Some(class) = said.fault.clone().filter(|class| class.name().starts_with("short")) {
            // Only the simulator's labels are known to count in percent.
            let percent =
                class.name().strip_prefix("short-").filter(|_| case.model.card().simulated);
            let extent = percent.map(|percent| format!(" in about {percent}% of the winding"));
            let words = format!("shorted turns{}: class ", extent.unwrap_or_default());
            said.summary.insert_str(0, &words);
            (said.code, said.fault) =
                (Some(class.name().to_owned().into()), Some(Fault::SHORT_CIRCUIT));
        }
        let hot_spot =
            survey.as_ref().filter(|_| measured.is_empty()).map(|survey| survey.hot_spot);
        said.evidence.splice(0..0, hot_spot.map(|spot| indications::located("hot spot", spot)));
        said.evidence.extend(chosen);

        let grade = survey.and_then(|survey| Some(survey.anomalies.first()?.grade));
        if let Some(grade) = grade.filter(|grade| grade.severity() > opinion.severity()) {
            let familiar = opinion.classification.familiar;
            opinion.classification =
                Classification { familiar, ..Classification::measured(grade.label()) };
        }
        Ok(opinion.into_diagnosis(measured))
    }
}

/// The row statistics that the ant colony chose, with their values in this picture.
fn chosen_rows(case: &Case<'_, Thermal>) -> Vec<Evidence> {
    let extractor = case.model.extractor();
    let unit = if extractor.in_degrees() { "°C" } else { "of 255" };
    let chosen = case.model.fitted().selected().iter().filter_map(|&column| {
        let evidence =
            Evidence::measured(extractor.row_name(column)?, *case.features().get(column)?, unit);
        Some(evidence.noting("chosen by the ant colony"))
    });
    chosen.collect()
}
