use trafodiag_features::fra::{Band, Bands, Extremum, Index, resonance_shifts, resonances};

use crate::{grid, through};

const OPEN_CIRCUIT: [(f64, f64); 9] = [
    (10.0, -20.0),
    (800.0, -75.0),
    (9e3, -35.0),
    (30e3, -55.0),
    (80e3, -30.0),
    (200e3, -50.0),
    (400e3, -25.0),
    (700e3, -45.0),
    (2e6, -20.0),
];

#[test]
fn edges_are_the_first_dip_the_next_peak_and_a_later_dip() {
    let hz = grid(10.0, 2e6);
    let bands = Bands::find(&hz, &through(&OPEN_CIRCUIT, &hz)).unwrap();
    assert!(bands.is_adaptive());
    for (found, expected) in bands.edges_hz().into_iter().zip([800.0, 9e3, 200e3]) {
        assert!((found / expected - 1.0).abs() < 0.012, "{found} is not {expected}");
    }
    let covered: Vec<usize> = Band::ALL.iter().flat_map(|&band| bands.points(band, &hz)).collect();
    assert_eq!(covered, (0..hz.len()).collect::<Vec<_>>());
}

#[test]
fn other_shapes_get_the_fixed_bands() {
    let hz = grid(10.0, 2e6);
    let short_circuit_test = [(10.0, 0.0), (1e3, -1.0), (300e3, -25.0), (1e6, -10.0), (2e6, -30.0)];
    let capacitive = [(10.0, -100.0), (50e3, -30.0), (90e3, -50.0), (2e6, -10.0)];
    for corners in [&short_circuit_test[..], &capacitive, &[(10.0, -5.0)]] {
        assert_eq!(Bands::find(&hz, &through(corners, &hz)).unwrap(), Bands::FIXED);
    }
}

#[test]
fn a_band_outside_the_sweep_is_not_measured() {
    let hz = grid(5e3, 300e3);
    let reference = through(&OPEN_CIRCUIT, &hz);
    let raised = |(db, f): (&f64, &f64)| if *f < 20e3 { db + 2.0 } else { *db };
    let trace: Vec<f64> = reference.iter().zip(&hz).map(raised).collect();
    let indices = Bands::FIXED.indices(&hz, &reference, &trace).unwrap();
    let offsets = indices.map(|band| band.map(|band| (band.get(Index::Se) * 1e6).round() / 1e6));
    assert_eq!(offsets, [None, Some(2.0), Some(0.0), None]);
}

#[test]
fn ripples_and_ends_are_no_resonances() {
    let db = [0.0, -1.0, 0.5, -9.0, -8.0, -10.0, -2.0, -3.0, -1.0, -6.0, -20.0];
    let found: Vec<_> = resonances(&db, 3.0).map(|turn| (turn.kind, turn.point)).collect();
    assert_eq!(found, [(Extremum::Dip, 5), (Extremum::Peak, 8)]);
    assert_eq!(resonances(&[], 3.0).count() + resonances(&[1.0; 9], 3.0).count(), 0);
}

#[test]
fn only_the_resonance_that_moved_has_a_shift() {
    let hz = grid(10.0, 2e6);
    let mut moved = OPEN_CIRCUIT;
    moved[4] = (88e3, -27.0);
    let (reference, trace) = (through(&OPEN_CIRCUIT, &hz), through(&moved, &hz));
    let shifts = resonance_shifts(&hz, &reference, &trace, 3.0).unwrap();
    assert_eq!(shifts.len(), 7);
    let large: Vec<_> = shifts.iter().filter(|shift| shift.percent().abs() > 2.0).collect();
    assert_eq!(large.len(), 1);
    assert_eq!(large[0].kind, Extremum::Peak);
    assert!((large[0].percent() - 10.0).abs() < 1.3 && (large[0].change_db - 3.0).abs() < 0.3);
}
