use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trafodiag_dsp::{Resampler, mean_square, noise};

use crate::{assert_close, tone};

const RATES: [(f64, f64); 6] = [
    (44_100.0, 16_000.0),
    (16_000.0, 44_100.0),
    (96_000.0, 48_000.0),
    (781_250.0, 1e6),
    (1e6, 96_123.456),
    (8000.0, 8000.001),
];

#[test]
fn a_tone_in_the_passband_becomes_the_same_tone_at_the_new_rate() {
    for (from, to) in RATES {
        for share in [0.1, Resampler::PASSBAND] {
            let hz = share * from.min(to) / 2.0;
            let found =
                Resampler::new(from, to).unwrap().resample(&tone(hz, from, 20_000)).unwrap();
            assert_eq!(found.len(), (20_000.0 * to / from).ceil() as usize);
            let inner = 200..found.len() - 200;
            assert_close(&found[inner.clone()], &tone(hz, to, found.len())[inner], 2e-4);
        }
    }
}

#[test]
fn what_would_alias_is_80_db_down() {
    for hz in [8800.0, 12_000.0, 21_000.0] {
        let resampler = Resampler::new(44_100.0, 16_000.0).unwrap();
        let found = resampler.resample(&tone(hz, 44_100.0, 9000)).unwrap();
        assert!(mean_square(&found[100..3000]) < 0.5e-8, "{hz} Hz");
    }
}

#[test]
fn an_offset_stays_flat_to_both_ends_at_every_length() {
    for (from, to) in RATES {
        let resampler = Resampler::new(from, to).unwrap();
        for len in 0..80 {
            let found = resampler.resample(&vec![3.0; len]).unwrap();
            assert_close(&found, &vec![3.0; (len as f64 * to / from).ceil() as usize], 1e-5);
        }
    }
}

#[test]
fn equal_rates_change_nothing_and_absurd_ones_are_refused() {
    let x = noise::white(100, 1);
    assert_eq!(Resampler::new(5.0, 5.0).unwrap().resample(&x).unwrap(), x);
    assert!(Resampler::new(1.0, 1e9).is_err() && Resampler::new(0.0, 1.0).is_err());
    assert!(Resampler::new(1.0, 1e5).unwrap().resample(&[0.0; 20_000]).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_stream_gives_the_same_samples_however_it_is_cut(rates in 0..RATES.len(), piece in 1usize..900) {
        let resampler = Resampler::new(RATES[rates].0, RATES[rates].1).unwrap();
        let (x, mut stream, mut output) = (noise::white(3000, 1), resampler.stream(), Vec::new());
        for piece in x.chunks(piece) {
            stream.push(&[], &mut output).unwrap();
            stream.push(piece, &mut output).unwrap();
        }
        stream.finish(&mut output);
        prop_assert_eq!(output, resampler.resample(&x).unwrap());
    }
}
