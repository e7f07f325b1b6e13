//! The oil tests as a [`Pipeline`] that learns.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use trafodiag_diagnosis::{
    Chart, Classification, Contents, Diagnosis, Error, History, Indication, Means, Nameplate,
    Pipeline, Result, Severity, SharedJudge,
};
use trafodiag_io::{ReadOptions, TABLE_EXTENSIONS};
use trafodiag_learning::{
    Case, Dataset, FamiliarityParams, Memory, Observation, Trainable, TrainingSet,
};

use crate::extractor::{self, COMPARED_COLUMNS, INPUTS};
// These two are made of a `Model<Oil>` or its training set, and the pipeline names them.
use crate::fitted::OilFitted;
use crate::judge::{OilJudge, entries_of, estimate_by};
use crate::judging::estimate::Estimate;
use crate::judging::service::{Entry, Service};
use crate::judging::walk::Walk;
use crate::limits::OilLimits;
use crate::recipe::Recipe;
use crate::sample::Sample;
use crate::table::{self, is_transformer_voltage};
use crate::test::Test;
use crate::{charts, training_set};

/// The oil pipeline, with the settings of a run.
#[derive(Clone, Debug, Default)]
pub struct Oil {
    /// How tables are read.
    pub input: ReadOptions,
    /// The highest voltage, in kV, of transformers whose rows and register do not give it.
    pub voltage_kv: Option<f64>,
    /// What measured values are held to.
    pub limits: OilLimits,
}

impl Oil {
    /// Reads a table, or a folder of them, as a set that is labelled by the measured tension.
    pub fn read_set(&self, path: &Path) -> Result<Dataset<Sample>> {
        training_set::read(path, &self.input)
    }

    /// How one tank or compartment stands after all these samples, by their measured values alone.
    ///
    /// They may come in any order. One with no date counts as current and is judged by itself.
    ///
    /// ```
    /// use trafodiag_diagnosis::Severity;
    /// use trafodiag_oil::{Oil, Sample, Test};
    ///
    /// let mut wet = Sample::new().with(Test::Water, 55.0);
    /// wet.date = Some("2025-04-02".parse()?);
    /// let mut later = Sample::new().with(Test::Tension, 40.0);
    /// later.date = Some("2026-01-12".parse()?);
    /// let diagnosis = Oil::default().diagnose_history(&[later, wet]);
    /// assert_eq!(diagnosis.severity, Severity::Act, "the water has not been tested again");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn diagnose_history<'a>(&self, samples: impl IntoIterator<Item = &'a Sample>) -> Diagnosis {
        let kept = samples.into_iter().filter(|sample| !sample.excluded);
        let mut entries: Vec<Entry<'_>> = kept.map(|sample| (sample.date, sample)).collect();
        entries.sort_by_key(|&(date, _)| date);
        let (mut classification, mut all) = (Classification::unknown(), Vec::new());
        for history in entries.chunk_by(|a, b| a.0.is_some() && b.0.is_some()) {
            let latest = history[history.len() - 1];
            let (label, indications) = self.walked(history, None).conclude(latest, |_| None);
            classification = label;
            all.extend(indications);
        }
        Diagnosis::new(classification, all).dated(None)
    }

    pub(crate) fn walk<'a>(
        &'a self,
        entries: &'a [Entry<'a>],
        plate: Option<&Nameplate>,
    ) -> Walk<'a> {
        let kv = self.voltage_kv.filter(|&kv| is_transformer_voltage(kv));
        Walk::new(entries, Service::new(&self.limits, kv, plate))
    }

    fn walked<'a>(&'a self, entries: &'a [Entry<'a>], plate: Option<&Nameplate>) -> Walk<'a> {
        let mut walk = self.walk(entries, plate);
        walk.advance_to(entries.len());
        walk
    }

    fn check(&self) -> Result<()> {
        match self.voltage_kv {
            Some(kv) if !is_transformer_voltage(kv) => Err(Error::unsuitable(
                format!("a voltage of {kv} kV"),
                "the transformer's highest, up to 1500 kV",
            )),
            _ => Ok(()),
        }
    }
}

