use ndarray::{Array2, ArrayView2};

use super::{not_finite, require_pixels};
use crate::Result;

/// The `(height, width)` to [`resize`](super::resize) a picture to for [`heat_pattern`]: that of
/// the smallest common detectors, and coarse enough to average sensor noise and JPEG ripple away.
pub const PATTERN_SHAPE: (usize, usize) = (60, 80);

/// The shares of the body, in percent, that lie below each reported level.
const PERCENTILES: [u8; 7] = [10, 25, 50, 75, 90, 97, 100];
const MEDIAN: usize = 2;

/// How many of the first features of [`heat_pattern`] are plain levels: the background's, then the
/// body's in rising order, ending with its peak.
pub const HEAT_LEVELS: usize = 1 + PERCENTILES.len();

/// Cells along each side of the map of the body, and samples along each side of a cell.
const CELLS: usize = 6;
const SAMPLES: usize = 4;
/// The side of that map, over the side of a square with the body's area.
const REACH: f64 = 1.1;

/// How warm the warm body in a picture is and how its heat is spread, wherever it stands in the
/// frame. `levels` are temperatures, or a brightness that rises with temperature.
///
/// With B the picture's 25th percentile and H its 97th, a pixel belongs to the body with a weight
/// that rises from 0 to 1 between 30% and 70% of the way from B to H. The features, which are our
/// own and which [`heat_pattern_names`] names, are:
///
/// | feature | formula | unit |
/// |---|---|---|
/// | background | B | that of `levels` |
/// | body level | the weighted 10th, 25th, 50th (M), 75th, 90th and 97th percentiles, and the peak | that of `levels` |
/// | rise, spread | M − B; each other body level − M | that of `levels` |
/// | body area | the mean weight | share of the frame |
/// | body map | (mean of a cell − B) / (M − B) on 6×6 cells around the weights' centroid, together 1.1 times as wide as a square of the body's area | none |
///
/// A picture of one level is all body, with a map of zeros.
///
/// # Errors
/// When the picture is empty or not finite.
pub fn heat_pattern(levels: ArrayView2<f32>) -> Result<Vec<f64>> {
    require_pixels(levels.nrows(), levels.ncols())?;
    if let Some(row) = levels.rows().into_iter().position(|row| row.iter().any(|v| !v.is_finite()))
    {
        return Err(not_finite(row));
    }
    let mut sorted: Vec<f32> = levels.iter().copied().collect();
    sorted.sort_unstable_by(f32::total_cmp);
    let body = Body::find(&sorted);
    let percentiles = body.percentiles(&sorted);
    let median = percentiles[MEDIAN];
    let rise = median - body.background;
    let weights = levels.mapv(|level| body.weight(level));

    let mut features = vec![body.background];
    features.extend(percentiles);
    features.push(rise);
    features
        .extend((0..PERCENTILES.len()).filter(|&i| i != MEDIAN).map(|i| percentiles[i] - median));
    features.push(weights.sum() / weights.len() as f64);
    let relative = |level: f64| if rise > 0.0 { (level - body.background) / rise } else { 0.0 };
    features.extend(map(levels, &weights).map(relative));
    Ok(features)
}

/// The names of [`heat_pattern`]'s features. The map's rows and columns count from 1 at the top left.
pub fn heat_pattern_names() -> Vec<String> {
    let level = |percent: u8| match percent {
        50 => "body median".to_string(),
        100 => "body peak".to_string(),
        _ => format!("body {percent}th percentile"),
    };
    let mut names = vec!["background".to_string()];
    names.extend(PERCENTILES.map(level));
    names.push("body median over background".into());
    let others = PERCENTILES.into_iter().filter(|&percent| percent != PERCENTILES[MEDIAN]);
    names.extend(others.map(|percent| format!("{} over median", level(percent))));
    names.push("body area".into());
    let cell = |index| format!("body map row {} column {}", index / CELLS + 1, index % CELLS + 1);
    names.extend((0..CELLS * CELLS).map(cell));
    names
}

/// Tells the body from its background by level.
struct Body {
    background: f64,
    contrast: f64,
}

impl Body {
    fn find(sorted: &[f32]) -> Self {
        let at = |share: f64| f64::from(sorted[((sorted.len() - 1) as f64 * share) as usize]);
        let background = at(0.25);
        // A body too small to reach the 97th percentile is found by its peak.
        let contrast = (at(0.97) - background).max(0.1 * (at(1.0) - background));
        Self { background, contrast }
    }

    fn weight(&self, level: f32) -> f64 {
        if self.contrast == 0.0 {
            return 1.0;
        }
        (((f64::from(level) - self.background) / self.contrast - 0.3) / 0.4).clamp(0.0, 1.0)
    }

    fn percentiles(&self, sorted: &[f32]) -> [f64; PERCENTILES.len()] {
        let running = sorted.iter().scan(0.0, |sum, &level| {
            *sum += self.weight(level);
            Some(*sum)
        });
        let running: Vec<f64> = running.collect();
        let (total, earlier) = running.split_last().expect("the picture has pixels");
        PERCENTILES.map(|percent| {
            let wanted = total * (f64::from(percent) / 100.0);
            f64::from(sorted[earlier.partition_point(|&sum| sum < wanted)])
        })
    }
}

/// The mean level of each cell of the map, by rows.
fn map(levels: ArrayView2<f32>, weights: &Array2<f64>) -> impl Iterator<Item = f64> {
    let area = weights.sum();
    let (row, column) =
        weights.indexed_iter().fold((0.0, 0.0), |(row, column), ((y, x), weight)| {
            (row + weight * y as f64, column + weight * x as f64)
        });
    let offset = move |cell: usize, sample: usize| {
        let along = ((cell * SAMPLES + sample) as f64 + 0.5) / (CELLS * SAMPLES) as f64;
        (along - 0.5) * REACH * area.sqrt()
    };
    (0..CELLS * CELLS).map(move |cell| {
        let samples = (0..SAMPLES * SAMPLES).map(|sample| {
            let y = row / area + offset(cell / CELLS, sample / SAMPLES);
            let x = column / area + offset(cell % CELLS, sample % SAMPLES);
            interpolate(levels, y, x)
        });
        samples.sum::<f64>() / (SAMPLES * SAMPLES) as f64
    })
}

/// The level between pixels; beyond the frame, that of its edge.
fn interpolate(levels: ArrayView2<f32>, y: f64, x: f64) -> f64 {
    let around = |position: f64, count: usize| {
        let position = position.clamp(0.0, (count - 1) as f64);
        let before = position as usize;
        let past = position - before as f64;
        [(before, 1.0 - past), ((before + 1).min(count - 1), past)]
    };
    let columns = around(x, levels.ncols());
    let along = |row: usize| {
        columns.iter().map(|&(x, share)| share * f64::from(levels[[row, x]])).sum::<f64>()
    };
    around(y, levels.nrows()).into_iter().map(|(row, share)| share * along(row)).sum()
}
