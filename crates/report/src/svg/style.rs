//! How series are told apart: by dashes and shapes first, and by colour as well.

use trafodiag_diagnosis::Marks;

use super::canvas::{Canvas, Path, Point};

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#222", "#cc79a7", "#e69f00", "#56b4e9"];
const DASHES: [&str; 4] = ["", "13 6", "4 5", "16 5 4 5"];
/// A disc, a triangle, a square, a diamond and a triangle that points down.
const SHAPES: [&str; 5] = [
    "m-6 0a6 6 0 1 0 0-1z",
    "m0-9 8 14h-16z",
    "m-6-6h12v12h-12z",
    "m0-8 8 8-8 8-8-8z",
    "m0 9 8-14h-16z",
];
/// More marks than this on one line would only thicken it.
const MOST_MARKS: usize = 60;

pub(super) fn colour(series: usize) -> &'static str {
    COLOURS[series % COLOURS.len()]
}

pub(super) fn draw_series(
    canvas: &mut Canvas,
    series: usize,
    marks: Marks,
    line: &[Point],
    points: &[Point],
) {
    if marks != Marks::Points && line.len() > 1 {
        canvas.stroke(
            Path::default().line(simplified(line)),
            colour(series),
            3,
            DASHES[series % DASHES.len()],
        );
    }
    let every = if marks == Marks::Points { 1 } else { points.len().div_ceil(MOST_MARKS).max(1) };
    if marks != Marks::Line || line.len() == 1 {
        let mut shapes = Path::default();
        for &point in points.iter().rev().step_by(every) {
            shapes.shape(point, SHAPES[series % SHAPES.len()]);
        }
        canvas.fill(&shapes, colour(series));
    }
}

/// Leaves out the points that a line would pass within a unit of anyway.
fn simplified(points: &[Point]) -> Vec<Point> {
    // Of the points in one column, only the first, the lowest, the highest and the last show.
    let mut columns: Vec<Point> = Vec::new();
    for column in points.chunk_by(|a, b| a.0.round() == b.0.round()) {
        let heights = column.iter().map(|point| point.1);
        let ((x, first), last) = (column[0], column[column.len() - 1].1);
        let extremes = [heights.clone().fold(first, f64::min), heights.fold(first, f64::max)];
        let between = extremes.into_iter().filter(|&y| y != first && y != last);
        columns.extend(
            [first].into_iter().chain(between).chain([last]).map(|y| (x.round(), y.round())),
        );
    }
    columns.dedup();
    let is_near = |(ax, ay): Point, (bx, by): Point, &(x, y): &Point| {
        let between = (ax.min(bx)..=ax.max(bx)).contains(&x)
            && (ay.min(by) - 1.0..=ay.max(by) + 1.0).contains(&y);
        between && ((bx - ax) * (y - ay) - (by - ay) * (x - ax)).abs() <= (bx - ax).hypot(by - ay)
    };
    // Looking back over a bounded run keeps the time linear.
    const LONGEST_RUN: usize = 32;
    let (mut kept, mut anchor) = (vec![columns[0]], 0);
    for next in 2..columns.len() {
        let skipped = &columns[anchor + 1..next];
        if skipped.len() > LONGEST_RUN
            || !skipped.iter().all(|point| is_near(columns[anchor], columns[next], point))
        {
            anchor = next - 1;
            kept.push(columns[anchor]);
        }
    }
    kept.extend(columns.iter().skip(1).last());
    kept
}
