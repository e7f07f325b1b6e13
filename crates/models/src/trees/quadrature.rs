//! Gauss–Legendre quadrature.

/// The places and weights on 0..1 that integrate every polynomial of degree below `2 * count`.
pub(super) fn gauss_legendre(count: usize) -> Vec<(f64, f64)> {
    let n = count as f64;
    let legendre_and_slope = |x: f64| {
        let (mut previous, mut value) = (1.0, x);
        for degree in (2..=count).map(|degree| degree as f64) {
            (previous, value) =
                (value, ((2.0 * degree - 1.0) * x * value - (degree - 1.0) * previous) / degree);
        }
        (value, n * (x * value - previous) / (x * x - 1.0))
    };
    (0..count)
        .map(|root| {
            let mut x = (std::f64::consts::PI * (root as f64 + 0.75) / (n + 0.5)).cos();
            for _ in 0..6 {
                let (value, slope) = legendre_and_slope(x);
                x -= value / slope;
            }
            ((1.0 + x) / 2.0, 1.0 / ((1.0 - x * x) * legendre_and_slope(x).1.powi(2)))
        })
        .collect()
}
