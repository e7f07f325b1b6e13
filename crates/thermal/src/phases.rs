//! Which pictures of a round are of like parts, going by their names.

use trafodiag_diagnosis::Record;
use trafodiag_io::{date_in_name, name_words};

/// The ways in which the three phases are named.
const PHASES: [&[&str]; 7] = [
    &["a", "b", "c"],
    &["u", "v", "w"],
    &["r", "s", "t"],
    &["r", "y", "b"],
    &["red", "yellow", "blue", "white"],
    &["left", "middle", "centre", "center", "right"],
    &["1", "2", "3"],
];
/// Words that say that the letter or number beside them names a phase.
const MARKERS: &str = "phase ph fase bushing terminal pole arrester cable h x y l";
/// Cameras number their files with at least so many digits.
const COUNTER_DIGITS: usize = 4;

/// The words of a picture's part and file name, without its date and the camera's counter.
pub(crate) struct Name(Vec<String>);

impl Name {
    pub fn of<M>(record: &Record<M>) -> Self {
        let stem = record.source.file.file_stem().unwrap_or_default().to_string_lossy();
        let stem = date_in_name(&stem, None).map_or(stem.to_string(), |dated| dated.rest);
        let pieces = [record.subject.part.as_deref(), Some(&stem), record.source.within.as_deref()];
        let is_counter =
            |word: &String| word.len() >= COUNTER_DIGITS && word.parse::<u64>().is_ok();
        Self(
            pieces
                .into_iter()
                .flatten()
                .flat_map(name_words)
                .filter(|word| !is_counter(word))
                .collect(),
        )
    }

    pub fn has_a_phase(&self) -> bool {
        self.0.iter().any(|word| PHASES.iter().any(|phases| phases.contains(&word.as_str())))
    }

    /// If the names differ in their phase alone, whether they also say that it is a phase, as
    /// `bushing A` and `H1` do and `a` does not.
    fn differs_by_phase(&self, other: &Self) -> Option<bool> {
        let (ours, theirs) = (&self.0, &other.0);
        let at = ours.iter().zip(theirs).position(|(a, b)| a != b)?;
        let (own, like) = (&ours[at], &theirs[at]);
        // The phase may be named twice, by the folder and by the file.
        let rest_is_alike = ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(a, b)| a == b || (a, b) == (own, like));
        let of_one_set =
            |set: &&[&str]| set.contains(&own.as_str()) && set.contains(&like.as_str());
        let is_marked = ours.iter().any(|word| {
            word != own
                && MARKERS.split(' ').any(|marker| word.strip_suffix('s').unwrap_or(word) == marker)
        });
        // A bare number counts pictures more often than phases.
        let is_counter = own.parse::<u8>().is_ok()
            && !at
                .checked_sub(1)
                .is_some_and(|before| MARKERS.split(' ').any(|marker| marker == ours[before]));
        (rest_is_alike && PHASES.iter().any(of_one_set) && !is_counter).then_some(is_marked)
    }

    /// Those of `others` that are the other phases of the same part. Names that do not say that
    /// they are phases must make a set of three.
    pub fn other_phases<T>(&self, others: impl Iterator<Item = (Self, T)>) -> Vec<T> {
        let found: Vec<_> = others
            .filter_map(|(name, other)| Some((self.differs_by_phase(&name)?, other)))
            .collect();
        let is_set = found.len() == 2;
        found
            .into_iter()
            .filter(|(is_marked, _)| is_set || *is_marked)
            .map(|(_, other)| other)
            .collect()
    }
}
