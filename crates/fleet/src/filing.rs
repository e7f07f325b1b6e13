//! A file of one transformer that is read only when its turn comes, so that a fleet's sound and
//! pictures are never in memory together.

use std::borrow::Borrow;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::civil::Date;
use trafodiag_diagnosis::{Contents, Error, Pipeline, Subject, on_all_threads};

use crate::location::joined;
use crate::names::{measured_thing, stem_of};
use crate::results::failed;

/// A file, with what its name and folders say.
#[derive(Clone, Debug)]
pub(crate) struct Filing {
    pub path: PathBuf,
    pub subject: Arc<Subject>,
    pub taken: Option<Date>,
    pub is_reference: bool,
}

/// Reads the files on all threads.
pub(crate) fn read_all<P: Pipeline>(
    filings: &[impl Borrow<Filing> + Sync],
    pipeline: &P,
) -> Vec<Contents<P::Measurement>> {
    on_all_threads(filings.len(), &|index| filings[index].borrow().read(pipeline))
}

impl Filing {
    /// A file that a caller named, which is of no transformer in particular.
    pub fn named(path: PathBuf, part: Option<String>, taken: Option<Date>) -> Self {
        let subject = Arc::new(Subject { part, ..Subject::default() });
        Self { path, subject, taken, is_reference: false }
    }

    /// Reads the file. If it cannot be read, or holds nothing, that is its one record.
    pub fn read<P: Pipeline>(&self, pipeline: &P) -> Contents<P::Measurement> {
        let failed = |error| failed(&self.path, error);
        let mut contents = pipeline.read(&self.path).unwrap_or_else(failed);
        if contents.records.is_empty()
            && contents.skipped.is_empty()
            && contents.register.is_empty()
        {
            contents = failed(Error::unsuitable("no measurement", "at least one"));
        }
        let test: Arc<str> = measured_thing(&stem_of(&self.path)).into();
        for record in &mut contents.records {
            record.subject = match &record.subject.part {
                None => Arc::clone(&self.subject),
                Some(own) => {
                    let part = joined(self.subject.part.iter().chain([own]));
                    Arc::new(Subject { part, ..Subject::clone(&self.subject) })
                }
            };
            record.test.get_or_insert_with(|| Arc::clone(&test));
            record.taken = record.taken.or(self.taken);
            record.is_reference = self.is_reference;
        }
        contents
    }
}
