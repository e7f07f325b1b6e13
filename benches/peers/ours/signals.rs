//! The transforms, the filters, and the features of sound.

use ndarray::{Array1, Array2};
use rayon::prelude::*;
use trafodiag::dsp::{self, Decomposition, Dwt, Fir, Iir, Pass, Stft, Wavelet, Window, augment};
use trafodiag::features::acoustic::{FrameFeatures, MelBank, MelParams, Mfcc};
use trafodiag::features::wavelet;

use crate::{Job, Result, Workload};

pub const WORKLOADS: &[Workload] = &[
    ("power spectrogram", spectrogram),
    ("fifteen frame features", frame_features),
    ("time stretch ×1.2", time_stretch),
    ("sym16 energies", wavelet_energies),
    ("FIR, 257 taps", fir),
    ("Butterworth band-pass", |job| butterworth(job, Iir::filter)),
    ("Butterworth band-pass, zero phase", |job| butterworth(job, Iir::filter_zero_phase)),
    ("mel spectrogram", mel_spectrogram),
    ("MFCCs", mfccs),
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

fn butterworth(job: &Job, filter: fn(&Iir, &[f32]) -> dsp::Result<Vec<f32>>) -> Result {
    let band = Pass::Between(job.param("low_hz")?, job.param("high_hz")?);
    let (x, iir) = (samples(job, "x")?, Iir::butterworth(4, band, 44_100.0)?);
    job.answer("y", &Array1::from(job.time(|| filter(&iir, &x))?))
}

fn mel_bank() -> Result<MelBank> {
    Ok(MelBank::new(Stft::new(2048, 512, Window::Hann)?, 44_100.0, &MelParams::default())?)
}

fn mel_spectrogram(job: &Job) -> Result {
    let (x, bank) = (samples(job, "x")?, mel_bank()?);
    job.answer("rows", &job.time(|| bank.spectrogram(&x))?)
}

fn mfccs(job: &Job) -> Result {
    let (x, mfcc) = (samples(job, "x")?, Mfcc::new(mel_bank()?, 20)?);
    job.answer("rows", &job.time(|| mfcc.extract(&x))?)
}
