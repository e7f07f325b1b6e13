//! Assessments and charts as HTML and SVG.
//!
//! [`Html::of_assessment`] is the report that an engineer signs, [`Page`] builds any other page,
//! and [`chart_svg`] draws one chart. A page is one file that needs no network and runs no script.
//! Names and labels stay text, whatever is in them. This crate knows no pipeline.
//!
//! ```
//! use trafodiag_diagnosis::{Chart, Marks, Plot, Series};
//! use trafodiag_report::{Page, chart_svg};
//!
//! let water = Series::new("T1", Marks::LineAndPoints, [(2021.0, 12.0), (2023.0, 17.0), (2025.0, 26.0)]);
//! let chart = Chart::new("Water in the oil", "year", "water (mg/kg)", Plot::lines(vec![water]));
//! assert!(chart_svg(&chart)?.contains("water (mg/kg)"));
//!
//! let html = Page::new("Trend").paragraph("Water < 30 mg/kg so far.").charts([chart]).to_html()?;
//! assert!(!html.as_str().contains("Water <"));
//! # Ok::<(), trafodiag_report::Error>(())
//! ```

mod assessment;
mod error;
mod html;
mod page;
mod svg;

pub use error::{Error, Result};
pub use html::Html;
pub use page::Page;
pub use svg::chart_svg;
