use ndarray::Array2;
use trafodiag_dsp::augment::Augmentation::{
    Parallel, RecordedNoise, Sequence, Shift, Sometimes, Stretch, WhiteNoise,
};
use trafodiag_dsp::augment::{SpecAugment, TimeStretch, add_noise, shift, time_stretch};
use trafodiag_dsp::{Moments, Stft, Waveform, Window, mean_square, noise};

use crate::{assert_close, reference, tone};

fn clip() -> Waveform {
    Waveform::new(tone(1000.0, 16_000.0, 16_000), 16_000.0).unwrap()
}

fn added(clean: &[f32], noisy: &[f32]) -> Vec<f32> {
    noisy.iter().zip(clean).map(|(noisy, clean)| noisy - clean).collect()
}

fn snr_db(clean: &[f32], noisy: &[f32]) -> f64 {
    10.0 * (Moments::of(clean).variance / mean_square(&added(clean, noisy))).log10()
}

fn pitch_hz(samples: &[f32]) -> f64 {
    let stft = Stft::new(1600, 1600, Window::Hann).unwrap();
    let power = stft.spectrogram(samples).unwrap();
    10.0 * (0..801).max_by(|&a, &b| power[[2, a]].total_cmp(&power[[2, b]])).unwrap() as f64
}

#[test]
fn stretching_agrees_with_librosa() {
    for speed in [1.2, 0.8] {
        let found = TimeStretch::new(32).unwrap().stretch(&reference("signal"), speed).unwrap();
        assert_close(&found, &reference(&format!("stretch_{speed}")), 1e-4);
    }
}

#[test]
fn stretching_changes_the_length_and_not_the_pitch() {
    for (speed, len) in [(0.8, 20_000), (1.5, 10_667)] {
        let found = time_stretch(clip().samples(), speed).unwrap();
        assert_eq!((found.len(), pitch_hz(&found)), (len, 1000.0));
    }
    assert_eq!(time_stretch(&[0.0; 3000], 1.5).unwrap(), [0.0; 2000]);
    assert!(time_stretch(&[0.0; 10], 0.0).is_err());
}

#[test]
fn stretching_at_speed_one_changes_nothing_at_any_size() {
    for frame in (4..100).step_by(4) {
        for len in [1, 5, 333] {
            let x = noise::white(len, 1);
            assert_close(&TimeStretch::new(frame).unwrap().stretch(&x, 1.0).unwrap(), &x, 1e-4);
        }
    }
}

#[test]
fn a_shift_goes_round() {
    let mut x = [1.0, 2.0, 3.0, 4.0];
    shift(&mut x, 1);
    assert_eq!(x, [4.0, 1.0, 2.0, 3.0]);
    shift(&mut x, -6);
    assert_eq!(x, [2.0, 3.0, 4.0, 1.0]);
}

#[test]
fn noise_is_added_at_exactly_the_snr() {
    let clean = clip().into_samples();
    for (len, wanted) in [(700, 1.0), (50_000, 40.0)] {
        let mut noisy = clean.clone();
        add_noise(&mut noisy, &noise::white(len, 1), wanted).unwrap();
        assert_close(&[snr_db(&clean, &noisy)], &[wanted], 1e-3);
    }
}

#[test]
fn noise_cut_from_a_silent_stretch_adds_nothing() {
    for level in [0.0, 0.25] {
        let recordings = [Waveform::new(vec![level; 20_000], 16_000.0).unwrap()].into();
        assert_eq!(
            RecordedNoise { recordings, snr_db: 6.0..=6.0 }.apply(&clip(), 1).unwrap(),
            [clip()]
        );
    }
}

#[test]
fn recorded_noise_keeps_its_pitch_at_another_rate() {
    let recordings = [Waveform::new(tone(3000.0, 44_100.0, 90_000), 44_100.0).unwrap()].into();
    let noisy = RecordedNoise { recordings, snr_db: 6.0..=6.0 }.apply(&clip(), 1).unwrap();
    assert_eq!(pitch_hz(&added(clip().samples(), noisy[0].samples())), 3000.0);
    assert_close(&[snr_db(clip().samples(), noisy[0].samples())], &[6.0], 1e-3);
}

#[test]
fn compositions_multiply_and_follow_the_seed() {
    let either = Parallel(vec![Stretch { speed: 2.0..=2.0 }, Shift { share: 0.0..=1.0 }]);
    let plan = Sequence(vec![either.clone(), WhiteNoise { snr_db: 7.0..=20.0 }, either]);
    let clips = plan.apply(&clip(), 5).unwrap();
    let lens: Vec<usize> = clips.iter().map(|clip| clip.samples().len()).collect();
    assert_eq!(lens, [4000, 8000, 8000, 16_000]);
    assert_eq!(clips, plan.apply(&clip(), 5).unwrap());
    assert_ne!(clips, plan.apply(&clip(), 6).unwrap());
}

#[test]
fn a_change_can_reach_only_some_clips() {
    let plan = Sometimes { probability: 0.2, change: Box::new(WhiteNoise { snr_db: 7.0..=20.0 }) };
    let clip = Waveform::new(vec![1.0, -1.0, 0.5], 10.0).unwrap();
    let changed = (0..1000).filter(|&seed| plan.apply(&clip, seed).unwrap()[0] != clip).count();
    assert!((160..240).contains(&changed), "{changed}");
    assert!(WhiteNoise { snr_db: 20.0..=7.0 }.apply(&clip, 0).is_err());
    assert!(RecordedNoise { recordings: [].into(), snr_db: 1.0..=2.0 }.apply(&clip, 0).is_err());
}

#[test]
fn masks_are_whole_stripes_within_their_limits() {
    let masks = SpecAugment { frequency_masks: 1, max_bins: 5, time_masks: 1, max_frames: 3 };
    let mut widest = (0, 0);
    for seed in 0..100 {
        let mut picture = Array2::ones((20, 30));
        masks.apply(picture.view_mut(), seed);
        let frames = picture.rows().into_iter().filter(|row| row.sum() == 0.0).count();
        let bins = picture.columns().into_iter().filter(|column| column.sum() == 0.0).count();
        assert_eq!(picture.sum() as usize, (20 - frames) * (30 - bins));
        widest = (widest.0.max(frames), widest.1.max(bins));
    }
    assert_eq!(widest, (3, 5));
}

#[test]
fn the_slowest_and_fastest_stretches_have_their_lengths() {
    for (len, speed) in [(1, 0.05), (512, 0.05), (3000, 0.11), (1, 20.0), (30_000, 20.0)] {
        let stretched = trafodiag_dsp::augment::time_stretch(&noise::white(len, 1), speed).unwrap();
        assert_eq!(stretched.len(), ((len as f64 / speed).round() as usize).max(1));
    }
}
