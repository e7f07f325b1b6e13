//! An assessment as a file, in the form that its name asks for.

use std::path::Path;

use trafodiag_diagnosis::{Error, Result, check_replaceable};
use trafodiag_fleet::Assessment;
use trafodiag_fleet::report_mark::is_report;
use trafodiag_io::{has_extension, write_atomically};

use crate::html::Html;
use crate::tables::{ranking_csv, workbook};

enum Form {
    Page,
    Workbook,
    Csv,
}

fn checked_form(path: &Path) -> Result<Form> {
    let form = if has_extension(path, &["html", "htm"]) || path.extension().is_none() {
        Form::Page
    } else if has_extension(path, &["xlsx"]) {
        Form::Workbook
    } else if has_extension(path, &["csv"]) {
        Form::Csv
    } else {
        let needed = "a report's name to end in .html, .xlsx or .csv";
        return Err(Error::unsuitable(path.display(), needed));
    };
    check_replaceable(path, "a report made by trafodiag", |_| is_report(path))?;
    Ok(form)
}

/// Checks that [`save`] may write to `path`, which is worth knowing before long work.
pub fn check_destination(path: impl AsRef<Path>) -> Result<()> {
    checked_form(path.as_ref()).map(drop)
}

/// Writes the report as a page (`.html`, or no extension), a workbook (`.xlsx`) or a table (`.csv`).
///
/// The file is written whole or not at all, and replaces nothing but an earlier report.
pub fn save(assessment: &Assessment, path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    Ok(match checked_form(path)? {
        Form::Page => write_atomically(path, Html::of_assessment(assessment)?.as_str().as_bytes()),
        Form::Workbook => write_atomically(path, &workbook(assessment)?),
        Form::Csv => write_atomically(path, &ranking_csv(assessment)?),
    }?)
}
