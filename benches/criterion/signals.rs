//! The transforms, augmentation, and the features of sound and wavelets.

use criterion::Criterion;
use trafodiag::dsp::augment::{self, SpecAugment, TimeStretch};
use trafodiag::dsp::{
    Decomposition, Dwt, Fir, GaussianSmoother, Iir, Moments, Pass, Resampler, Stft, Wavelet,
    Window, noise,
};
use trafodiag::features::acoustic::{BandLevels, FrameFeatures, MelBank, MelParams, Mfcc};
use trafodiag::features::logarithmic_edges;
use trafodiag::features::wavelet;

/// The fan paper's clips: 5.12 s at 44.1 kHz.
const CLIP: usize = 225_792;
const RATE_HZ: f64 = 44_100.0;
/// The samples that a sound card hands over at a time.
const BUFFER: usize = 441;

pub fn benches(criterion: &mut Criterion) {
    let clip = noise::white(CLIP, 1);
    spectra(criterion, &clip);
    filters(criterion, &clip);
    wavelets(criterion, &clip[..20_000]);
    augmentation(criterion, &clip);
}

fn spectra(criterion: &mut Criterion, clip: &[f32]) {
    let stft = Stft::new(2048, 512, Window::Hann).unwrap();
    let spectra = stft.transform(clip).unwrap();
    let features = FrameFeatures::new(2048, 512, RATE_HZ).unwrap();
    let bands = BandLevels::new(stft.clone(), RATE_HZ, logarithmic_edges(50.0, 20e3, 48)).unwrap();
    let mel = MelBank::new(stft.clone(), RATE_HZ, &MelParams::default()).unwrap();
    let mfcc = Mfcc::new(mel.clone(), 20).unwrap();
    criterion
        .benchmark_group("spectra")
        .bench_function("spectrogram", |b| b.iter(|| stft.spectrogram(clip).unwrap()))
        .bench_function("inverse", |b| b.iter(|| stft.inverse(spectra.view(), CLIP).unwrap()))
        .bench_function("frame features", |b| b.iter(|| features.extract(clip).unwrap()))
        .bench_function("band levels", |b| b.iter(|| bands.per_frame(clip).unwrap()))
        .bench_function("mel spectrogram", |b| b.iter(|| mel.spectrogram(clip).unwrap()))
        .bench_function("MFCCs", |b| b.iter(|| mfcc.extract(clip).unwrap()))
        .bench_function("streamed spectra", |b| {
            let mut stream = stft.stream();
            b.iter(|| clip.chunks(BUFFER).for_each(|buffer| stream.push(buffer, |_| ()).unwrap()));
        })
        .bench_function("moments", |b| b.iter(|| Moments::of(clip)));
}

fn filters(criterion: &mut Criterion, clip: &[f32]) {
    let mut group = criterion.benchmark_group("filters");
    let mut output = vec![0.0; CLIP];
    for taps in [31, 257] {
        let fir = Fir::new(noise::white(taps, 2)).unwrap();
        group.bench_function(format!("FIR of {taps} taps"), |b| {
            b.iter(|| fir.filter_into(clip, &mut output).unwrap());
        });
        let mut stream = fir.stream();
        group.bench_function(format!("FIR of {taps} taps, streamed"), |b| {
            b.iter(|| streamed(clip, |buffer, output| stream.push(buffer, output).unwrap()));
        });
    }
    let iir = Iir::butterworth(4, Pass::Between(300.0, 3400.0), RATE_HZ).unwrap();
    let mut stream = iir.stream();
    group
        .bench_function("Butterworth", |b| b.iter(|| iir.filter(clip).unwrap()))
        .bench_function("Butterworth, zero phase", |b| {
            b.iter(|| iir.filter_zero_phase(clip).unwrap())
        })
        .bench_function("Butterworth, streamed", |b| {
            b.iter(|| streamed(clip, |buffer, output| stream.push(buffer, output).unwrap()));
        });
    for to_hz in [16_000.0, 48_000.0, 44_123.4] {
        let resampler = Resampler::new(RATE_HZ, to_hz).unwrap();
        group.bench_function(format!("resample to {to_hz} Hz"), |b| {
            b.iter(|| resampler.resample(clip).unwrap());
        });
    }
    group.bench_function("plan resampling", |b| b.iter(|| Resampler::new(RATE_HZ, 16e3).unwrap()));
    let (smoother, mut smoothed) = (GaussianSmoother::new(3.0).unwrap(), Vec::new());
    let curve: Vec<f64> = clip[..1040].iter().map(|&value| value.into()).collect();
    group.bench_function("smooth", |b| {
        b.iter(|| smoother.smooth_into(&curve, &mut smoothed).unwrap())
    });
}

fn streamed(clip: &[f32], mut push: impl FnMut(&[f32], &mut Vec<f32>)) -> Vec<f32> {
    let mut output = Vec::new();
    clip.chunks(BUFFER).for_each(|buffer| push(buffer, &mut output));
    output
}

fn wavelets(criterion: &mut Criterion, record: &[f32]) {
    let dwt = Dwt::new(Wavelet::Symlet(16), 6).unwrap();
    let (levels, mut reused) = (dwt.decompose(record).unwrap(), Decomposition::default());
    criterion
        .benchmark_group("wavelets")
        .bench_function("sym16", |b| b.iter(|| dwt.decompose_into(record, &mut reused).unwrap()))
        .bench_function("inverse", |b| b.iter(|| dwt.reconstruct(&levels).unwrap()))
        .bench_function("energy shares", |b| b.iter(|| wavelet::energy_shares(&levels)));
}

fn augmentation(criterion: &mut Criterion, clip: &[f32]) {
    let vocoder = TimeStretch::new(2048).unwrap();
    let masks = SpecAugment { frequency_masks: 2, max_bins: 100, time_masks: 2, max_frames: 40 };
    let mut picture = Stft::new(2048, 512, Window::Hann).unwrap().spectrogram(clip).unwrap();
    criterion
        .benchmark_group("augmentation")
        .bench_function("stretch", |b| b.iter(|| vocoder.stretch(clip, 1.2).unwrap()))
        .bench_function("white noise", |b| b.iter(|| noise::white(CLIP, 3)))
        .bench_function("coloured noise", |b| {
            b.iter(|| noise::coloured(CLIP, RATE_HZ, f64::recip, 3))
        })
        .bench_function("add noise", |b| {
            b.iter(|| augment::add_noise(&mut clip.to_vec(), clip, 6.0).unwrap())
        })
        .bench_function("masks", |b| b.iter(|| masks.apply(picture.view_mut(), 3)));
}
