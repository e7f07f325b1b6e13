//! Frequencies and levels as people write them.

/// Three significant digits and a prefix, such as `18.9 kHz`.
pub(crate) fn hertz(hz: f64) -> String {
    let prefixes = [(1e9, "GHz"), (1e6, "MHz"), (1e3, "kHz")];
    let (scale, unit) =
        prefixes.into_iter().find(|(scale, _)| hz >= 0.9995 * scale).unwrap_or((1.0, "Hz"));
    let value = hz / scale;
    let digits = 10_f64.powi(2 - value.log10().floor() as i32);
    format!("{} {unit}", (value * digits).round() / digits)
}

pub(crate) fn hertz_range((low_hz, high_hz): (f64, f64)) -> String {
    format!("{} to {}", hertz(low_hz), hertz(high_hz))
}

pub(crate) fn rounded_db(db: f64) -> String {
    format!("{} dB", db.round() + 0.0)
}
