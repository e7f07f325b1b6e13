//! Dissolved gases by the published methods, and the assessment of a laboratory's table.

use std::path::PathBuf;

use ndarray::{Array1, Array2};
use trafodiag::gas::{GasColumns, Liquid, Zone, date, duval, iec};
use trafodiag::{AssessOptions, Severity, assess, assessors};

use crate::Workload;
use crate::job::{Job, Result};

pub const WORKLOADS: &[Workload] =
    &[("gases by Duval's triangle and IEC ratios", zones), ("assess a laboratory's table", table)];

fn zones(job: &Job) -> Result {
    let ppm: Array2<f64> = job.array("ppm")?;
    let columns = std::array::from_fn(|gas| ppm.row(gas).to_slice().unwrap_or_default());
    let both = |columns| [duval::triangles(columns, Liquid::Mineral), iec::zones(columns)];
    let zones = job.time(|| GasColumns::new(columns).map(both))?;
    let codes: Vec<String> = job.param("codes")?;
    let number = |zone: Option<Zone>| {
        let place = codes.iter().position(|code| Some(code.as_str()) == zone.map(Zone::code));
        place.unwrap_or(codes.len()) as i64
    };
    job.answer("zones", &Array2::from_shape_vec((2, ppm.ncols()), zones.concat())?.mapv(number))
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
