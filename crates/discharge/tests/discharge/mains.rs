use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use trafodiag_discharge::{MainsPattern, Repetition, Waveform, bursts};
use trafodiag_dsp::noise;

/// Times at these phases in degrees, each moved by up to `jitter` degrees, in a `share` of the cycles.
pub fn locked(hz: f64, seconds: f64, phases: &[f64], jitter: f64, share: f64) -> Vec<f64> {
    let (mut random, mut times) = (Random::seed_from_u64(1), Vec::new());
    for cycle in 0..(hz * seconds) as u32 {
        for phase in phases {
            let turn = (phase + random.gen_range(-jitter..=jitter)) / 360.0;
            times.extend(random.gen_bool(share).then_some((f64::from(cycle) + turn) / hz));
        }
    }
    times
}

/// White noise with a damped tone at each of the times.
pub fn ringing_at(times: &[f64], seconds: f64, rate_hz: f64, seed: u64) -> Waveform {
    let mut samples = noise::white((seconds * rate_hz) as usize, seed);
    for time in times {
        for (n, sample) in samples[(time * rate_hz) as usize..].iter_mut().take(300).enumerate() {
            *sample += 30.0 * (-(n as f32) / 30.0).exp() * (2.0 * n as f32).sin();
        }
    }
    Waveform::new(samples, rate_hz).unwrap()
}

#[test]
fn exact_trains_give_their_frequency_and_phase() {
    for (nominal_hz, hz) in [(50.0, 50.0), (50.0, 49.8), (60.0, 60.0), (60.0, 60.15)] {
        for (phases, repetition) in
            [(&[100.0][..], Repetition::EveryCycle), (&[100.0, 280.0], Repetition::EveryHalfCycle)]
        {
            for seconds in [0.15, 1.0, 9.0] {
                let times = locked(hz, seconds, phases, 0.0, 1.0);
                let pattern = MainsPattern::of(&times);
                assert_eq!((pattern.repetition, pattern.nominal_hz), (repetition, nominal_hz));
                assert!((pattern.hz - hz).abs() < 0.02 / seconds && pattern.agreement > 0.99);
                let last = pattern.phase_degrees(times[times.len() - 1]);
                assert!((last - phases[phases.len() - 1]).abs() < 8.0, "{last}: {pattern:?}");
            }
        }
    }
}

#[test]
fn scattered_sparse_and_long_trains_are_found() {
    for (seconds, jitter, share) in [(0.5, 30.0, 1.0), (8.0, 20.0, 0.03), (3600.0, 30.0, 0.3)] {
        let pattern = MainsPattern::of(&locked(49.93, seconds, &[45.0, 225.0], jitter, share));
        assert!(pattern.repeats() && pattern.nominal_hz == 50.0, "{pattern:?}");
    }
}

#[test]
fn machines_at_other_speeds_are_not_the_mains() {
    for hz in [24.2, 37.0, 48.5, 49.0, 55.0, 58.3, 97.0, 143.0] {
        let pattern = MainsPattern::of(&locked(hz, 2.0, &[10.0], 3.0, 1.0));
        assert_eq!(pattern.repetition, Repetition::Unrelated, "{hz} Hz: {pattern:?}");
    }
}

#[test]
fn random_knocks_with_echoes_pass_for_the_mains_about_once_in_a_hundred() {
    let mut random = Random::seed_from_u64(2);
    for (seconds, knocks, echoes) in [(0.2, 12, 1), (0.2, 12, 4), (1.0, 30, 5), (2.0, 300, 1)] {
        let mut passes = || {
            let starts: Vec<f64> = (0..knocks).map(|_| random.gen_range(0.0..seconds)).collect();
            let with_echoes = |start| (0..echoes).map(move |echo| start + 4e-4 * f64::from(echo));
            MainsPattern::of(&starts.into_iter().flat_map(with_echoes).collect::<Vec<_>>())
                .repeats()
        };
        let false_alarms = (0..400).filter(|_| passes()).count();
        assert!(false_alarms <= 9, "{false_alarms} of 400 in {seconds} s");
    }
}

#[test]
fn a_few_cycles_decide_nothing() {
    let few = locked(50.0, 0.09, &[45.0, 50.0, 225.0], 0.0, 1.0);
    for times in [&[][..], &[0.5], &[f64::NAN, f64::INFINITY], &[-1e300, 1e300], &few] {
        assert_eq!(MainsPattern::of(times).repetition, Repetition::Undecided);
    }
}

#[test]
fn the_bursts_of_a_record_keep_their_phase() {
    for (hz, rate_hz) in [(50.0, 96e3), (60.0, 96e3), (60.0, 1e6)] {
        let record = ringing_at(&locked(hz, 0.3, &[70.0, 250.0], 10.0, 0.9), 0.3, rate_hz, 3);
        let times: Vec<f64> = bursts(&record).unwrap().iter().map(|burst| burst.seconds).collect();
        let pattern = MainsPattern::of(&times);
        assert_eq!((pattern.repetition, pattern.nominal_hz), (Repetition::EveryHalfCycle, hz));
        let is_near = |&time: &f64| (pattern.phase_degrees(time) % 180.0 - 70.0).abs() < 25.0;
        assert!(times.iter().all(is_near), "{pattern:?}");
    }
}
