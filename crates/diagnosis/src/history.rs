//! What a pipeline is shown when it examines one measurement.

use std::collections::HashMap;
use std::sync::OnceLock;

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
    /// `latest` among them: the other phases, or similar components. It is empty when there are no others.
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

type Index<'a, M> = OnceLock<HashMap<String, Vec<Measured<'a, M>>>>;

/// The references that a measurement may be compared with.
#[derive(Debug)]
pub struct References<'a, M> {
    all: Vec<Measured<'a, M>>,
    by_test: Index<'a, M>,
    by_key: Index<'a, M>,
    /// Whether the caller named one file as the reference, so that it serves whatever it is called.
    pub is_one_named_file: bool,
}

impl<'a, M> References<'a, M> {
    /// These references, not named by a caller.
    pub fn new(all: Vec<Measured<'a, M>>) -> Self {
        Self { all, by_test: OnceLock::new(), by_key: OnceLock::new(), is_one_named_file: false }
    }

    /// All of them.
    pub fn all(&self) -> &[Measured<'a, M>] {
        &self.all
    }

    /// Those of this [`Measured::test`], found in constant time.
    pub fn of_test(&self, test: &str) -> &[Measured<'a, M>] {
        self.look_up(&self.by_test, test, |reference| vec![reference.test().to_owned()])
    }

    /// Those that have `key` among their `keys_of`, found in constant time. The first call builds
    /// the index, so a kind passes the same function every time.
    pub fn with_key(
        &self,
        key: &str,
        keys_of: fn(Measured<'a, M>) -> Vec<String>,
    ) -> &[Measured<'a, M>] {
        self.look_up(&self.by_key, key, keys_of)
    }

    fn look_up<'i>(
        &self,
        index: &'i Index<'a, M>,
        key: &str,
        keys_of: fn(Measured<'a, M>) -> Vec<String>,
    ) -> &'i [Measured<'a, M>] {
        let index = index.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>> = HashMap::new();
            for &reference in &self.all {
                keys_of(reference)
                    .into_iter()
                    .for_each(|key| index.entry(key).or_default().push(reference));
            }
            index
        });
        index.get(key).map_or(&[], Vec::as_slice)
    }
}
