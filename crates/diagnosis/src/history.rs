//! What a pipeline is shown when it examines one measurement.

use std::collections::HashMap;

use jiff::civil::Date;

use crate::contents::Nameplate;
use crate::record::Record;

/// A record that could be read.
#[derive(Debug)]
pub struct Measured<'a, M> {
    /// The measurement.
    pub value: &'a M,
    /// Its source, subject, test and date.
    pub record: &'a Record<M>,
}

impl<M> Clone for Measured<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Measured<'_, M> {}

impl<'a, M> Measured<'a, M> {
    /// The measurement of a record, unless that could not be read.
    pub fn of(record: &'a Record<M>) -> Option<Self> {
        Some(Self { value: record.value.as_ref().ok()?, record })
    }

    /// The day on which it was taken.
    pub fn taken(&self) -> Option<Date> {
        self.record.taken
    }

    /// [`Record::test`], or the empty text.
    pub fn test(&self) -> &'a str {
        self.record.test.as_deref().unwrap_or_default()
    }
}

/// One measurement, with all that was known of its part on the day when it was taken.
#[derive(Debug)]
pub struct History<'a, M> {
    /// The measurement to examine.
    pub latest: Measured<'a, M>,
    /// For a kind that is [`Pipeline::CUMULATIVE`](crate::Pipeline::CUMULATIVE): the part's dated
    /// measurements up to and including that day, oldest first, with `latest` among them. Those of
    /// one day come in no particular order. It is empty when `latest` stands alone.
    pub past: &'a [Measured<'a, M>],
    /// What [`Pipeline::choose_references`](crate::Pipeline::choose_references) chose. None of them
    /// is `latest`, or a copy of it.
    pub references: &'a [Measured<'a, M>],
    /// The measurements of this kind that were taken on the transformer on the same day, with
    /// `latest` among them: the other phases, or like parts. It is empty when there are no others.
    pub round: &'a [Measured<'a, M>],
    /// What the register says of the part.
    pub nameplate: Option<&'a Nameplate>,
}

impl<M> Clone for History<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for History<'_, M> {}

impl<'a, M> History<'a, M> {
    /// A measurement of which nothing else is known.
    pub fn alone(latest: Measured<'a, M>) -> Self {
        Self { latest, past: &[], references: &[], round: &[], nameplate: None }
    }

    /// The rest of [`History::round`].
    pub fn peers(&self) -> impl Iterator<Item = Measured<'a, M>> + use<'a, M> {
        let latest = self.latest.record;
        self.round.iter().copied().filter(move |peer| !std::ptr::eq(peer.record, latest))
    }
}

/// The references that a measurement may be compared with.
#[derive(Debug)]
pub struct References<'a, M> {
    all: Vec<Measured<'a, M>>,
    by_test: HashMap<&'a str, Vec<Measured<'a, M>>>,
    /// Whether the caller named one file as the reference, so that it serves whatever it is called.
    pub is_one_named_file: bool,
}

impl<'a, M> References<'a, M> {
    /// Indexes references by their test.
    pub fn new(all: Vec<Measured<'a, M>>) -> Self {
        let mut by_test: HashMap<_, Vec<_>> = HashMap::new();
        all.iter().for_each(|entry| by_test.entry(entry.test()).or_default().push(*entry));
        Self { all, by_test, is_one_named_file: false }
    }

    /// All of them.
    pub fn all(&self) -> &[Measured<'a, M>] {
        &self.all
    }

    /// Those of this [`Measured::test`], found in constant time.
    pub fn of_test(&self, test: &str) -> &[Measured<'a, M>] {
        self.by_test.get(test).map_or(&[], Vec::as_slice)
    }
}
