//! A confusion matrix, shaded by each row's shares.

use ndarray::Array2;
use trafodiag_diagnosis::Chart;

use super::axes::upright;
use super::canvas::{Anchor, Canvas, LINE, Path, WIDTH, shortened, width};
use super::style::colour;

const LONGEST_NAME: f64 = 230.0;

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, classes: &[String], counts: &Array2<usize>) {
    let mut rows: Vec<String> =
        classes.iter().map(|class| shortened(class, LONGEST_NAME)).collect();
    let mut columns = rows.clone();
    let widest = |names: &[String]| names.iter().map(|name| width(name)).fold(0.0, f64::max);
    // Names that do not fit under the columns are numbered, and the rows give the key.
    if LINE + (widest(&rows) + 12.0) * (classes.len() + 1) as f64 > WIDTH {
        columns = (1..=classes.len()).map(|number| number.to_string()).collect();
        rows.iter_mut().zip(&columns).for_each(|(name, number)| name.extend([" (", number, ")"]));
    }
    let (count, left, top) =
        (classes.len().max(1) as f64, LINE + widest(&rows) + 14.0, canvas.bottom + 8.0);
    let cell = ((WIDTH - left) / count, (240.0 / count).max(38.0));
    let middle = |row: usize, column: usize| {
        (left + cell.0 * (column as f64 + 0.5), top + cell.1 * (row as f64 + 0.5))
    };
    for ((row, column), &number) in counts.indexed_iter() {
        let (share, (x, y)) =
            (number as f64 / counts.row(row).sum().max(1) as f64, middle(row, column));
        let half = (cell.0 / 2.0 - 1.0, cell.1 / 2.0 - 1.0);
        canvas.path(
            Path::default().rectangle((x - half.0, y - half.1), (x + half.0, y + half.1)),
            format_args!(r#"fill="{}" opacity="{:.2}""#, colour(0), 0.05 + 0.95 * share),
        );
        let (number, mut style) =
            (number.to_string(), String::from(if share > 0.6 { r##" fill="#fff""## } else { "" }));
        if width(&number) > 2.0 * half.0 {
            style += &format!(r#" font-size="{:.0}%""#, 190.0 * half.0 / width(&number));
        }
        canvas.styled((x, y), Anchor::Middle, &number, &style);
    }
    let bottom = top + cell.1 * count;
    for (index, (row, column)) in rows.iter().zip(&columns).enumerate() {
        let (x, y) = middle(index, index);
        canvas.text((left - 10.0, y), Anchor::End, row);
        canvas.text((x, bottom + 20.0), Anchor::Middle, column);
    }
    upright(canvas, (0.45 * LINE, (top + bottom) / 2.0), &chart.y_label);
    canvas.text(((left + WIDTH) / 2.0, bottom + 20.0 + LINE), Anchor::Middle, &chart.x_label);
    canvas.bottom = bottom + 36.0 + LINE;
}
