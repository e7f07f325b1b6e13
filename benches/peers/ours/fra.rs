//! Frequency response: the paper's features.

use ndarray::{Array1, Array2, Array3};
use rayon::prelude::*;
use trafodiag::fra::{Band, Comparison, Index, Sweep, SweepPair};

use crate::Workload;
use crate::job::{Job, Result};

pub const WORKLOADS: &[Workload] = &[("fra smoothing, bands and indices", indices)];

fn indices(job: &Job) -> Result {
    let hz: Array1<f64> = job.array("hz")?;
    let [references, traces]: [Array2<f64>; 2] = [job.array("references")?, job.array("traces")?];
    let of_pair = |row: usize| {
        let sweep = |db: &Array2<f64>| Sweep::new(hz.to_vec(), db.row(row).to_vec(), None);
        let pair = SweepPair::new(sweep(&references)?, sweep(&traces)?)?;
        let comparison = Comparison::of(&pair)?;
        Ok(Band::ALL.map(|band| comparison.indices(band)))
    };
    let all = job.time(|| {
        (0..traces.nrows())
            .into_par_iter()
            .map(of_pair)
            .collect::<trafodiag::diagnosis::Result<Vec<_>>>()
    })?;
    let value = |(row, band, index): (usize, usize, usize)| {
        all[row][band].map_or(f64::NAN, |indices| indices.get(Index::ALL[index]))
    };
    job.answer(
        "indices",
        &Array3::from_shape_fn((all.len(), Band::ALL.len(), Index::ALL.len()), value),
    )
}
