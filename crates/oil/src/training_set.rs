//! A laboratory's table as a labelled set.

use std::path::Path;

use trafodiag_diagnosis::{Error, Result};
use trafodiag_io::{ReadOptions, TABLE_EXTENSIONS, list_files};
use trafodiag_learning::{Dataset, Example};

use crate::sample::{BAD, GOOD, Sample};
use crate::table::LabTable;

impl Sample {
    /// The sample labelled by its measured tension and grouped by its transformer. `None` if it
    /// has no tension, or is not mineral oil from the main tank.
    pub fn into_example(mut self) -> Option<Example<Self>> {
        let bad = self.measured_bad().filter(|_| self.is_main_tank_mineral() && !self.excluded)?;
        let group = self.unit.as_deref().map(str::to_owned);
        self.tension_is_label = true;
        let mut example = Example::new(if bad { BAD } else { GOOD }, self);
        example.group = group;
        Some(example)
    }
}

/// Reads a table, or a folder of them. Rows that teach nothing are counted in the notes.
pub(crate) fn read(path: &Path, options: &ReadOptions) -> Result<Dataset<Sample>> {
    let mut set: Dataset<Sample> = std::iter::empty().collect();
    let (mut rows, mut unread, mut first_error) = (0, 0, None);
    for file in list_files(path, TABLE_EXTENSIONS)? {
        let (table, file) = (LabTable::read(&file, options)?, file.display().to_string());
        set.simulated |= table.simulated;
        set.notes.extend(table.notes);
        rows += table.rows.len();
        for row in table.rows {
            let name = format!("{file}:{}", row.line);
            match row.sample.map(Sample::into_example) {
                Ok(Some(mut example)) => {
                    example.name = Some(name);
                    set.examples.push(example);
                }
                Ok(None) => {}
                Err(row) => {
                    unread += 1;
                    first_error.get_or_insert(row.error);
                }
            }
        }
    }
    if set.examples.is_empty() {
        let found = format!("no measured interfacial tension of mineral oil in {}", path.display());
        let none = || Error::unsuitable(found, "an IFT column to label the rows by");
        return Err(first_error.filter(|_| unread == rows).map_or_else(none, Error::from));
    }
    set.notes.extend(
        first_error
            .map(|error| format!("unreadable rows, left out: {unread}; the first is {error}")),
    );
    if let unlabelled @ 1.. = rows - unread - set.examples.len() {
        set.notes.push(format!(
            "rows with no interfacial tension or of another fluid, left out: {unlabelled}"
        ));
    }
    Ok(set)
}
