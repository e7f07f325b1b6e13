use trafodiag_dsp::{Fir, mean_square, noise};

use crate::{assert_close, on_threads, reference, tone};

fn plain_convolution(x: &[f32], taps: &[f32]) -> Vec<f64> {
    let mut sums = vec![0.0; x.len() + taps.len() - 1];
    for (start, &x) in x.iter().enumerate() {
        for (sum, &tap) in sums[start..].iter_mut().zip(taps) {
            *sum += f64::from(x) * f64::from(tap);
        }
    }
    sums
}

fn gain_db(fir: &Fir, hz: f64, rate_hz: f64) -> f64 {
    let filtered = fir.filter(&tone(hz, rate_hz, 8000)).unwrap();
    10.0 * (2.0 * mean_square(&filtered[2000..6000])).log10()
}

#[test]
fn both_methods_equal_the_plain_sum_at_every_length() {
    for count in [1, 2, 7, 40, 41, 130, 257] {
        let fir = Fir::new(noise::white(count, 1)).unwrap();
        for len in (1..150).chain([471, 472, 473, 944, 3584, 4096, 140_001]) {
            let x = noise::white(len, 2);
            let plain = plain_convolution(&x, fir.taps());
            assert_close(&fir.convolve(&x).unwrap(), &plain, 1e-4);
            assert_close(&fir.filter(&x).unwrap(), &plain[(count - 1) / 2..][..len], 1e-4);
        }
    }
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let (fir, x) = (Fir::new(noise::white(257, 1)).unwrap(), noise::white(300_000, 2));
    assert_eq!(on_threads(1, || fir.filter(&x)), on_threads(3, || fir.filter(&x)));
}

#[test]
fn alignment_and_design_agree_with_scipy() {
    let x = reference("signal");
    let same = Fir::new(x[..6].to_vec()).unwrap().filter(&x).unwrap();
    assert_close(&same, &reference("same_even_taps"), 1e-5);
    let gain = |hz: f64| if hz < 0.5 { 1.0 + 4.0 * hz } else { 5.5 - 5.0 * hz };
    assert_close(Fir::from_response(31, 2.0, gain).unwrap().taps(), &reference("firwin2"), 1e-5);
}

#[test]
fn compensation_flattens_a_sensor_but_not_where_it_is_deaf() {
    let response = [(20e3, 60.0), (150e3, 70.0), (300e3, 58.0), (350e3, 10.0), (900e3, 99.0)];
    let fir = Fir::compensating(&response[..4], 20.0, 257, 1e6).unwrap();
    let gains = [5e3, 85e3, 150e3, 225e3, 450e3].map(|hz| gain_db(&fir, hz, 1e6));
    assert_close(&gains, &[10.0, 5.0, 0.0, 6.0, 20.0], 0.3);
    // A resonance above half the sample rate is not in the record, so it sets no level.
    assert_eq!(
        Fir::compensating(&response, 20.0, 257, 1e6).map(|fir| gain_db(&fir, 150e3, 1e6).round()),
        Ok(0.0)
    );
}

#[test]
fn bad_taps_and_tables_are_refused() {
    assert!(Fir::new(vec![]).is_err() && Fir::new(vec![f32::NAN]).is_err());
    assert!(Fir::from_response(32, 1.0, |_| 1.0).is_err());
    for table in [&[(1.0, 0.0)][..], &[(2.0, 0.0), (1.0, 0.0)], &[(1.0, f64::NAN), (2.0, 0.0)]] {
        assert!(Fir::compensating(table, 20.0, 31, 10.0).is_err());
    }
}

#[test]
fn a_saved_filter_is_checked_when_loaded() {
    let fir = Fir::new(vec![0.25, 0.5]).unwrap();
    assert_eq!(serde_json::from_str::<Fir>(&serde_json::to_string(&fir).unwrap()).unwrap(), fir);
    assert!(serde_json::from_str::<Fir>("[]").is_err());
}
