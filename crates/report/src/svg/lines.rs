//! Lines and points. The labels of limits and bands stand outside the axes, where nothing crosses them.

use trafodiag_diagnosis::{Chart, Rule, Series};

use super::axes::{Axes, LEAST_MARGIN};
use super::canvas::{Anchor, Canvas, LINE, Path, Point, WIDTH, shortened, width, wrapped};
use super::scale::{Scale, Spacing};
use super::style::draw_series;

const HEIGHT: f64 = 300.0;
const RULE: &str = "#59616b";
/// The room for a limit's label, which may take several lines.
const LIMIT_LABEL: f64 = 165.0;

pub(super) fn draw(
    canvas: &mut Canvas,
    chart: &Chart,
    series: &[Series],
    rules: &[Rule],
    log_x: bool,
) {
    let drawable = |&(x, y): &Point| x.is_finite() && y.is_finite() && (!log_x || x > 0.0);
    let points = || series.iter().flat_map(|series| series.points.iter().copied().filter(drawable));
    let mut limits: Vec<(f64, Vec<String>)> = Vec::new();
    for rule in rules {
        if let Rule::Horizontal(y, label) = rule
            && y.is_finite()
        {
            let lines = wrapped(label, LIMIT_LABEL)
                .into_iter()
                .map(|line| shortened(&line, 1.2 * LIMIT_LABEL));
            limits.push((*y, lines.collect()));
        }
    }
    limits.sort_by(|a, b| b.0.total_cmp(&a.0));
    let x = match (log_x, chart.dated) {
        (true, _) => Scale::around(Spacing::Log, points().map(|(x, _)| x), 0.0),
        (_, dated) => Scale::around(
            if dated { Spacing::Dates } else { Spacing::Linear },
            points().map(|(x, _)| x),
            0.04,
        ),
    };
    let heights = points().map(|(_, y)| y).chain(limits.iter().map(|limit| limit.0));
    let y = Scale::around(if chart.log_y { Spacing::Log } else { Spacing::Linear }, heights, 0.06);

    canvas.legend(series.iter().map(|series| series.name.as_str()), |canvas, index, (x, y)| {
        draw_series(canvas, index, series[index].marks, &[(x - 23.0, y), (x + 23.0, y)], &[(x, y)]);
    });
    let margin = limits
        .iter()
        .flat_map(|limit| &limit.1)
        .map(|line| width(line) + 20.0)
        .fold(LEAST_MARGIN, f64::max);
    let mut axes = Axes::new(canvas, x, (y, &chart.y_label), HEIGHT, margin);
    let edges = stretches(canvas, &mut axes, rules);
    axes.draw(canvas, &chart.x_label, &chart.y_label);
    canvas.stroke(&edges, RULE, 1, "");
    draw_limits(canvas, &axes, &limits);
    for (index, series) in series.iter().enumerate() {
        let places: Vec<Point> =
            series.points.iter().copied().filter(drawable).map(|point| axes.place(point)).collect();
        draw_series(canvas, index, series.marks, &places, &places);
    }
    for (x, y, label) in chart.spots.iter().filter(|spot| drawable(&(spot.0, spot.1))) {
        canvas.spot(axes.place((*x, *y)), label);
    }
}

/// Names bands and vertical rules above the axes, which move down for them. Returns their edges.
fn stretches(canvas: &mut Canvas, axes: &mut Axes, rules: &[Rule]) -> Path {
    let across = |x: f64| axes.place((x, 0.0)).0;
    let mut stretches: Vec<(f64, f64, &str)> = (rules.iter())
        .filter_map(|rule| match rule {
            Rule::Vertical(x, label) => Some((across(*x), across(*x), label.as_str())),
            Rule::Band(from, to, label) => {
                Some((across(from.min(*to)), across(from.max(*to)), label.as_str()))
            }
            Rule::Horizontal(..) => None,
        })
        .filter(|&(from, to, _)| to > axes.left && from < axes.right)
        .collect();
    stretches.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Each label takes the lowest row in which it touches no other.
    let (mut ends, mut labels) = (Vec::<f64>::new(), Vec::new());
    for &(from, to, label) in stretches.iter().filter(|stretch| !stretch.2.is_empty()) {
        let label = shortened(label, WIDTH / 2.0);
        let half = width(&label) / 2.0;
        let middle = ((from + to) / 2.0).clamp(half, WIDTH - half);
        let row = ends.iter().position(|&end| end + 10.0 <= middle - half).unwrap_or(ends.len());
        ends.resize(ends.len().max(row + 1), 0.0);
        ends[row] = middle + half;
        labels.push((middle, row, label));
    }
    let shift = (LINE * ends.len() as f64 - 8.0).max(0.0);
    (axes.top, axes.bottom) = (axes.top + shift, axes.bottom + shift);
    for (middle, row, label) in labels {
        canvas.text((middle, axes.top - LINE * (row as f64 + 0.6)), Anchor::Middle, &label);
    }
    let (mut shaded, mut edges) = (Path::default(), Path::default());
    for &(from, to, _) in stretches.iter().filter(|stretch| stretch.0 < stretch.1).step_by(2) {
        shaded.rectangle((from, axes.top), (to, axes.bottom));
    }
    canvas.fill(&shaded, "#f0f2f5");
    for x in stretches.iter().flat_map(|&(from, to, _)| [from, to]) {
        edges.line([(x, axes.top), (x, axes.bottom)]);
    }
    edges
}

/// `limits` are sorted from the top. Labels that would touch move apart, and a short line leads to each.
fn draw_limits(canvas: &mut Canvas, axes: &Axes, limits: &[(f64, Vec<String>)]) {
    const LEADING: f64 = 25.0;
    let height = |lines: &[String]| LEADING * lines.len() as f64 + 5.0;
    let mut below: f64 = limits.iter().map(|limit| height(&limit.1)).sum();
    let (mut free, mut rules, mut leads) =
        (axes.top - LINE / 2.0, Path::default(), Path::default());
    for (value, lines) in limits {
        let y = axes.place((0.0, *value)).1;
        let top = (y - height(lines) / 2.0).min(axes.bottom + 10.0 - below).max(free);
        rules.line([(axes.left, y), (axes.right, y)]);
        leads.line([(axes.right, y), (axes.right + 12.0, top + height(lines) / 2.0)]);
        for (index, line) in lines.iter().enumerate() {
            canvas.text(
                (axes.right + 16.0, top + 2.0 + LEADING * (index as f64 + 0.5)),
                Anchor::Start,
                line,
            );
        }
        (free, below) = (top + height(lines), below - height(lines));
    }
    canvas.stroke(&rules, RULE, 2, "8 6");
    canvas.stroke(&leads, RULE, 2, "");
    canvas.bottom = canvas.bottom.max(free);
}
