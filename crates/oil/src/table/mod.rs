//! Laboratories' tables and registers, read as they come.
//!
//! 1. A sheet is divided into tables and certificates (`sections`, `wording`), and a certificate is
//!    turned into a table (`certificate`).
//! 2. Each table is planned (`sheet`): its headers are understood (`heading`, `header`), its columns
//!    are chosen (`columns`), and every row gets its transformer and day (`owners`, `identity`).
//! 3. The rows become records (`records`), with their results (`measurer`), on all threads.
//!
//! The words for all this are data, in `headers.txt` and `cells.txt`.

mod body;
mod cells;
mod certificate;
mod columns;
mod columns_file;
mod contents;
mod header;
mod heading;
mod identity;
mod lab_column;
mod lab_table;
mod lexicon;
mod limits_file;
mod markers;
mod meaning;
mod measurer;
mod notes;
mod owners;
mod records;
mod sections;
mod sheet;
mod units;
mod vocabulary;
mod wording;

use std::path::Path;

use serde_json::{Map, Value, json};
use trafodiag_diagnosis::{Contents, Result};
use trafodiag_io::ReadOptions;

use crate::sample::Sample;
pub(crate) use cells::is_transformer_voltage;
pub use lab_column::LabColumn;
pub use lab_table::{LabRow, LabTable, UnreadRow};
pub use meaning::Meaning;

/// Every sheet, row and column of a file, as a record, a row of the register or something left out.
pub(crate) fn contents(path: &Path, options: &ReadOptions) -> Result<Contents<Sample>> {
    Ok(contents::read(path, options)?.contents)
}

/// What each column was taken to mean, its unit, and how many rows were read.
pub(crate) fn inspect(path: &Path, options: &ReadOptions) -> Result<Value> {
    let table = LabTable::read(path, options)?;
    let (mut columns, mut units) = (Map::new(), Map::new());
    for LabColumn { header, meaning, unit } in table.columns.iter().filter(|c| !c.header.is_empty())
    {
        // Of two columns with one header, the one that was used is shown.
        if columns.get(header).is_none_or(Value::is_null) {
            columns.insert(header.clone(), json!(meaning.map(|meaning| meaning.to_string())));
            units.extend(unit.map(|unit| (header.clone(), json!(unit))));
        }
    }
    let doubts = table.samples().flat_map(Sample::reservations).map(|doubt| doubt.message.as_str());
    let doubts = std::collections::BTreeSet::from_iter(doubts);
    Ok(json!({
        "rows": table.rows.len(),
        "unreadable_rows": table.rows.len() - table.samples().count(),
        "register_rows": table.register.len(),
        "columns": columns,
        "units": units,
        "not_read": doubts.into_iter().take(20).collect::<Vec<_>>(),
        "notes": table.notes,
    }))
}
