//! Charts as data. The report crate draws them.

use ndarray::Array2;

/// A chart, with no word on colours or sizes.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// What it shows.
    pub title: String,
    /// The horizontal axis, with its unit: `frequency (Hz)`.
    pub x_label: String,
    /// The vertical axis, with its unit.
    pub y_label: String,
    /// The data.
    pub plot: Plot,
}

impl Chart {
    /// A chart with its title, axes and data.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        plot: Plot,
    ) -> Self {
        Self { title: title.into(), x_label: x_label.into(), y_label: y_label.into(), plot }
    }
}

/// The data of a chart.
#[derive(Clone, Debug, PartialEq)]
pub enum Plot {
    /// Lines and points.
    Lines {
        /// The series, which the legend names.
        series: Vec<Series>,
        /// Limits and band edges.
        rules: Vec<Rule>,
        /// Whether the horizontal axis is logarithmic.
        log_x: bool,
    },
    /// Bars, side by side when there are several series.
    Bars {
        /// The name under each group of bars.
        categories: Vec<String>,
        /// Each series' name, and its height for every category.
        series: Vec<(String, Vec<f64>)>,
    },
    /// A grid of values shown as colours, such as a spectrogram or temperatures.
    Heatmap {
        /// The values, top row first. Keep it to a few hundred cells a side.
        values: Array2<f32>,
        /// The axis values at the left and right edges.
        x_range: (f64, f64),
        /// The axis values at the bottom and top edges.
        y_range: (f64, f64),
        /// What the colours mean, with the unit: `level (dB)`.
        scale: String,
    },
    /// A picture in its own colours, on axes of pixels.
    Picture {
        /// Red, green and blue, top row first. Keep it to a few hundred pixels a side.
        pixels: Array2<[u8; 3]>,
        /// The width and height of the original, in pixels.
        size: (usize, usize),
    },
    /// A confusion matrix.
    Confusion {
        /// The classes of both axes.
        classes: Vec<String>,
        /// True class by row, given class by column.
        counts: Array2<usize>,
    },
}

impl Plot {
    /// Series on linear axes, without rules.
    pub fn lines(series: Vec<Series>) -> Self {
        Self::Lines { series, rules: Vec::new(), log_x: false }
    }
}

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marks {
    /// A line through the points.
    Line,
    /// The points alone.
    Points,
    /// Both.
    LineAndPoints,
}

/// Named points.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// The name in the legend.
    pub name: String,
    /// The points as (x, y), in the axes' units. Those that are not finite are left out.
    pub points: Vec<(f64, f64)>,
    /// How they are drawn.
    pub marks: Marks,
}

impl Series {
    /// A named series.
    pub fn new(
        name: impl Into<String>,
        marks: Marks,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), marks }
    }
}

/// A labelled line across a chart.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// At this x, such as a band edge.
    Vertical(f64, String),
    /// At this y, such as a limit.
    Horizontal(f64, String),
}
