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

/// The mean of each value and of up to `reach` values on each side of it.
pub(crate) fn moving_mean(values: &[f64], reach: usize) -> Vec<f64> {
    let mut sums = Vec::with_capacity(values.len() + 1);
    sums.push(0.0);
    sums.extend(values.iter().scan(0.0, |sum, value| {
        *sum += value;
        Some(*sum)
    }));
    let around = |i: usize| {
        let (from, to) = (i.saturating_sub(reach), values.len().min(i + reach + 1));
        (sums[to] - sums[from]) / (to - from) as f64
    };
    (0..values.len()).map(around).collect()
}
