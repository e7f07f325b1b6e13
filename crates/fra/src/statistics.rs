//! Summaries of a stretch of a curve. An empty stretch gives zero.

pub(crate) use trafodiag_models::mean;

pub(crate) fn mean_product(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum::<f64>() / first.len().max(1) as f64
}

pub(crate) fn rms(values: &[f64]) -> f64 {
    mean_product(values, values).sqrt()
}

pub(crate) fn deviation(values: &[f64]) -> f64 {
    (mean_product(values, values) - mean(values).powi(2)).max(0.0).sqrt()
}

pub(crate) fn highest(values: &[f64]) -> f64 {
    values.iter().copied().reduce(f64::max).unwrap_or(0.0)
}

pub(crate) fn lowest(values: &[f64]) -> f64 {
    values.iter().copied().reduce(f64::min).unwrap_or(0.0)
}

/// The largest size, whatever the sign.
pub(crate) fn largest(values: &[f64]) -> f64 {
    highest(values).max(-lowest(values))
}

pub(crate) fn difference(from: &[f64], less: &[f64]) -> Vec<f64> {
    from.iter().zip(less).map(|(a, b)| a - b).collect()
}
