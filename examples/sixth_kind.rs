//! Adds a sixth kind of measurement with the public API alone, as a crate of your own would:
//! a bushing's capacitance change and dissipation factor, on made-up data.

use std::path::{Path, PathBuf};

use trafodiag::diagnosis::*;
use trafodiag::io::{ReadOptions, Table};
use trafodiag::models::ForestParams;
use trafodiag::ndarray::ArrayView2;

#[derive(Clone, Default)]
struct Bushing;

impl Pipeline for Bushing {
    const KIND: &'static str = "bushing";
    const EXTENSIONS: &'static [&'static str] = &["csv"];
    type Measurement = [f64; 2];
    type Recipe = ();
    type Extractor = ();
    type Fitted = TableClassifier;

    fn read(&self, path: &Path, _: &[PathBuf]) -> Result<Vec<Reading<[f64; 2]>>> {
        let table = Table::read(path, &ReadOptions::default())?;
        let (block, name) = (table.block()?, path.display().to_string());
        let [change, loss] = block.columns() else {
            return Err(Error::pipeline("two columns are needed"));
        };
        let rows = block.numbers(change)?.into_iter().zip(block.numbers(loss)?);
        Ok(rows.map(|(change, loss)| Reading::new(&name, Ok([change, loss]))).collect())
    }

    fn extractor(&self, _: &(), _: &Dataset<[f64; 2]>) -> Result<()> {
        Ok(())
    }

    fn feature_names(_: &()) -> Vec<String> {
        vec!["capacitance change (%)".into(), "dissipation factor (%)".into()]
    }

    fn observe(&self, _: &(), measurement: &[f64; 2]) -> Result<Observation> {
        Ok(Observation::single(measurement.to_vec()))
    }

    fn fit(&self, _: &(), set: &TrainingSet<'_, Self>) -> Result<TableClassifier> {
        TableClassifier::fit(ForestParams::random_forest(50), &set.table()?, 0..2, set.seed)
    }

    fn predict(fitted: &TableClassifier, features: ArrayView2<'_, f64>) -> Result<Predictions> {
        fitted.predict(features)
    }

    fn advise(diagnosis: &Diagnosis) -> String {
        if diagnosis.severity == Severity::Good { "None." } else { "Test it off line." }.into()
    }
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let examples = (0..60).map(|index| {
        let scatter = (f64::from(index) * 1.7).sin();
        let (label, change) = if index % 2 == 0 { ("healthy", 0.0) } else { ("punctured", 6.0) };
        Example::new(label, [change + scatter, 0.4 + 0.1 * scatter + 0.05 * change])
    });
    // Validation, the check for unfamiliar input and the model file come with the trait.
    let model = Model::train(&Bushing, &(), &examples.collect(), &TrainOptions::default())?;
    let transformer = tempfile::tempdir()?;
    model.save(transformer.path().join("bushing.model"))?;

    std::fs::create_dir(transformer.path().join("bushing"))?;
    std::fs::write(transformer.path().join("bushing/h1.csv"), "change,loss\n5.8,0.7\n")?;
    let mut assessors = trafodiag::assessors();
    assessors.push(PipelineAssessor::boxed(Bushing));
    let assessment = assess(transformer.path(), &assessors, &AssessOptions::default())?;
    println!("{}\n{}", model.card(), assessment.transformers[0].findings[0].diagnosis);
    Ok(())
}
