//! Assessments as a page, a workbook or a CSV table, and charts as SVG.
//!
//! [`save`] writes an assessment in the form that the file's name asks for. [`Html::of_assessment`]
//! is the page alone, [`Page`] builds any other page, and [`chart_svg`] draws one chart. A page is one
//! file that needs no network and is whole without its script. Names and labels stay text, whatever
//! is in them. This crate depends on no pipeline.
//!
//! ```
//! use trafodiag_diagnosis::{Basis, Date, Diagnosis, Indication, Severity};
//! use trafodiag_fleet::{Assessment, Finding, Transformer};
//!
//! let wet = Indication::new("quality", Severity::Act, Basis::Limit, "water 41 mg/kg");
//! let finding = Finding::new("oil", "lab.csv:2", Diagnosis::of(vec![wet]));
//! let fleet = vec![Transformer::new("T1", vec![finding], &["oil"])];
//! let assessment = Assessment::ranked(fleet, Date::constant(2026, 5, 4));
//!
//! let folder = tempfile::tempdir()?;
//! for name in ["fleet.html", "fleet.xlsx", "fleet.csv"] {
//!     trafodiag_report::save(&assessment, folder.path().join(name))?;
//! }
//! let table = std::fs::read_to_string(folder.path().join("fleet.csv"))?;
//! assert!(table.contains("1,T1,,act,30,2026-06-03,oil: water 41 mg/kg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assessment;
mod deadline;
mod html;
mod output;
mod page;
mod ranking;
mod sheet;
mod svg;
mod tables;

pub use html::Html;
pub use output::{check_destination, save};
pub use page::Page;
pub use svg::chart_svg;
