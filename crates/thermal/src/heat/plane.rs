//! Filters and statistics on one plane of temperatures.

use ndarray::{Array2, ArrayView2, Axis, Slice, Zip, s};
use trafodiag_features::image::resize;

use crate::region::Region;

/// A value for each pixel, indexed `[row, column]`.
pub(crate) type Plane = Array2<f32>;
/// A pixel's row and column.
pub(crate) type Pixel = (usize, usize);

/// A percentile of a large picture is taken from about this many of its pixels.
const SAMPLED_PIXELS: usize = 20_000;

/// The highest value within so many rows and columns of each pixel.
pub(crate) fn highest_near(plane: &Plane, reach: (usize, usize)) -> Plane {
    spread(plane, reach, |a, b| if b > a { b } else { a })
}

/// The plane without the warm details that are smaller than a window of this reach.
pub(crate) fn without_details(plane: &Plane, reach: (usize, usize)) -> Plane {
    highest_near(&spread(plane, reach, |a, b| if b < a { b } else { a }), reach)
}

/// Each pass doubles the reach, so a wide window costs little more than a narrow one.
fn spread(plane: &Plane, (rows, columns): (usize, usize), pick: impl Fn(f32, f32) -> f32) -> Plane {
    let mut result = plane.clone();
    for (axis, reach) in [(Axis(0), rows), (Axis(1), columns)] {
        let length = plane.len_of(axis);
        let (mut covered, reach) = (0, reach.min(length - 1));
        while covered < reach {
            let step = (covered + 1).min(reach - covered);
            let (early, late) = (Slice::from(..length - step), Slice::from(step..));
            let before = result.clone();
            for (to, from) in [(early, late), (late, early)] {
                Zip::from(result.slice_axis_mut(axis, to))
                    .and(before.slice_axis(axis, from))
                    .for_each(|value, &other| *value = pick(*value, other));
            }
            covered += step;
        }
    }
    result
}

/// The level that each block of 2×2 pixels holds, at its top left pixel. A line or a speck of one
/// pixel's width holds none.
pub(crate) fn held(plane: &Plane) -> Plane {
    let mut result = Plane::from_elem(plane.dim(), f32::MIN);
    Zip::from(result.slice_mut(s![..-1, ..-1])).and(plane.windows((2, 2))).for_each(
        |level, block| {
            *level = block[[0, 0]].min(block[[0, 1]]).min(block[[1, 0]]).min(block[[1, 1]])
        },
    );
    result
}

/// The plane at another `(height, width)`, each new pixel the mean of the area that it covers.
pub(crate) fn resized(plane: &Plane, (height, width): (usize, usize)) -> Plane {
    if plane.dim() == (height, width) {
        return plane.clone();
    }
    resize(plane.view().insert_axis(Axis(2)), (height.max(1), width.max(1)))
        .expect("temperatures are finite, and neither size is empty")
        .remove_axis(Axis(2))
}

/// The value between pixels, or none outside the frame. Pixels' centres are at whole numbers.
#[inline]
pub(crate) fn between(plane: &Plane, y: f32, x: f32) -> Option<f32> {
    let around = |position: f32, count: usize| {
        (position >= -0.5 && position <= count as f32 - 0.5).then(|| {
            let position = position.clamp(0.0, (count - 1) as f32);
            let before = position as usize;
            (before, (before + 1).min(count - 1), position - before as f32)
        })
    };
    let ((top, bottom, down), (left, right, across)) =
        (around(y, plane.nrows())?, around(x, plane.ncols())?);
    let along = |row| plane[[row, left]] + across * (plane[[row, right]] - plane[[row, left]]);
    Some(along(top) + down * (along(bottom) - along(top)))
}

/// The value that this share of `values` lies below, or none if there are none.
pub(crate) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    let rank = (values.len().checked_sub(1)? as f32 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

/// Enough of the pixels for a percentile, evenly spread.
pub(crate) fn sampled(plane: &Plane) -> ArrayView2<'_, f32> {
    let step = (plane.len() / SAMPLED_PIXELS).isqrt().max(1);
    plane.slice(s![..;step, ..;step])
}

/// Over how many pixels the clear steps along the rows are spread: 1 when they are sharp, and at
/// most 8. A blur leaves a step's height and lowers its slope.
pub(crate) fn edge_width(plane: &Plane) -> f32 {
    const SPAN: usize = 8;
    /// Smaller steps, K, are noise or a gradient.
    const CLEAR: f32 = 5.0;
    let (mut heights, mut slopes) = (0.0, 0.0);
    for row in plane.rows() {
        for run in
            row.windows(SPAN + 1).into_iter().filter(|run| (run[SPAN] - run[0]).abs() > CLEAR)
        {
            heights += (run[SPAN] - run[0]).powi(2);
            slopes += (run[SPAN / 2 + 1] - run[SPAN / 2]).powi(2);
        }
    }
    // The limits also take the place of NaN, where there is no step.
    f32::max(heights / (SPAN as f32 * slopes), 1.0).min(SPAN as f32)
}

/// The pixels that touch this one, by a side or a corner.
pub(crate) fn neighbours(
    (y, x): Pixel,
    (height, width): (usize, usize),
) -> impl Iterator<Item = Pixel> {
    let rows = y.saturating_sub(1)..(y + 2).min(height);
    rows.flat_map(move |row| (x.saturating_sub(1)..(x + 2).min(width)).map(move |at| (row, at)))
        .filter(move |&pixel| pixel != (y, x))
}

/// The groups of marked pixels that touch one another.
pub(crate) fn patches(mut marked: Array2<bool>) -> Vec<Vec<Pixel>> {
    let (shape, mut patches) = (marked.dim(), Vec::new());
    for start in (0..shape.0).flat_map(|y| (0..shape.1).map(move |x| (y, x))) {
        if !std::mem::take(&mut marked[start]) {
            continue;
        }
        let (mut patch, mut next) = (vec![start], 0);
        while let Some(&pixel) = patch.get(next) {
            patch.extend(neighbours(pixel, shape).filter(|&at| std::mem::take(&mut marked[at])));
            next += 1;
        }
        patches.push(patch);
    }
    patches
}

/// The pixel of `region` with the highest value; the first of ties.
pub(crate) fn hottest(plane: ArrayView2<f32>, region: Region) -> Pixel {
    let corner = (region.y, region.x);
    region.pixels().fold(corner, |best, at| if plane[at] > plane[best] { at } else { best })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_doubling_filter_equals_the_obvious_one_at_every_reach() {
        let plane = Plane::from_shape_fn((9, 14), |(y, x)| ((y * 31 + x * 17) * 7919 % 101) as f32);
        for reach in (0..11).flat_map(|rows| (0..16).map(move |columns| (rows, columns))) {
            let obvious = Plane::from_shape_fn(plane.dim(), |(y, x)| {
                let near = |at: &Pixel| at.0.abs_diff(y) <= reach.0 && at.1.abs_diff(x) <= reach.1;
                plane
                    .indexed_iter()
                    .filter(|(at, _)| near(at))
                    .fold(0.0, |most, (_, v)| v.max(most))
            });
            assert_eq!(highest_near(&plane, reach), obvious, "{reach:?}");
        }
    }
}
