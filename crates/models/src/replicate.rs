//! Weights for the linfa algorithms that ignore them: a row that counts double is given twice.

/// Rows repeated in proportion to their weights.
pub(crate) struct Copies {
    pub rows: Vec<usize>,
    /// The weight that one copy stands for.
    pub weight: f64,
}

/// Repeats `rows`, which must have positive weights, at most `most` times on average. That is exact
/// if all weights are multiples of the least; otherwise each row's rounding is carried to the next,
/// so that any run of rows gets its due to within one copy.
pub(crate) fn replicate(rows: &[usize], weights: &[f64], most: usize) -> Copies {
    let each = || rows.iter().map(|&row| weights[row]);
    let least = each().fold(f64::MAX, f64::min);
    let finest = each().sum::<f64>() / (most * rows.len()) as f64;
    let whole = each().all(|weight| (weight / least - (weight / least).round()).abs() < 1e-9);
    let weight = if whole && least >= finest { least } else { finest };
    let mut copies = Vec::new();
    let mut due = 0.0;
    for &row in rows {
        due += weights[row] / weight;
        copies.resize(copies.len().max(due.round() as usize), row);
    }
    Copies { rows: copies, weight }
}
