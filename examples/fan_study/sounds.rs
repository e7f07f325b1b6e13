//! Figures 2 to 5: one clip of each class, augmented, as frame features and as a masked spectrogram.

use trafodiag::diagnosis::{Chart, Dataset, Marks, Plot, Series};
use trafodiag::dsp::augment::Augmentation::{RecordedNoise, Shift, Stretch, WhiteNoise};
use trafodiag::dsp::augment::SpecAugment;
use trafodiag::dsp::{Moments, Stft, Waveform, Window, noise};
use trafodiag::fan::Fan;
use trafodiag::features::acoustic::{BandLevels, FrameFeatures};
use trafodiag::features::linear_edges;
use trafodiag::ndarray::s;
use trafodiag::report::Page;

use crate::common::Result;

const FRAME: usize = 1024;
/// The stretches of time in which a waveform is drawn, each by its lowest and highest sample.
const COLUMNS: usize = 150;
const BANDS: usize = 64;
const LONGEST_SECONDS: f64 = 6.0;

pub fn figures(fan: &Fan, set: &Dataset<Waveform>, seed: u64, page: &mut Page) -> Result {
    let first = &set.examples[0];
    let other = set.examples.iter().find(|example| example.label != first.label);
    let mut clips = Vec::new();
    for example in [first].into_iter().chain(other) {
        let clip = example.load()?;
        let len = clip.samples().len().min((LONGEST_SECONDS * clip.rate_hz()) as usize);
        clips.push((
            example.label.as_str(),
            Waveform::new(clip.samples()[..len].to_vec(), clip.rate_hz())?,
        ));
    }
    page.heading("Each augmentation of one clip (figures 2 and 3)");
    for (label, clip) in &clips {
        page.charts(augmented(fan, label, clip, seed)?);
    }
    page.heading("The fifteen features over time (figure 4)").charts(frame_features(&clips)?);
    page.heading("Spectrograms and their masks (figure 5)");
    for (label, clip) in &clips {
        page.charts(spectrograms(label, clip, seed)?);
    }
    Ok(())
}

fn waveform(title: String, clip: &Waveform) -> Chart {
    let len = clip.samples().len().div_ceil(COLUMNS);
    let extremes = clip.samples().chunks(len).enumerate().flat_map(|(column, samples)| {
        let (seconds, moments) = ((column * len) as f64 / clip.rate_hz(), Moments::of(samples));
        [(seconds, moments.minimum), (seconds, moments.maximum)]
    });
    let plot = Plot::lines(vec![Series::new("sound", Marks::Line, extremes)]);
    Chart::new(title, "time (s)", "amplitude (of full scale)", plot)
}

fn augmented(fan: &Fan, label: &str, clip: &Waveform, seed: u64) -> Result<Vec<Chart>> {
    let rumble =
        noise::coloured(clip.samples().len(), clip.rate_hz(), |hz| (20.0 + hz).recip(), seed);
    let (name, recordings) = match fan.noise.is_empty() {
        true => {
            ("with a synthetic rumble at 6 dB", [Waveform::new(rumble, clip.rate_hz())?].into())
        }
        false => ("with weather at 6 dB", fan.noise.clone()),
    };
    let mut charts = vec![waveform(format!("{label}, as recorded"), clip)];
    for (name, change) in [
        ("stretched to 0.9 of its speed", Stretch { speed: 0.9..=0.9 }),
        ("shifted by a quarter", Shift { share: 0.25..=0.25 }),
        ("with white noise at 7 dB", WhiteNoise { snr_db: 7.0..=7.0 }),
        (name, RecordedNoise { recordings, snr_db: 6.0..=6.0 }),
    ] {
        charts.push(waveform(format!("{label}, {name}"), &change.apply(clip, seed)?[0]));
    }
    Ok(charts)
}

fn frame_features(clips: &[(&str, Waveform)]) -> Result<Vec<Chart>> {
    let mut series = vec![Vec::new(); FrameFeatures::NAMES.len()];
    for (label, clip) in clips {
        let frames = FrameFeatures::new(FRAME, FRAME, clip.rate_hz())?.extract(clip.samples())?;
        let times = || (0..).map(|frame| (frame * FRAME) as f64 / clip.rate_hz());
        for (series, values) in series.iter_mut().zip(frames.columns()) {
            series.push(Series::new(*label, Marks::Line, times().zip(values.iter().copied())));
        }
    }
    let chart = |(name, series): (&str, Vec<Series>)| {
        let in_hertz =
            ["spectral_centroid", "spectral_bandwidth", "peak_frequency"].contains(&name);
        let axis = if in_hertz { "frequency (Hz)" } else { "value" };
        Chart::new(name.replace('_', " "), "time (s)", axis, Plot::lines(series))
    };
    Ok(FrameFeatures::NAMES.into_iter().zip(series).map(chart).collect())
}

fn spectrograms(label: &str, clip: &Waveform, seed: u64) -> Result<[Chart; 2]> {
    let (stft, top_hz) = (Stft::new(FRAME, FRAME, Window::Hann)?, clip.rate_hz() / 2.0);
    let levels = BandLevels::new(stft, clip.rate_hz(), linear_edges(0.0, top_hz, BANDS))?
        .per_frame(clip.samples())?;
    let quietest = levels.fold(f64::MAX, |least, &db| least.min(db));
    let plain = levels.mapv(|db| (db - quietest) as f32);
    let mut masked = plain.clone();
    let masks = SpecAugment {
        frequency_masks: 2,
        max_bins: BANDS / 8,
        time_masks: 2,
        max_frames: plain.nrows() / 8,
    };
    masks.apply(masked.view_mut(), seed);
    Ok([("as recorded", plain), ("masked", masked)].map(|(how, values)| {
        let plot = Plot::Heatmap {
            values: values.t().slice(s![..;-1, ..]).as_standard_layout().into_owned(),
            x_range: (0.0, clip.seconds()),
            y_range: (0.0, top_hz),
            scale: "level (dB re quietest)".to_owned(),
        };
        Chart::new(format!("{label}, {how}"), "time (s)", "frequency (Hz)", plot)
    }))
}
