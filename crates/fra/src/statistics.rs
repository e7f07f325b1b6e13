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
    let mut sums = vec![0.0; values.len() + 1];
    let mut total = 0.0;
    for (sum, value) in sums[1..].iter_mut().zip(values) {
        total += value;
        *sum = total;
    }
    let around = |i: usize| {
        let (from, to) = (i.saturating_sub(reach), values.len().min(i + reach + 1));
        (sums[to] - sums[from]) / (to - from) as f64
    };
    // Away from the ends every window is whole, and the loop runs as vector code.
    let width = 2 * reach + 1;
    let whole = sums.iter().zip(sums.get(width..).unwrap_or_default());
    let mut means = Vec::with_capacity(values.len());
    means.extend((0..reach.min(values.len())).map(around));
    means.extend(whole.map(|(before, last)| (last - before) / width as f64));
    means.extend((means.len()..values.len()).map(around));
    means
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moving_mean_is_the_mean_of_each_window_at_every_length() {
        for (length, reach) in (0..20).flat_map(|length| (0..8).map(move |reach| (length, reach))) {
            let values: Vec<f64> = (0..length).map(|i| (i * i % 11) as f64).collect();
            let window = |i: usize| &values[i.saturating_sub(reach)..length.min(i + reach + 1)];
            let expected: Vec<f64> = (0..length).map(|i| mean(window(i))).collect();
            assert_eq!(moving_mean(&values, reach), expected);
        }
    }
}
