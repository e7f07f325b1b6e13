//! The thermal pipeline: from files to what their temperatures say.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use trafodiag_diagnosis::{
    Chart, Classification, Contents, Diagnosis, Evidence, History, Indication, Judge, Means,
    Measured, Pipeline, ReferenceUse, References, Result, Severity, SharedJudge, on_all_threads,
};

use crate::grade::HeatGrade;
use crate::group::PictureGroup;
use crate::heat::pair::SurveyOptions;
use crate::picture::{Inspection, Picture};
use crate::read::{self, PictureOptions};
use crate::region::Region;
use crate::{charts, indications};

/// Diagnosis from thermal pictures, with the settings of a run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thermal {
    /// How files are read. An air temperature among its overrides also serves to grade hot spots.
    pub input: PictureOptions,
    /// The part of the picture that is judged; all of it by default. A model always sees the whole
    /// picture.
    pub region: Option<Region>,
    /// Where the like part is: in the reference picture, or without one in the picture itself. The
    /// hottest pixels of the two regions are then compared. By default the pictures are aligned.
    pub reference_region: Option<Region>,
}

impl Thermal {
    /// What the temperatures say by themselves: local hot spots, like parts, and the comparison
    /// with any references. The label is that of the [`HeatGrade`], or `unknown`.
    ///
    /// # Errors
    /// When a region reaches outside its picture.
    pub fn diagnose_without_model(&self, inspection: &Inspection) -> Result<Diagnosis> {
        self.indications(&PictureGroup::of_inspection(inspection)).map(graded)
    }

    pub(crate) fn survey_options(&self) -> SurveyOptions {
        let air_celsius = self.input.overrides.air_celsius.map(|celsius| celsius as f32);
        SurveyOptions { region: self.region, like_region: self.reference_region, air_celsius }
    }

    fn indications(&self, group: &PictureGroup) -> Result<Vec<Indication>> {
        let mut found = match group.survey(&self.survey_options())? {
            Some(survey) => indications::of_survey(group, &survey, false),
            None => vec![indications::of_palette()],
        };
        if let Some(first) = found.first_mut() {
            first.evidence.extend(Evidence::notes(group.picture.notes()));
        }
        Ok(found)
    }
}

/// The diagnosis whose label is the worst grade.
fn graded(indications: Vec<Indication>) -> Diagnosis {
    let classification = match indications.iter().min_by(|a, b| a.worst_first(b)) {
        Some(Indication { code: Some(grade), .. }) => Classification::measured(grade.clone()),
        Some(Indication { severity: Severity::Good, .. }) => {
            Classification::measured(HeatGrade::Healthy.label())
        }
        _ => Classification::unknown(),
    };
    Diagnosis::new(classification, indications)
}

impl Pipeline for Thermal {
    const KIND: &'static str = "thermal";
    const EXTENSIONS: &'static [&'static str] = read::EXTENSIONS;
    const FOLDERS: &'static [&'static str] = &["ir", "infrared", "thermography"];
    const REFERENCE: ReferenceUse = ReferenceUse::Paired;

    type Measurement = Picture;

    fn read(&self, path: &Path) -> Result<Contents<Picture>> {
        read::contents(path, &self.input)
    }

    fn examine(&self, history: &History<'_, Picture>) -> Result<Vec<Indication>> {
        self.indications(&PictureGroup::of_history(history))
    }

    fn charts(&self, history: &History<'_, Picture>) -> Result<Vec<Chart>> {
        let group = PictureGroup::of_history(history);
        charts::charts(&group, group.survey(&self.survey_options())?.as_ref())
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
            "date": picture.taken(),
            "radiometry": picture.radiometry(),
            "warnings": picture.doubts(),
            "notes": picture.notes(),
        }))
    }

    /// Those of the picture's own name, or else all: their views then tell which of them serve.
    fn choose_references<'a>(
        &self,
        measured: Measured<'_, Picture>,
        references: &References<'a, Picture>,
    ) -> Result<Vec<Measured<'a, Picture>>> {
        let namesakes = references.of_test(measured.test());
        let is_named = !measured.test().is_empty() && !namesakes.is_empty();
        Ok(if is_named { namesakes } else { references.all() }.to_vec())
    }

    fn fingerprint(picture: &Picture) -> Option<u64> {
        Some(picture.fingerprint())
    }

    fn judge(&self, means: &Means<'_, Picture>) -> Result<SharedJudge<Self>> {
        match means.model {
            Some(_) => trafodiag_learning::judge(self, means),
            None => Ok(Arc::new(ByGrade(self.clone()))),
        }
    }
}

/// The judge without a model, whose labels are grades.
struct ByGrade(Thermal);

impl Judge<Picture> for ByGrade {
    fn diagnose_histories(&self, histories: &[History<'_, Picture>]) -> Vec<Result<Diagnosis>> {
        on_all_threads(histories.len(), &|index| self.0.examine(&histories[index]).map(graded))
    }

    fn draw(&self, history: &History<'_, Picture>) -> Result<Vec<Chart>> {
        self.0.charts(history)
    }
}
