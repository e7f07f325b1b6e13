use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use trafodiag_features::fra::{Dlt911, Dlt911Grade, Index, Indices, interpolate};

use crate::grid;

fn obvious(index: Index, x: &[f64], y: &[f64]) -> f64 {
    let n = x.len() as f64;
    let sum =
        |term: &dyn Fn(f64, f64) -> f64| x.iter().zip(y).map(|(&x, &y)| term(x, y)).sum::<f64>();
    let (mx, my) = (sum(&|x, _| x) / n, sum(&|_, y| y) / n);
    let (vx, vy) = (sum(&|x, _| (x - mx).powi(2)) / n, sum(&|_, y| (y - my).powi(2)) / n);
    let c = sum(&|x, y| (x - mx) * (y - my)) / n;
    match index {
        Index::Ccf => c / (vx * vy).sqrt(),
        Index::Lcc => 2.0 * c / (vx + vy + (my - mx).powi(2)),
        Index::Sd => (sum(&|x, y| (y - x).powi(2)) / (n - 1.0)).sqrt(),
        Index::Csd => (sum(&|x, y| (y - my - x + mx).powi(2)) / (n - 1.0)).sqrt(),
        Index::Se => my - mx,
        Index::Sda => sum(&|x, y| (y - x).abs()) / sum(&|x, _| x.abs()),
        Index::Asle => sum(&|x, y| (y - x).abs()) / n,
        Index::R => -(1.0 - c / (vx * vy).sqrt()).max(1e-10).log10(),
    }
}

#[test]
fn every_index_equals_its_formula_at_every_small_length() {
    let mut rng = StdRng::seed_from_u64(1);
    for length in 2..70 {
        let x: Vec<f64> = (0..length).map(|_| rng.gen_range(-90.0..0.0)).collect();
        let y: Vec<f64> = x.iter().map(|x| x + rng.gen_range(-20.0..30.0)).collect();
        let indices = Indices::between(&x, &y).unwrap();
        for index in Index::ALL {
            let error = indices.get(index) - obvious(index, &x, &y);
            assert!(error.abs() < 1e-9, "{index:?} at length {length} is off by {error}");
        }
    }
}

#[test]
fn equal_and_flat_traces_give_finite_indices() {
    for trace in [[-3.0, -7.0, -5.0], [-70.1; 3], [0.0; 3]] {
        let indices = Indices::between(&trace, &trace).unwrap();
        for index in Index::ALL {
            assert!((indices.get(index) - index.of_equal_traces()).abs() < 1e-12, "{index:?}");
        }
    }
    let one_flat = Indices::between(&[0.0; 3], &[-1.0, -2.0, -4.0]).unwrap();
    assert!(Index::ALL.iter().all(|&index| one_flat.get(index).is_finite()));
    assert_eq!(one_flat.get(Index::Ccf), 0.0);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let message = |x: &[f64], y: &[f64]| Indices::between(x, y).unwrap_err().to_string();
    assert!(message(&[1.0, 2.0], &[1.0]).contains("2 and 1 points"));
    assert!(message(&[], &[]).contains("at least 2"));
    assert!(message(&[1.0, 2.0, 3.0], &[1.0, f64::NAN, 3.0]).contains("NaN at position 1"));
    let falling = interpolate(&[1.0, 3.0, 2.0], &[0.0; 3], &[1.5]).unwrap_err().to_string();
    assert!(falling.contains("2 after 3 at position 2"), "{falling}");
}

#[test]
fn interpolation_is_straight_inside_and_level_outside() {
    let values = interpolate(&[1.0, 2.0, 4.0], &[10.0, 20.0, 0.0], &[0.0, 1.0, 1.5, 3.0, 4.0, 9.0]);
    assert_eq!(values.unwrap(), [10.0, 10.0, 15.0, 10.0, 0.0, 0.0]);
}

#[test]
fn grades_follow_the_table_of_the_standard() {
    let grade = |low, middle, high| Dlt911 { low: Some(low), middle: Some(middle), high }.grade();
    assert_eq!(grade(2.0, 1.0, Some(0.6)), Dlt911Grade::Normal);
    assert_eq!(grade(2.0, 1.0, None), Dlt911Grade::Incomplete);
    assert_eq!(grade(2.0, 1.0, Some(0.59)), Dlt911Grade::HighFrequencyDeviation);
    assert_eq!(grade(1.99, 1.0, None), Dlt911Grade::Slight);
    assert_eq!(grade(3.0, 0.6, Some(1.0)), Dlt911Grade::Slight);
    assert_eq!(grade(0.6, 2.0, Some(1.0)), Dlt911Grade::Obvious);
    assert_eq!(grade(3.0, 0.59, Some(1.0)), Dlt911Grade::Obvious);
    assert_eq!(grade(0.59, 2.0, Some(1.0)), Dlt911Grade::Severe);
    assert!(
        Dlt911Grade::HighFrequencyDeviation.is_abnormal() && !Dlt911Grade::Incomplete.is_abnormal()
    );
}

#[test]
fn factors_are_taken_on_a_linear_grid_and_only_where_measured() {
    // Over whole periods, two sines a phase φ apart correlate as cos φ.
    let hz = grid(20.0, 650e3);
    let wave = |phase: f64| -> Vec<f64> {
        hz.iter().map(|f| (std::f64::consts::TAU * f / 100e3 + phase).sin()).collect()
    };
    let factors = Dlt911::between(&hz, &wave(0.0), &wave(0.3)).unwrap();
    let expected = -(1.0 - 0.3_f64.cos()).log10();
    assert!((factors.low.unwrap() - expected).abs() < 0.01, "{factors:?}");
    assert!((factors.middle.unwrap() - expected).abs() < 0.01, "{factors:?}");
    assert_eq!(factors.high, None);
}
