//! A figure of named zones with a path through them, such as Duval's triangle.

use trafodiag_diagnosis::Marks;

use super::canvas::{
    Anchor, Canvas, HALO, INK, LINE, Path, Point, WIDTH, shortened, width, wrapped,
};
use super::scale::extent;
use super::style::draw_series;

const SIDE: f64 = 420.0;
const TINTS: [&str; 7] =
    ["#e3eef8", "#fdf0d5", "#e2f3ea", "#f8e4e0", "#ece6f5", "#f1f1f1", "#f6f6d8"];

type Labelled = (f64, f64, String);

pub(super) fn draw(
    canvas: &mut Canvas,
    zones: &[(String, Vec<Point>)],
    labels: &[Labelled],
    path: &[Labelled],
) {
    let is_finite = |&(x, y): &Point| x.is_finite() && y.is_finite();
    let corners = || zones.iter().flat_map(|zone| zone.1.iter().copied().filter(is_finite));
    let (x, y) = (extent(corners().map(|point| point.0)), extent(corners().map(|point| point.1)));
    let zoom = SIDE / (x.1 - x.0).max(y.1 - y.0);
    let (top, height) = (canvas.bottom + LINE + 12.0, zoom * (y.1 - y.0));
    let place = |point: Point| {
        let (across, up) =
            (point.0.clamp(x.0, x.1) - (x.0 + x.1) / 2.0, y.1 - point.1.clamp(y.0, y.1));
        (WIDTH / 2.0 + zoom * across, top + zoom * up)
    };
    let middle = (WIDTH / 2.0, top + height / 2.0);

    let outlines: Vec<Vec<Point>> = zones
        .iter()
        .map(|zone| zone.1.iter().copied().filter(is_finite).map(place).collect())
        .collect();
    for (outline, tint) in
        outlines.iter().filter(|outline| outline.len() > 2).zip(TINTS.iter().cycle())
    {
        canvas.path(
            Path::default().polygon(outline.iter().copied()),
            format_args!(r##"fill="{tint}" stroke="#59616b" stroke-width="2""##),
        );
    }
    canvas.bottom = top + height + 12.0;
    for (x, y, label) in labels.iter().filter(|label| is_finite(&(label.0, label.1))) {
        outside(canvas, place((*x, *y)), middle, height, label);
    }
    let stops: Vec<(Point, &str)> = path
        .iter()
        .filter(|stop| is_finite(&(stop.0, stop.1)))
        .map(|(x, y, label)| (place((*x, *y)), label.as_str()))
        .collect();
    let points: Vec<Point> = stops.iter().map(|stop| stop.0).collect();
    draw_series(canvas, 0, Marks::LineAndPoints, &points, &points);
    for (zone, outline) in zones.iter().zip(&outlines) {
        name_zone(canvas, &zone.0, outline, &points);
    }
    // The ends of the path are named below the figure, where they hide no zone.
    let ends = [(stops.first().filter(|_| stops.len() > 1), "first"), (stops.last(), "latest")];
    let draw_end = |canvas: &mut Canvas, end: usize, point: Point| {
        let (steps, fill) = [("m-8-8h16v16h-16z", "#fff"), ("m-11 0a11 11 0 1 0 0-1z", INK)][end];
        let edge = if end == 0 { INK } else { "#fff" };
        canvas.path(
            Path::default().shape(point, steps),
            format_args!(r#"fill="{fill}" stroke="{edge}" stroke-width="3""#),
        );
    };
    let mut names = [String::new(), String::new()];
    for (end, (stop, name)) in ends.into_iter().enumerate() {
        if let Some(&(point, label)) = stop {
            draw_end(canvas, end, point);
            names[end] = format!("{name} {label}");
        }
    }
    canvas.legend(names.iter().map(|name| name.trim()), draw_end);
}

/// Names a zone, clear of the points to `avoid`. The name of a narrow zone stands to its right.
fn name_zone(canvas: &mut Canvas, name: &str, outline: &[Point], avoid: &[Point]) {
    const STYLE: &str = r##" font-size="22" fill="#3d444d""##;
    const NARROW: f64 = 13.0;
    if roomiest(outline, &[]).is_some_and(|(room, _)| room >= NARROW) {
        let place = roomiest(outline, avoid).unwrap_or_default().1;
        canvas.styled(place, Anchor::Middle, name, STYLE);
    } else if !outline.is_empty() {
        let count = outline.len() as f64;
        let (x, y) = outline
            .iter()
            .fold((0.0, 0.0), |(x, y), corner| (x + corner.0 / count, y + corner.1 / count));
        canvas.stroke(Path::default().line([(x, y), (x + 30.0, y)]), INK, 1, "");
        canvas.styled((x + 33.0, y), Anchor::Start, name, STYLE);
    }
}

/// Writes a label beyond a point of the outline: above, below or beside it.
fn outside(canvas: &mut Canvas, (x, y): Point, middle: Point, height: f64, label: &str) {
    if (y - middle.1).abs() > 0.45 * height {
        let label = shortened(label, WIDTH / 2.0);
        let (half, y) = (width(&label) / 2.0, y + (0.8 * LINE).copysign(y - middle.1));
        canvas.text((x.clamp(half, WIDTH - half), y), Anchor::Middle, &label);
        canvas.bottom = canvas.bottom.max(y + LINE / 2.0);
        return;
    }
    let (x, anchor, room) = if x < middle.0 {
        (x - 12.0, Anchor::End, x - 12.0)
    } else {
        (x + 12.0, Anchor::Start, WIDTH - x - 12.0)
    };
    let lines = wrapped(label, room);
    for (index, line) in lines.iter().enumerate() {
        let y = y + LINE * (index as f64 + 0.5 - lines.len() as f64 / 2.0);
        canvas.styled((x, y), anchor, &shortened(line, room), HALO);
    }
}

/// The place in a polygon that is farthest from its edges and from the points to `avoid`, after that distance.
fn roomiest(outline: &[Point], avoid: &[Point]) -> Option<(f64, Point)> {
    const STEPS: usize = 12;
    let edges = || outline.iter().zip(outline.iter().cycle().skip(1));
    let room = |&(x, y): &Point| {
        let crossings = edges().filter(|(a, b)| {
            (a.1 > y) != (b.1 > y) && x < a.0 + (y - a.1) / (b.1 - a.1) * (b.0 - a.0)
        });
        let to_edge = edges().map(|(a, b)| {
            let (dx, dy) = (b.0 - a.0, b.1 - a.1);
            let along =
                (((x - a.0) * dx + (y - a.1) * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
            (a.0 + along * dx - x).hypot(a.1 + along * dy - y)
        });
        let to_point = avoid.iter().map(|point| (point.0 - x).hypot(point.1 - y) / 2.0);
        if crossings.count() % 2 == 1 {
            to_edge.chain(to_point).fold(f64::MAX, f64::min)
        } else {
            -1.0
        }
    };
    let (x, y) =
        (extent(outline.iter().map(|point| point.0)), extent(outline.iter().map(|point| point.1)));
    let along =
        |(low, high): Point, step: usize| low + (high - low) * (step as f64 + 0.5) / STEPS as f64;
    let places = (0..STEPS * STEPS).map(|index| (along(x, index % STEPS), along(y, index / STEPS)));
    let best = places.map(|place| (room(&place), place)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|best| best.0 >= 0.0)
}
