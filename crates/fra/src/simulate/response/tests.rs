//! The banded solver against the circuit's equations written out in full.

use super::*;
use crate::condition::Condition;
use crate::simulate::{design, draw::Draw, fault};

fn solve_dense(mut matrix: Vec<Vec<Complex64>>, unknown: usize) -> Complex64 {
    let size = matrix.len();
    for k in 0..size {
        let pivot = (k..size).max_by(|&a, &b| matrix[a][k].norm().total_cmp(&matrix[b][k].norm()));
        matrix.swap(k, pivot.unwrap());
        let row = matrix[k].clone();
        for (_, other) in matrix.iter_mut().enumerate().filter(|(i, _)| *i != k) {
            let factor = other[k] / row[k];
            other.iter_mut().zip(&row).for_each(|(value, by)| *value -= factor * by);
        }
    }
    matrix[unknown][size] / matrix[unknown][unknown]
}

/// Kirchhoff's laws in the node voltages and section currents, for a plain core.
fn obvious(ladder: &Ladder, hz: f64) -> Complex64 {
    let (n, s, j) = (ladder.sections.len(), Complex64::new(0.0, TAU * hz), Complex64::I);
    let inductor = s + TAU * (ladder.copper_hz + hz / ladder.quality);
    let capacitor = s + TAU * hz * ladder.dielectric_loss_tangent;
    let Core { henry, eddy_hz, loss_tangent, .. } = ladder.core;
    let core = s * henry / ((1.0 + j * hz / eddy_hz).sqrt() * (1.0 + j * loss_tangent));
    let mut matrix = vec![vec![Complex64::ZERO; 2 * n + 2]; 2 * n + 1];
    for (k, section) in ladder.sections.iter().enumerate() {
        let (mut across, current) = (capacitor * section.series_farad, n + 1 + k);
        if let Some(short) = ladder.short.filter(|short| short.section == k) {
            across += 1.0 / (short.ohm + inductor * short.henry);
        }
        for (node, other, sign) in [(k, k + 1, 1.0), (k + 1, k, -1.0)] {
            matrix[node][node] += across + capacitor * section.ground_farad / 2.0;
            matrix[node][other] -= across;
            matrix[node][current] += sign;
            matrix[current][node] -= sign;
        }
        for (i, other) in ladder.sections.iter().enumerate() {
            let between = &ladder.sections[i.min(k)..i.max(k)];
            let coupling: f64 = between.iter().map(|section| section.coupling).product();
            let mutual = coupling * (section.henry * other.henry).sqrt();
            matrix[current][n + 1 + i] = inductor * mutual + core / (n * n) as f64;
        }
    }
    matrix[n + 1 + ladder.joint][n + 1 + ladder.joint] += ladder.joint_ohm;
    let [source, load] = [ladder.source_ohm, 50.0].map(|ohm| 1.0 / (ohm + s * ladder.lead_henry));
    matrix[0][0] += source + capacitor * ladder.bushing_farad;
    matrix[n][n] += load + capacitor * ladder.bushing_farad;
    matrix[0][2 * n + 1] = source;
    solve_dense(matrix, n) * load * (50.0 + ladder.source_ohm)
}

#[test]
fn the_response_obeys_kirchhoffs_laws_with_every_fault() {
    for (seed, condition) in (0..24).zip(Condition::ALL.into_iter().cycle()) {
        let mut draw = Draw::new(seed);
        let mut ladder = design::winding(&mut draw);
        ladder.core = Core {
            other_winding: None,
            far_limb: None,
            shorted_winding_henry: None,
            ..ladder.core
        };
        fault::apply(condition, &mut ladder, 1e4, &mut draw);
        let grid = trafodiag_features::logarithmic_edges(10.0, 2e6, 1 + 2 * seed as usize);
        let response = ladder.response(&grid);
        assert_eq!(response.len(), grid.len());
        for (&hz, found) in grid.iter().zip(response) {
            let expected = obvious(&ladder, hz);
            let error = (found - expected).norm();
            assert!(error < 1e-6 * expected.norm() + 1e-12, "{condition:?} at {hz} Hz: {error}");
        }
    }
}
