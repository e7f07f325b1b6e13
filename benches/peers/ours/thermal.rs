//! Row statistics, and the ant colony with 5-NN as its fitness.

use ndarray::{Array1, Array2, Array3};
use trafodiag::features::image::row_statistics;
use trafodiag::models::{Fold, Training};
use trafodiag::thermal::RowSelection;

use crate::Workload;
use crate::job::{Job, Result};

pub const WORKLOADS: &[Workload] = &[("row statistics", rows), ("ant colony", colony)];

fn rows(job: &Job) -> Result {
    let picture: Array3<u8> = job.array("picture")?;
    job.answer("statistics", &Array1::from(job.time(|| row_statistics(picture.view()))?))
}

fn colony(job: &Job) -> Result {
    let x: Array2<f64> = job.array("x")?;
    let y = job.classes("y")?;
    let (classes, tested): (usize, usize) = (job.param("classes")?, job.param("tested")?);
    let split = [Fold { train: (tested..y.len()).collect(), test: (0..tested).collect() }];
    let found = job.time(|| {
        RowSelection::default().select(&Training::new(x.view(), &y, classes)?, &split, 0)
    })?;
    job.answer("subset", &found.subset.iter().map(|&column| column as i64).collect::<Array1<_>>())
}
