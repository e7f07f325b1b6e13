//! Powers as levels.

use multiversion::multiversion;

/// Replaces each power by its level in dB, 10 log₁₀, several times faster than a call for each.
/// A power that is 0, negative or NaN counts as the smallest normal number.
///
/// ```
/// let mut levels = [1.0, 1000.0];
/// trafodiag_features::acoustic::to_decibels(&mut levels);
/// assert!(levels[0] == 0.0 && (levels[1] - 30.0).abs() < 1e-12);
/// ```
#[multiversion(targets = "simd")]
pub fn to_decibels(powers: &mut [f64]) {
    use std::f64::consts::{FRAC_1_SQRT_2, LOG10_2, LOG10_E};
    const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    for power in powers {
        // With power = m 2^e and m from √½ to √2, ln m = 2 artanh((m − 1) / (m + 1)).
        let bits = if *power > f64::MIN_POSITIVE { *power } else { f64::MIN_POSITIVE }.to_bits();
        let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i64 >> MANTISSA_BITS;
        let mantissa = f64::from_bits(bits.wrapping_sub((exponent << MANTISSA_BITS) as u64));
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        let mut series = 1.0 / 17.0;
        for odd in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
            series = 1.0 / odd + s * s * series;
        }
        *power = f64::from(exponent as i32) * (10.0 * LOG10_2) + s * series * (20.0 * LOG10_E);
    }
}
