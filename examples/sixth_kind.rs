//! Adds a sixth kind of measurement with the public API alone, as a crate of your own would: a
//! bushing's dissipation factor, held to a limit. The figures are made up.

use std::path::Path;

use trafodiag::diagnosis::*;
use trafodiag::io::{ReadOptions, Table};

#[derive(Clone)]
struct Bushing;

impl Pipeline for Bushing {
    const KIND: &'static str = "bushing";
    const EXTENSIONS: &'static [&'static str] = &["csv"];
    /// The dissipation factor, %.
    type Measurement = f64;

    fn read(&self, path: &Path) -> Result<Contents<f64>> {
        let table = Table::read(path, &ReadOptions::default())?;
        let block = table.block()?;
        let [column] = block.columns() else { return Err(Error::other("one column is needed")) };
        let record = |percent| Record::new(Source::file(path), Ok(percent));
        Ok(block.numbers(column)?.into_iter().map(record).collect())
    }

    fn examine(&self, history: &History<'_, f64>) -> Result<Vec<Indication>> {
        let (percent, limit) = (*history.latest.value, 0.7);
        let severity = if percent <= limit { Severity::Good } else { Severity::Act };
        let summary = format!("dissipation factor {percent}%, limit {limit}%");
        Ok(vec![
            Indication::new("insulation", severity, Basis::Limit, summary)
                .exceeding(percent / limit),
        ])
    }
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    // Folders, dates, expiry and the ranking come with the trait. T1's bushing was replaced.
    let fleet = tempfile::tempdir()?;
    for (unit, day, percent) in
        [("T1", "2024-05-02", 1.1), ("T1", "2025-06-12", 0.3), ("T2", "2025-06-12", 0.9)]
    {
        let folder = fleet.path().join(unit).join("bushing/H1");
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join(format!("{day}.csv")), format!("tan delta\n{percent}\n"))?;
    }
    let mut assessors = trafodiag::assessors();
    assessors.push(PipelineAssessor::boxed(Bushing));
    let options = AssessOptions { as_of: Some("2026-01-01".parse()?), ..AssessOptions::default() };
    for transformer in assess(fleet.path(), &assessors, &options)?.transformers {
        println!("{:6} {}: {}", transformer.severity, transformer.name, transformer.summary);
    }
    Ok(())
}
