//! Bars. They lie on their side, and a long name stands above its bars.

use super::axes::{Axes, LEAST_MARGIN, upright};
use super::canvas::{Anchor, Canvas, HALO, INK, LINE, Path, WIDTH, shortened, width};
use super::scale::{Scale, extent};
use trafodiag_diagnosis::Chart;

/// Dark and light in turn, so that neighbours differ without colour.
const FILLS: [&str; 6] = ["#0072b2", "#f5c26b", "#222", "#fff", "#d55e00", "#b9e0f6"];
/// The widest name that stands beside its bars.
const BESIDE: f64 = 270.0;

fn paint(canvas: &mut Canvas, series: usize, bars: &Path) {
    canvas.path(bars, format_args!(r#"fill="{}" stroke="{INK}""#, FILLS[series % FILLS.len()]));
}

pub(super) fn draw(
    canvas: &mut Canvas,
    chart: &Chart,
    categories: &[String],
    series: &[(String, Vec<f64>)],
) {
    if series.len() > 1 {
        canvas.legend(series.iter().map(|(name, _)| name.as_str()), |canvas, index, (x, y)| {
            paint(
                canvas,
                index,
                Path::default().rectangle((x - 16.0, y - 9.0), (x + 16.0, y + 9.0)),
            );
        });
    }
    let widest = categories.iter().map(|name| width(name)).fold(0.0, f64::max);
    let (left, above) =
        if widest <= BESIDE { (LINE + widest + 14.0, 0.0) } else { (LINE + 6.0, LINE) };
    let thickness = if series.len() > 1 { 14.0 } else { 20.0 };
    let pitch = above + thickness * series.len().max(1) as f64 + 10.0;
    let height = (pitch * categories.len() as f64).max(width(&chart.x_label).min(WIDTH) - LINE);
    let pitch = height / categories.len().max(1) as f64;
    let (low, high) =
        extent(series.iter().flat_map(|(_, values)| values.iter().copied()).chain([0.0]));
    let axes = Axes::horizontal(
        canvas,
        Scale::between((1.04 * low, 1.04 * high)),
        left,
        height,
        LEAST_MARGIN,
    );
    axes.draw_horizontal(canvas, &chart.y_label);
    upright(canvas, (0.45 * LINE, axes.top + height / 2.0), &chart.x_label);

    let middle = |category: usize| axes.top + pitch * (category as f64 + 0.5) + above / 2.0;
    let half = thickness * series.len() as f64 / 2.0;
    for (category, name) in categories.iter().enumerate() {
        if above == 0.0 {
            canvas.text((left - 10.0, middle(category)), Anchor::End, name);
        } else {
            let name = shortened(name, WIDTH - left - 8.0);
            canvas.styled(
                (left + 8.0, middle(category) - half - LINE / 2.0),
                Anchor::Start,
                &name,
                HALO,
            );
        }
    }
    for (index, (_, values)) in series.iter().enumerate() {
        let mut bars = Path::default();
        for (category, &value) in
            values.iter().take(categories.len()).enumerate().filter(|(_, value)| value.is_finite())
        {
            let top = middle(category) - half + thickness * index as f64;
            bars.rectangle(
                (axes.place((0.0, 0.0)).0, top),
                (axes.place((value, 0.0)).0, top + thickness),
            );
        }
        paint(canvas, index, &bars);
    }
}