impl Pipeline for Oil {
    const KIND: &'static str = "oil";
    const EXTENSIONS: &'static [&'static str] = TABLE_EXTENSIONS;
    const FOLDERS: &'static [&'static str] = &["dga", "lab"];
    const CUMULATIVE: bool = true;

    type Measurement = Sample;

    fn read(&self, path: &Path) -> Result<Contents<Sample>> {
        table::contents(path, &self.input)
    }

    fn examine(&self, history: &History<'_, Sample>) -> Result<Vec<Indication>> {
        self.check()?;
        let (entries, latest) =
            (entries_of(history), (history.latest.taken(), history.latest.value));
        Ok(self.walked(&entries, history.nameplate).conclude(latest, |_| None).1)
    }

    fn charts(&self, history: &History<'_, Sample>) -> Result<Vec<Chart>> {
        Ok(charts::draw(&self.walked(&entries_of(history), history.nameplate)))
    }

    fn inspect(&self, path: &Path) -> Result<serde_json::Value> {
        table::inspect(path, &self.input)
    }

    fn judge(&self, means: &Means<'_, Sample>) -> Result<SharedJudge<Self>> {
        self.check()?;
        Ok(Arc::new(OilJudge::new(self, means)?))
    }
}

impl Trainable for Oil {
    const BUILT_IN: Option<&'static [u8]> = Some(include_bytes!("../oil.model"));

    type Input = Sample;
    type Recipe = Recipe;
    type Extractor = ();
    type Details = ();
    type Fitted = OilFitted;

    fn input<'a>(&self, history: &History<'a, Sample>) -> Result<Cow<'a, Sample>> {
        Ok(Cow::Borrowed(history.latest.value))
    }

    fn read_set(&self, path: &Path) -> Result<Dataset<Sample>> {
        Self::read_set(self, path)
    }

    fn extractor(&self, _recipe: &Recipe, _examples: &Dataset<Sample>) -> Result<()> {
        Ok(())
    }

    fn feature_names((): &()) -> Vec<String> {
        INPUTS.iter().copied().map(Test::with_unit).collect()
    }

    fn observe(&self, (): &(), sample: &Sample) -> Result<Observation> {
        self.check()?;
        Ok(extractor::observe(sample))
    }

    fn fit(&self, recipe: &Recipe, set: &TrainingSet<'_, Self>) -> Result<OilFitted> {
        OilFitted::fit(recipe, set)
    }

    fn weigh(&self, case: Case<'_, Self>) -> Result<Diagnosis> {
        let (model, sample) = (case.model, case.input);
        let latest = (case.history.map_or(sample.date, |history| history.latest.taken()), sample);
        let entries = case.history.map_or_else(|| vec![latest], entries_of);
        let walk = self.walked(&entries, case.history.and_then(|history| history.nameplate));
        let (classification, indications) = walk.conclude(latest, |(_, asked)| {
            if !std::ptr::eq(asked, sample) {
                return estimate_by(model, asked, model.diagnose(asked).ok()?);
            }
            let figures = model.fitted().figures(case.features())?;
            Some(Estimate::of_opinion(case.opinion.clone(), figures))
        });
        Ok(Diagnosis::new(classification, indications))
    }

    fn familiarity(_recipe: &Recipe, (): &(), healthy_only: bool) -> FamiliarityParams {
        let usual = FamiliarityParams {
            columns: Some(COMPARED_COLUMNS),
            memory: Memory::Centre,
            ..Default::default()
        };
        // Limits catch extreme values anyway, so the check need only catch what is far out.
        if healthy_only {
            usual
        } else {
            FamiliarityParams { false_alarm_rate: 0.01, margin: 1.2, ..usual }
        }
    }

    fn severity(_label: &str) -> Severity {
        Severity::Watch
    }
}
