//! The response that a two-port would give across 50 Ω, from its parameters across other resistances.

use num_complex::Complex64;

use crate::sweep::USUAL_OHM;

/// S11, S21, S12 and S22 at one frequency.
pub(super) type Scattering = [Complex64; 4];

/// S21 across 50 Ω at each point, if all four parameters were measured across `ports_ohm`.
///
/// An analyser that measures only S21 fills the rest with a constant. A winding passes the same
/// in both directions, so S12 shows whether they are real.
pub(super) fn across_usual_ohm(
    points: &[Scattering],
    ports_ohm: [f64; 2],
) -> Option<Vec<Complex64>> {
    let is_reciprocal = |[_, s21, s12, _]: &&Scattering| (s12 - s21).norm() < 0.2 * s21.norm();
    let varies = |at: usize| points.iter().any(|point| point[at] != points[0][at]);
    if 2 * points.iter().filter(is_reciprocal).count() <= points.len() || !varies(0) || !varies(3) {
        return None;
    }
    let [g1, g2] = ports_ohm.map(|ohm| (USUAL_OHM - ohm) / (USUAL_OHM + ohm));
    let scale = ((1.0 - g1 * g1) * (1.0 - g2 * g2)).sqrt();
    let renormalised = |[s11, s21, s12, s22]: &Scattering| {
        s21 * scale / ((1.0 - g1 * s11) * (1.0 - g2 * s22) - g1 * g2 * s12 * s21)
    };
    Some(points.iter().map(renormalised).collect())
}
