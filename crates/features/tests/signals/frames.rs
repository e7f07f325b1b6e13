use trafodiag_dsp::{Stft, Window, noise};
use trafodiag_features::acoustic::FrameFeatures;

use crate::{assert_near, reference};

/// The paper's formulas as they are printed, with bins 1 Hz apart.
fn by_formula(x: &[f32], power: &[f32], power_before: &[f32]) -> Vec<f64> {
    let x: Vec<f64> = x.iter().map(|&x| x.into()).collect();
    let magnitude = |power: &[f32]| power.iter().map(|&p| f64::from(p).sqrt()).collect::<Vec<_>>();
    let (now, before) = (magnitude(power), magnitude(power_before));
    let (count, bins) = (x.len() as f64, now.len() as f64);
    let average = |f: &dyn Fn(f64) -> f64| x.iter().map(|&x| f(x)).sum::<f64>() / count;
    let over_bins =
        |f: &dyn Fn(f64, f64) -> f64| (0..now.len()).map(|k| f(k as f64, now[k])).sum::<f64>();
    let sign = |x: f64| f64::from(x > 0.0) - f64::from(x < 0.0);
    let (mean, rms) = (average(&|x| x), average(&|x| x * x).sqrt());
    let centroid = over_bins(&|f, m| f * m) / over_bins(&|_, m| m);
    vec![
        rms,
        x.windows(2).map(|x| (sign(x[1]) - sign(x[0])).abs()).sum::<f64>() / (count - 1.0),
        average(&|x| (x - mean).powi(4)) / rms.powi(4),
        average(&|x| f64::from(x > 0.0)) / average(&|x| f64::from(x < 0.0)).max(1.0 / count),
        x.iter().fold(0.0, |peak, x| x.abs().max(peak)) / rms,
        mean / rms,
        mean,
        average(&|x| (x - mean).powi(2)),
        x.iter().copied().fold(f64::MAX, f64::min),
        x.iter().copied().fold(f64::MIN, f64::max),
        centroid,
        (over_bins(&|f, m| (f - centroid).powi(2) * m) / over_bins(&|_, m| m)).sqrt(),
        (over_bins(&|_, m| (m * m).ln()) / bins).exp() / (over_bins(&|_, m| m * m) / bins),
        now.iter().zip(&before).map(|(a, b)| (a.sqrt() - b.sqrt()).powi(2)).sum::<f64>().sqrt(),
        (0..now.len()).rev().max_by(|&a, &b| now[a].total_cmp(&now[b])).unwrap() as f64,
    ]
}

#[test]
fn all_fifteen_follow_the_formulas_at_every_frame_length() {
    let short_hops = (4..=140).step_by(2).chain([2048, 4096]).map(|frame| (frame, 3));
    // Frames that hold a whole number of long hops share their sums.
    for (frame, hop) in short_hops.chain([(128, 128), (390, 130), (512, 128), (512, 200)]) {
        let mut x = noise::white(frame + 130 * hop, 1);
        x.iter_mut().skip(5000).for_each(|x| *x += 2.0);
        x.iter_mut().step_by(7).for_each(|x| *x = 0.0);
        let power = Stft::new(frame, hop, Window::Hann).unwrap().spectrogram(&x).unwrap();
        let power = |index: usize| power.row(index).to_vec();
        let rows = FrameFeatures::new(frame, hop, frame as f64).unwrap().extract(&x).unwrap();
        assert_eq!(rows.nrows(), 131);
        for (index, row) in rows.rows().into_iter().enumerate() {
            let wanted =
                by_formula(&x[hop * index..][..frame], &power(index), &power(index.max(1) - 1));
            assert_near(&row.to_vec(), &wanted);
        }
    }
}

#[test]
fn the_textbook_features_agree_with_librosa() {
    let rows = FrameFeatures::new(128, 64, 8000.0).unwrap().extract(&reference("signal")).unwrap();
    for name in ["rms", "spectral_centroid", "spectral_bandwidth", "spectral_flatness"] {
        let column = FrameFeatures::NAMES.iter().position(|&other| other == name).unwrap();
        assert_near(&rows.column(column).to_vec(), &reference(name));
    }
}

#[test]
fn silence_constants_and_extreme_levels_give_finite_features() {
    let features = FrameFeatures::new(2048, 512, 8000.0).unwrap();
    assert!(features.extract(&[0.0; 3000]).unwrap().iter().all(|&value| value == 0.0));
    for (gain, offset) in [(0.0, 0.7), (0.0, -1e12), (1e11, 0.0), (1e-30, 0.0), (1e-42, 0.0)] {
        let x: Vec<f32> = noise::white(3000, 1).iter().map(|x| gain * x + offset).collect();
        assert!(features.extract(&x).unwrap().iter().all(|value| value.is_finite()), "{gain}");
    }
}

#[test]
fn short_and_broken_signals_are_refused() {
    let features = FrameFeatures::new(64, 16, 8000.0).unwrap();
    let message = |x: &[f32]| features.extract(x).unwrap_err().to_string();
    assert_eq!(message(&[0.0; 10]), "found 10 samples, but need at least 64");
    let mut x = vec![0.0; 5000];
    x[4321] = f32::NAN;
    assert_eq!(message(&x), "sample 4321 is not a finite number");
}
