//! The pictures of a fan's sound.

use ndarray::s;
use trafodiag_diagnosis::{Chart, Marks, Plot, Result, Series};
use trafodiag_dsp::{Stft, Window};
use trafodiag_features::acoustic::BandLevels;
use trafodiag_features::linear_edges;
use trafodiag_learning::Observation;

use crate::bands::{frame_len, highest_hz};
use crate::extractor::FanExtractor;
use crate::listener::WindowStarts;
use crate::signature::THIRDS;
use crate::sound::Sound;
use crate::spectrogram::with_rows;

const BANDS: usize = 200;
const MOST_COLUMNS: usize = 120;
/// The most frames that are taken of a long recording.
const MOST_FRAMES: usize = 20 * MOST_COLUMNS;
const LONGEST_SECONDS: f64 = 60.0;
const RANGE_DB: f64 = 70.0;

/// The spectrum of the window that is least like the `healthy` signature, beside that signature,
/// and then the spectrogram around that window.
pub(crate) fn against_healthy(
    extractor: &FanExtractor,
    healthy: &[f64],
    sound: &Sound,
    observation: &Observation<WindowStarts>,
) -> Result<Vec<Chart>> {
    let Some(healthy) = healthy.get(THIRDS) else { return Ok(vec![spectrogram(sound, 0.0)?]) };
    let levels =
        |window| observation.features.slice(s![window, extractor.columns().of_signature(THIRDS)]);
    let change =
        |window| levels(window).iter().zip(healthy).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
    let Some(window) =
        observation.usable_windows().max_by(|&a, &b| change(a).total_cmp(&change(b)))
    else {
        return Ok(vec![spectrogram(sound, 0.0)?]);
    };
    let centres =
        || extractor.signature().third_edges_hz().windows(2).map(|hz| (hz[0] * hz[1]).sqrt());
    let series = vec![
        Series::new(
            "this recording",
            Marks::LineAndPoints,
            centres().zip(levels(window).iter().copied()),
        ),
        Series::new("healthy", Marks::Line, centres().zip(healthy.iter().copied())),
    ];
    let start = observation.details[window];
    let which = match observation.details.len() {
        1 => String::new(),
        _ => format!(" It is the most changed part of the recording, from {start:.0} s."),
    };
    let plot = Plot::Lines { series, rules: Vec::new(), log_x: true };
    let spectrum = Chart::new("Spectrum beside the healthy fan's", "frequency (Hz)", "relative level (dB)", plot)
        .captioned(format!("Each third of an octave is drawn against the mean of all, so the recorder's gain does not count.{which}"));
    Ok(vec![spectrum, spectrogram(sound, (start - LONGEST_SECONDS / 2.0).max(0.0).floor())?])
}

/// The spectrogram of at most a minute from `start_seconds` on.
pub(crate) fn spectrogram(sound: &Sound, start_seconds: f64) -> Result<Chart> {
    let clip = sound.excerpt(start_seconds, LONGEST_SECONDS)?;
    let (frame, top_hz) = (frame_len(0.064, clip.rate_hz()).max(16), highest_hz(clip.rate_hz()));
    let stft = Stft::new(frame, (frame / 2).max(clip.samples().len() / MOST_FRAMES), Window::Hann)?;
    let frames = BandLevels::new(stft, clip.rate_hz(), linear_edges(0.0, top_hz, BANDS))?
        .per_frame(clip.samples())?;
    let levels = with_rows(&frames, frames.nrows().min(MOST_COLUMNS));
    let loudest = levels.fold(f64::MIN, |most, &db| most.max(db));
    let plot = Plot::Heatmap {
        values: levels
            .t()
            .slice(s![..;-1, ..])
            .mapv(|db| (db - loudest).max(-RANGE_DB) as f32)
            .as_standard_layout()
            .into_owned(),
        x_range: (start_seconds, start_seconds + clip.seconds()),
        y_range: (0.0, top_hz),
        scale: "level (dB re loudest)".to_owned(),
    };
    Ok(Chart::new("Spectrogram", "time (s)", "frequency (Hz)", plot))
}
