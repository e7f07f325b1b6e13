//! Dissolved gases by the published methods, and the assessment of a laboratory's table.

use std::convert::Infallible;
use std::path::PathBuf;

use ndarray::{Array1, Array2};
use trafodiag::gas::{Gases, Liquid, Zone, date, duval, iec};
use trafodiag::{AssessOptions, Severity, assess, assessors};

use crate::Workload;
use crate::job::{Job, Result};

pub const WORKLOADS: &[Workload] =
    &[("gases by Duval's triangle and IEC ratios", zones), ("assess a laboratory's table", table)];

fn zones(job: &Job) -> Result {
    let ppm: Array2<f64> = job.array("ppm")?;
    let analyses: Vec<Gases> =
        ppm.outer_iter().map(|row| Gases::of(std::array::from_fn(|gas| row[gas]))).collect();
    let both = |gases| [duval::triangle(gases, Liquid::Mineral), iec::zone(gases)];
    let zones: Vec<_> = job.time(|| Ok::<_, Infallible>(analyses.iter().map(both).collect()))?;
    let codes: Vec<String> = job.param("codes")?;
    let number = |zone: Option<Zone>| {
        let place = codes.iter().position(|code| Some(code.as_str()) == zone.map(Zone::code));
        place.unwrap_or(codes.len()) as i64
    };
    job.answer("zones", &Array2::from(zones).mapv(number))
}

fn table(job: &Job) -> Result {
    let (fleet, assessors): (PathBuf, _) = (job.param("fleet")?, assessors());
    let options =
        AssessOptions { as_of: Some(date(2026, 1, 1)), charts: false, ..AssessOptions::default() };
    let mut transformers = job.time(|| assess(&fleet, &assessors, &options))?.transformers;
    transformers.sort_by(|a, b| a.name.cmp(&b.name));
    let rank = |severity| {
        Severity::WORST_FIRST.iter().take_while(|&&worse| worse != severity).count() as i64
    };
    job.answer("ranks", &transformers.iter().map(|one| rank(one.severity)).collect::<Array1<_>>())
}
