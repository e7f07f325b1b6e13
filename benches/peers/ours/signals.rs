//! The transforms, and the fifteen frame features.

use ndarray::{Array1, Array2};
use rayon::prelude::*;
use trafodiag::dsp::{self, Decomposition, Dwt, Fir, Stft, Wavelet, Window, augment};
use trafodiag::features::acoustic::FrameFeatures;
use trafodiag::features::wavelet;

use crate::{Job, Result, Workload};

pub const WORKLOADS: &[Workload] = &[
    ("power spectrogram", spectrogram),
    ("fifteen frame features", frame_features),
    ("time stretch ×1.2", time_stretch),
    ("sym16 energies", wavelet_energies),
    ("FIR, 257 taps", fir),
];

fn samples(job: &Job, name: &str) -> Result<Vec<f32>> {
    Ok(job.array::<Array1<f32>>(name)?.to_vec())
}

fn spectrogram(job: &Job) -> Result {
    let (x, stft) = (samples(job, "x")?, Stft::new(2048, 512, Window::Hann)?);
    job.answer("power", &job.time(|| stft.spectrogram(&x))?)
}

fn frame_features(job: &Job) -> Result {
    let (x, features) = (samples(job, "x")?, FrameFeatures::new(2048, 512, 44_100.0)?);
    job.answer("features", &job.time(|| features.extract(&x))?)
}

fn time_stretch(job: &Job) -> Result {
    let x = samples(job, "x")?;
    job.answer("y", &Array1::from(job.time(|| augment::time_stretch(&x, 1.2))?))
}

fn wavelet_energies(job: &Job) -> Result {
    let x: Array2<f32> = job.array("x")?;
    let records: Vec<Vec<f32>> = x.rows().into_iter().map(|row| row.to_vec()).collect();
    let dwt = Dwt::new(Wavelet::Symlet(16), 6)?;
    let of_record = |levels: &mut Decomposition, record: &Vec<f32>| {
        dwt.decompose_into(record, levels).map(|()| wavelet::energies(levels))
    };
    let energies: Vec<Vec<f64>> = job.time(|| {
        records.par_iter().map_init(Decomposition::default, of_record).collect::<dsp::Result<_>>()
    })?;
    job.answer("energies", &Array2::from_shape_vec((records.len(), 6), energies.concat())?)
}

fn fir(job: &Job) -> Result {
    let (x, fir) = (samples(job, "x")?, Fir::new(samples(job, "taps")?)?);
    job.answer("y", &Array1::from(job.time(|| fir.convolve(&x))?))
}
