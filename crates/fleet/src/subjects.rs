//! The subjects of a list of records. A table has many rows for each, so that names are compared
//! once for each subject and not once for each row.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use trafodiag_diagnosis::Subject;

/// Whose each record of a list is. Equal subjects that do not share their memory are listed apart.
#[derive(Default)]
pub(crate) struct Subjects {
    pub distinct: Vec<Arc<Subject>>,
    /// For each record, an index into `distinct`.
    of_record: Vec<u32>,
}

impl Subjects {
    /// Notes the subjects of further records, and returns their places in `distinct`.
    pub fn extend(&mut self, subjects: &mut dyn Iterator<Item = &Arc<Subject>>) -> Range<usize> {
        let (start, mut known) = (self.distinct.len(), HashMap::new());
        let index = |subject: &Arc<Subject>| {
            *known.entry(Arc::as_ptr(subject)).or_insert_with(|| {
                self.distinct.push(Arc::clone(subject));
                (self.distinct.len() - 1) as u32
            })
        };
        self.of_record.extend(subjects.map(index));
        start..self.distinct.len()
    }

    /// The subject of the record with this number.
    pub fn of(&self, record: usize) -> &Arc<Subject> {
        &self.distinct[self.of_record[record] as usize]
    }

    /// The numbers of the records in each of so many groups, given the group of each of `distinct`.
    pub fn grouped(&self, group_of: &[usize], groups: usize) -> Vec<Vec<usize>> {
        let of_record = self.of_record.iter().map(|&subject| group_of[subject as usize]);
        let mut sizes = vec![0; groups];
        of_record.clone().for_each(|group| sizes[group] += 1);
        let mut members: Vec<Vec<usize>> = sizes.into_iter().map(Vec::with_capacity).collect();
        of_record.enumerate().for_each(|(record, group)| members[group].push(record));
        members
    }
}
