//! Charts as data. The report crate draws them.

use ndarray::Array2;
use trafodiag_io::Date;

/// A chart, with no word on colours or sizes.
///
/// ```
/// use trafodiag_diagnosis::{Chart, Plot, Rule, Series};
///
/// let water = Series::dated("", [("2021-05-03".parse()?, 12.0), ("2024-04-09".parse()?, 26.0)]);
/// let rules = vec![Rule::Horizontal(30.0, "poor: 30".into())];
/// let plot = Plot::Lines { series: vec![water], rules, log_x: false };
/// let chart = Chart::over_time("Water in the oil", "water (mg/kg)", plot);
/// assert!(chart.dated);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chart {
    /// What it shows.
    pub title: String,
    /// The horizontal axis, with its unit: `frequency (Hz)`.
    pub x_label: String,
    /// The vertical axis, with its unit.
    pub y_label: String,
    /// The data.
    pub plot: Plot,
    /// How to read it, in a sentence or two, with any abbreviation put into words. It may be empty.
    pub caption: String,
    /// Whether the horizontal axis of lines is dates, each given as [`Chart::day`].
    pub dated: bool,
    /// Whether the vertical axis of lines is logarithmic. Values of zero or less lie on its lower edge.
    pub log_y: bool,
    /// The values at the two ends of a heatmap's colours, in place of its least and greatest.
    pub colour_range: Option<(f64, f64)>,
    /// Places to point out, as x and y in the axes' units and a short label.
    pub spots: Vec<(f64, f64, String)>,
}

impl Chart {
    /// A chart with its title, axes and data.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        plot: Plot,
    ) -> Self {
        Self {
            title: title.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            plot,
            caption: String::new(),
            dated: false,
            log_y: false,
            colour_range: None,
            spots: Vec::new(),
        }
    }

    /// A chart of [`Series::dated`] lines.
    pub fn over_time(title: impl Into<String>, y_label: impl Into<String>, plot: Plot) -> Self {
        Self { dated: true, ..Self::new(title, "", y_label, plot) }
    }

    /// A date's place on the axis of a chart over time: the days since 1970-01-01.
    pub fn day(date: Date) -> f64 {
        date.duration_since(Date::constant(1970, 1, 1)).as_hours() as f64 / 24.0
    }

    /// Sets the caption.
    #[must_use]
    pub fn captioned(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    /// Makes the vertical axis logarithmic.
    #[must_use]
    pub fn with_log_y(self) -> Self {
        Self { log_y: true, ..self }
    }

    /// Fixes a heatmap's colours, so that two heatmaps can be compared.
    #[must_use]
    pub fn with_colour_range(self, low: f64, high: f64) -> Self {
        Self { colour_range: Some((low, high)), ..self }
    }

    /// Points out a place on lines, a heatmap or a picture.
    #[must_use]
    pub fn with_spot(mut self, x: f64, y: f64, label: impl Into<String>) -> Self {
        self.spots.push((x, y, label.into()));
        self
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
    /// A figure of named zones with a path through them, such as Duval's triangle. It has no axes,
    /// and is drawn to one scale with y upwards.
    Zones {
        /// Each zone's short name and its corners.
        zones: Vec<(String, Vec<(f64, f64)>)>,
        /// Words that stand just outside the figure, at these places on its outline: `100% methane`.
        labels: Vec<(f64, f64, String)>,
        /// The measurements, oldest first, each with a label that may be empty. The last one stands out.
        path: Vec<(f64, f64, String)>,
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

    /// A line with a point for each date, for [`Chart::over_time`].
    pub fn dated(name: impl Into<String>, points: impl IntoIterator<Item = (Date, f64)>) -> Self {
        let points = points.into_iter().map(|(date, value)| (Chart::day(date), value));
        Self::new(name, Marks::LineAndPoints, points)
    }
}

/// A labelled line across a chart.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// At this x, such as a band edge.
    Vertical(f64, String),
    /// At this y, such as a limit.
    Horizontal(f64, String),
    /// A named stretch from one x to another, such as a band of frequencies.
    Band(f64, f64, String),
}
