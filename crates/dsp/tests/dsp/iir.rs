use std::f64::consts::PI;

use trafodiag_dsp::{Iir, Pass, noise};

use crate::{assert_close, reference, tone};

const RATE_HZ: f64 = 8000.0;

#[test]
fn butterworth_filters_agree_with_scipy_forwards_and_both_ways() {
    let x = &reference("signal")[..45];
    for (kind, pass) in [
        ("low", Pass::Below(900.0)),
        ("high", Pass::Above(60.0)),
        ("bandpass", Pass::Between(30.0, 3500.0)),
        ("bandstop", Pass::Outside(700.0, 1100.0)),
    ] {
        for order in [1, 2, 5] {
            let iir = Iir::butterworth(order, pass, RATE_HZ).unwrap();
            let both = [iir.filter(x).unwrap(), iir.filter_zero_phase(x).unwrap()].concat();
            assert_close(&both, &reference(&format!("butter_{kind}_{order}")), 3e-6);
        }
    }
}

#[test]
fn the_gain_is_butterworths_at_every_order() {
    let warp = |hz: f64| (PI * hz / RATE_HZ).tan();
    let (low, high) = (warp(20.0), warp(3000.0));
    for order in 1..=32 {
        for hz in [1.0, 19.0, 20.0, 250.0, 3000.0, 3100.0, 3990.0] {
            let off_centre = (warp(hz).powi(2) - low * high) / (warp(hz) * (high - low));
            for (pass, beyond) in [
                (Pass::Below(20.0), warp(hz) / low),
                (Pass::Above(3000.0), high / warp(hz)),
                (Pass::Between(20.0, 3000.0), off_centre),
                (Pass::Outside(20.0, 3000.0), off_centre.recip()),
            ] {
                let gain =
                    Iir::butterworth(order, pass, RATE_HZ).unwrap().gain(hz, RATE_HZ).unwrap();
                let wanted = (1.0 + beyond.powi(2 * order as i32)).powf(-0.5);
                assert!((gain - wanted).abs() < 1e-8, "{order}, {pass:?} at {hz}: {gain}");
            }
        }
    }
}

#[test]
fn steps_of_several_samples_equal_the_plain_recursion() {
    let x = noise::white(20_011, 1);
    for (order, pass) in
        [(3, Pass::Above(0.5)), (8, Pass::Between(49.0, 51.0)), (32, Pass::Outside(5.0, 3990.0))]
    {
        let iir = Iir::butterworth(order, pass, RATE_HZ).unwrap();
        let mut plain: Vec<f64> = x.iter().map(|&x| x.into()).collect();
        for &[b0, b1, b2, _, a1, a2] in iir.sections() {
            let [mut x1, mut x2, mut y1, mut y2] = [0.0; 4];
            for value in &mut plain {
                let y = b0 * *value + b1 * x1 + b2 * x2 - a1 * y1 - a2 * y2;
                (x1, x2, y1, y2, *value) = (*value, x1, y, y1, y);
            }
        }
        assert_close(&iir.filter(&x).unwrap(), &plain, 1e-5);
    }
}

#[test]
fn zero_phase_equals_two_passes_at_every_length() {
    let iir = Iir::butterworth(5, Pass::Between(300.0, 900.0), RATE_HZ).unwrap();
    // A long run of the first value settles the filter, and the result is reversed.
    let pass = |x: Vec<f32>| -> Vec<f32> {
        let filtered = iir.filter(&[vec![x[0]; 1000], x].concat()).unwrap();
        filtered[1000..].iter().rev().copied().collect()
    };
    for len in (34..70).chain(2000..2070).chain([4096, 9001]) {
        let x = noise::white(len, 1);
        let head = (1..=33).rev().map(|at| 2.0 * x[0] - x[at]);
        let tail = (1..=33).map(|at| 2.0 * x[len - 1] - x[len - 1 - at]);
        let both = pass(pass(head.chain(x.clone()).chain(tail).collect()));
        assert_close(&iir.filter_zero_phase(&x).unwrap(), &both[33..][..len], 1e-5);
    }
}

#[test]
fn zero_phase_halves_a_tone_at_the_edge_and_does_not_delay_it() {
    let x = tone(500.0, RATE_HZ, 3000);
    let y =
        Iir::butterworth(6, Pass::Below(500.0), RATE_HZ).unwrap().filter_zero_phase(&x).unwrap();
    let halved: Vec<f32> = x.iter().map(|x| x / 2.0).collect();
    assert_close(&y[500..2500], &halved[500..2500], 1e-5);
}

#[test]
fn bad_bands_and_unstable_sections_are_refused_also_when_loaded() {
    for pass in [Pass::Below(4000.0), Pass::Above(0.0), Pass::Between(900.0, 800.0)] {
        let message = Iir::butterworth(2, pass, RATE_HZ).unwrap_err().to_string();
        assert!(message.contains("below 4000 Hz"), "{message}");
    }
    let iir = Iir::butterworth(3, Pass::Below(100.0), RATE_HZ).unwrap();
    assert!(
        iir.filter_zero_phase(&[0.0; 12]).is_err() && iir.filter_zero_phase(&[0.0; 13]).is_ok()
    );
    let loaded: Iir = serde_json::from_str(&serde_json::to_string(&iir).unwrap()).unwrap();
    assert_close(loaded.sections().as_flattened(), iir.sections().as_flattened(), 1e-15);
    assert!(serde_json::from_str::<Iir>("[[1, 0, 0, 1, -1.01, 0]]").is_err());
}
