//! The thermal pipeline.

use std::path::{Path, PathBuf};

use ndarray::ArrayView2;
use serde_json::{Value, json};
use trafodiag_diagnosis::{
    Case, Chart, Dataset, Diagnosis, Driver, Evidence, FamiliarityParams, Model, Observation,
    Pipeline, Predictions, Reading, ReferenceUse, Result, TrainingSet,
};
use trafodiag_io::list_files;

use crate::charts::chart;
use crate::evidence::Survey;
use crate::{
    Error, Extractor, Fitted, Inspection, Picture, PictureOptions, Recipe, Region, advice,
};

/// Pictures of one run are nearly identical, so the distances between their groups understate what
/// a later day, a moved camera or JPEG adds. The limit is so many times those distances: tight
/// when it is the only alarm, and looser beside a classifier that knows the faults.
const HEALTHY_ONLY_MARGIN: f64 = 2.0;
const CLASSIFIER_MARGIN: f64 = 2.5;

/// Diagnosis from thermal pictures, with the settings of a run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thermal {
    /// How files are read.
    pub input: PictureOptions,
    /// Where the hot spot is looked for; everywhere by default. A model always sees the whole picture.
    pub region: Option<Region>,
    /// Where the like part is: in the reference picture, or without one in the picture itself. By
    /// default it is the same part of the reference's frame as `region`.
    pub reference_region: Option<Region>,
}

impl Pipeline for Thermal {
    const KIND: &'static str = "thermal";
    const EXTENSIONS: &'static [&'static str] = crate::read::EXTENSIONS;
    const REFERENCE: ReferenceUse = ReferenceUse::Paired;
    const WORKS_WITHOUT_MODEL: bool = true;

    type Measurement = Inspection;
    type Recipe = Recipe;
    type Extractor = Extractor;
    type Fitted = Fitted;

    fn recipes() -> Vec<Recipe> {
        vec![Recipe::default(), Recipe::paper()]
    }

    fn recipe_name(recipe: &Recipe) -> &'static str {
        recipe.name()
    }

    fn read(&self, path: &Path, references: &[PathBuf]) -> Result<Vec<Reading<Inspection>>> {
        let mut inspection = Inspection::from(Picture::read(path, &self.input)?);
        for reference in references {
            let files = list_files(reference, Self::EXTENSIONS)?;
            if files.is_empty() {
                return Err(Error::unsuitable(
                    format!("no pictures in {}", reference.display()),
                    "one of a like part",
                )
                .into());
            }
            // A part is no reference for itself: it would always look healthy.
            let itself = path.canonicalize().ok().filter(|_| self.reference_region.is_none());
            for file in
                files.iter().filter(|file| itself.is_none() || file.canonicalize().ok() != itself)
            {
                inspection.references.push(Picture::read(file, &self.input)?);
            }
        }
        // Checked here, so that a region which misses one picture fails that picture alone.
        if self.region.or(self.reference_region).is_some() {
            Survey::new(self, &inspection)?;
        }
        Ok(Reading::whole_file(path, inspection))
    }

    fn read_set(&self, path: &Path) -> Result<Dataset<Inspection>> {
        Dataset::from_folder(self, path, &self.input.read)
    }

    fn inspect(&self, path: &Path) -> Result<Value> {
        let picture = Picture::read(path, &self.input)?;
        let thousandths = |celsius: f32| (f64::from(celsius) * 1e3).round() / 1e3;
        let range = picture.celsius_range();
        Ok(json!({
            "width": picture.width(),
            "height": picture.height(),
            "min_celsius": range.map(|(low, _)| thousandths(low)),
            "max_celsius": range.map(|(_, high)| thousandths(high)),
            "radiometry": picture.radiometry(),
            "warnings": picture.doubts(),
            "notes": picture.notes(),
        }))
    }

    fn extractor(&self, recipe: &Recipe, examples: &Dataset<Inspection>) -> Result<Extractor> {
        Ok(Extractor::new(recipe, &examples.first()?.picture))
    }

    fn feature_names(extractor: &Extractor) -> Vec<String> {
        extractor.names()
    }

    fn observe(&self, extractor: &Extractor, inspection: &Inspection) -> Result<Observation> {
        Ok(extractor.observe(&inspection.picture)?)
    }

    fn fit(&self, recipe: &Recipe, set: &TrainingSet<'_, Self>) -> Result<Fitted> {
        Fitted::fit(recipe, set)
    }

    fn predict(fitted: &Fitted, features: ArrayView2<'_, f64>) -> Result<Predictions> {
        fitted.classifier.predict(features)
    }

    fn drivers(
        fitted: &Fitted,
        features: ArrayView2<'_, f64>,
        classes: &[usize],
    ) -> Result<Vec<Vec<Driver>>> {
        fitted.classifier.drivers(features, classes)
    }

    fn familiarity(_: &Recipe, extractor: &Extractor, healthy_only: bool) -> FamiliarityParams {
        FamiliarityParams {
            columns: Some(extractor.familiarity_columns()),
            standardise: false,
            margin: if healthy_only { HEALTHY_ONLY_MARGIN } else { CLASSIFIER_MARGIN },
            ..FamiliarityParams::default()
        }
    }

    fn explain(
        &self,
        model: &Model<Self>,
        cases: &[Case<'_, Self>],
        diagnoses: &mut [Diagnosis],
    ) -> Result<()> {
        let extractor = model.extractor();
        let unit = if extractor.in_degrees() { "°C" } else { "of 255" };
        for (case, diagnosis) in cases.iter().zip(diagnoses) {
            let chosen = model.fitted().selected().iter().filter_map(|&column| {
                let name = extractor.row_name(column)?;
                Some(
                    Evidence::measured(name, *case.features().get(column)?, unit)
                        .noting("chosen by the ant colony"),
                )
            });
            diagnosis.evidence.extend(chosen);
            Survey::new(self, case.measurement)?.add_to(diagnosis);
        }
        Ok(())
    }

    fn advise(diagnosis: &Diagnosis) -> String {
        advice::advise(diagnosis).into()
    }

    fn diagnose_without_model(&self, inspection: &Inspection) -> Result<Diagnosis> {
        Ok(Survey::new(self, inspection)?.diagnosis())
    }

    fn charts(&self, inspection: &Inspection, _: &[&Inspection]) -> Result<Vec<Chart>> {
        let picture = &inspection.picture;
        let mut charts = vec![chart("Thermal picture", picture, picture.hot_spot(self.region)?)?];
        if let Some((reference, spot)) = Survey::new(self, inspection)?.reference() {
            charts.push(chart("Like part", reference, Some(spot))?);
        }
        Ok(charts)
    }
}
