//! Two labelled axes, and the rectangle between them.

use super::canvas::{
    Anchor, Canvas, INK, LINE, Path, Point, WIDTH, shortened, whole, width, wrapped,
};
use super::scale::Scale;

pub(super) const GRID: &str = "#e0e3e8";
/// Room for half of the last label of the horizontal axis.
pub(super) const LEAST_MARGIN: f64 = 14.0;
const VERTICAL_TICKS: usize = 7;
const TICK_SPACING: f64 = 68.0;

pub(super) struct Axes {
    x: Scale,
    y: Scale,
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Axes {
    /// Axes below what has been drawn, which leave `margin` free on their right.
    pub fn new(
        canvas: &Canvas,
        x: Scale,
        (y, y_label): (Scale, &str),
        height: f64,
        margin: f64,
    ) -> Self {
        let left = LINE * wrapped(y_label, height + LINE).len() as f64 + widest_tick(y) + 18.0;
        let top = canvas.bottom + LINE / 2.0;
        Self { x, y, left, right: WIDTH - margin, top, bottom: top + height }
    }

    /// Axes with no scale on the left, where the caller writes names.
    pub fn horizontal(canvas: &Canvas, x: Scale, left: f64, height: f64, margin: f64) -> Self {
        let (y, top) = (Scale::between((height, 0.0)), canvas.bottom + 6.0);
        Self { x, y, left, right: WIDTH - margin, top, bottom: top + height }
    }

    pub fn place(&self, (x, y): Point) -> Point {
        (
            self.left + (self.right - self.left) * self.x.share(x),
            self.bottom + (self.top - self.bottom) * self.y.share(y),
        )
    }

    /// Draws both axes with their grid, and moves the canvas on below them.
    pub fn draw(&self, canvas: &mut Canvas, x_label: &str, y_label: &str) {
        let mut grid = Path::default();
        for (value, label) in self.y.ticks(VERTICAL_TICKS) {
            let y = self.place((0.0, value)).1;
            grid.line([(self.left - 6.0, y), (self.right, y)]);
            canvas.text((self.left - 10.0, y), Anchor::End, &label);
        }
        canvas.stroke(&grid, GRID, 2, "");
        for (index, line) in wrapped(y_label, self.bottom - self.top + LINE).iter().enumerate() {
            upright(canvas, ((index as f64 + 0.45) * LINE, (self.top + self.bottom) / 2.0), line);
        }
        self.draw_horizontal(canvas, x_label);
    }

    pub fn draw_horizontal(&self, canvas: &mut Canvas, label: &str) {
        let (mut grid, mut frame, mut free) = (Path::default(), Path::default(), 0.0);
        for (value, label) in
            self.x.ticks(((self.right - self.left) / TICK_SPACING).max(2.0) as usize)
        {
            let (x, half) = (self.place((value, 0.0)).0, width(&label) / 2.0);
            grid.line([(x, self.top), (x, self.bottom)]);
            let middle = x.clamp(half, WIDTH - half);
            if middle - half >= free {
                frame.line([(x, self.bottom), (x, self.bottom + 8.0)]);
                canvas.text((middle, self.bottom + 24.0), Anchor::Middle, &label);
                free = middle + half + 8.0;
            }
        }
        frame.line([(self.left, self.top), (self.left, self.bottom), (self.right, self.bottom)]);
        canvas.stroke(&grid, GRID, 2, "");
        canvas.stroke(&frame, INK, 2, "");
        canvas.bottom = self.bottom + 40.0;
        let middle = (self.left + self.right) / 2.0;
        for line in wrapped(label, 2.0 * middle.min(WIDTH - middle)) {
            canvas.text((middle, canvas.bottom + LINE / 2.0), Anchor::Middle, &line);
            canvas.bottom += LINE;
        }
    }

    /// The room that [`Axes::draw_key`] needs.
    pub fn key_width(scale: Scale) -> f64 {
        widest_tick(scale) + 46.0 + LINE
    }

    /// Labels a scale to the right of the axes, and returns the corners of the bar that belongs to it.
    pub fn draw_key(&self, canvas: &mut Canvas, scale: Scale, label: &str) -> [Point; 2] {
        let height = self.bottom - self.top;
        for (value, label) in scale.ticks(VERTICAL_TICKS) {
            canvas.text(
                (self.right + 40.0, self.bottom - height * scale.share(value)),
                Anchor::Start,
                &label,
            );
        }
        let x = self.right + Self::key_width(scale) - LINE / 2.0;
        upright(canvas, (x, self.top + height / 2.0), &shortened(label, height + 2.0 * LINE));
        [(self.right + 12.0, self.top), (self.right + 34.0, self.bottom)]
    }
}

fn widest_tick(scale: Scale) -> f64 {
    scale.ticks(VERTICAL_TICKS).iter().map(|(_, label)| width(label)).fold(0.0, f64::max)
}

/// Writes a text that reads upwards.
pub(super) fn upright(canvas: &mut Canvas, (x, y): Point, text: &str) {
    let turn = format!(r#" transform="rotate(-90 {} {})""#, whole(x), whole(y));
    canvas.styled((x, y), Anchor::Middle, text, &turn);
}
