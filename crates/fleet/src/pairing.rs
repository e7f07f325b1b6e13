//! Which references serve which measurement.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use trafodiag_diagnosis::{
    Error, Measured, Pipeline, Record, ReferenceUse, References, Result, Setting,
};
use trafodiag_io::fold_name;

use crate::location::NESTED;

/// The references of one measurement. Measurements that have the same ones share the list.
pub(crate) type Served<'a, M> = Arc<[Measured<'a, M>]>;

/// What was found for one measurement.
pub(crate) struct Pairing<'a, M> {
    pub references: Result<Served<'a, M>>,
    /// Why it lacks the references that it seems to have.
    pub doubt: Option<&'static str>,
}

const ONLY_COPIES: &str =
    "its reference is the same measurement or a copy of it, which shows no change";
const NONE_SERVES: &str = "none of the given references is for its part";

/// The folded names of the folders that give a record's part. A channel is a part, but has the
/// references of its file.
fn scope_of<M>(record: &Record<M>) -> Vec<String> {
    let names = record.subject.part.iter().flat_map(|part| part.split(NESTED));
    names.filter(|&name| Some(name) != record.source.within.as_deref()).map(fold_name).collect()
}

fn folder_of<M>(record: &Record<M>) -> &Path {
    record.source.file.parent().unwrap_or(Path::new(""))
}

/// The references of the same channel; or else those of files with one channel; or else the first
/// channel of each file.
fn of_channel<'a, M>(
    references: &[Measured<'a, M>],
    channel: Option<&str>,
) -> Vec<Measured<'a, M>> {
    let channel_of = |one: &Measured<'a, M>| one.record.source.within.as_deref();
    let present = |wanted: &Option<&str>| references.iter().any(|one| channel_of(one) == *wanted);
    let chosen = [channel, None].into_iter().find(present).or(references.first().map(channel_of));
    references.iter().copied().filter(|one| Some(channel_of(one)) == chosen).collect()
}

/// The folded names of a reference's part, and the folder that it lies in.
type Placement<'a> = (Vec<String>, &'a Path);

/// The marked references of one transformer and kind, or those that a caller named.
pub(crate) struct ReferenceIndex<'a, P: Pipeline> {
    pipeline: &'a P,
    by_place: BTreeMap<Placement<'a>, Vec<Measured<'a, P::Measurement>>>,
    fingerprints: HashMap<usize, u64>,
    /// For references that a caller named, whether they are a single file.
    named: Option<bool>,
}

/// Tells records apart without comparing them.
pub(crate) fn address<M>(measured: &Measured<'_, M>) -> usize {
    std::ptr::from_ref(measured.record).addr()
}

impl<'a, P: Pipeline> ReferenceIndex<'a, P> {
    pub fn new(
        pipeline: &'a P,
        references: &'a [&'a Record<P::Measurement>],
        named: Option<bool>,
    ) -> Self {
        let mut reference_index =
            Self { pipeline, by_place: BTreeMap::new(), fingerprints: HashMap::new(), named };
        for reference in references.iter().copied().filter_map(Measured::of) {
            reference_index
                .fingerprints
                .extend(P::fingerprint(reference.value).map(|print| (address(&reference), print)));
            let folder = if named.is_some() { Path::new("") } else { folder_of(reference.record) };
            reference_index
                .by_place
                .entry((scope_of(reference.record), folder))
                .or_default()
                .push(reference);
        }
        reference_index
    }

    /// The references for the most of this part's name, and of those the nearest to its folder.
    fn offer(&self, scope: &[String], folder: &Path) -> References<'a, P::Measurement> {
        let nearness = |(theirs, place): &Placement<'_>| {
            let shared = place.iter().zip(folder).take_while(|(a, b)| a == b).count();
            scope.starts_with(theirs).then_some((theirs.len(), shared))
        };
        let best = self.by_place.keys().filter_map(nearness).max();
        let nearest =
            self.by_place.iter().filter(|(key, _)| best.is_some() && nearness(key) == best);
        let mut offered =
            References::new(nearest.flat_map(|(_, references)| references).copied().collect());
        offered.is_one_named_file = self.named == Some(true);
        offered
    }

    fn fingerprint(&self, measured: &Measured<'_, P::Measurement>) -> Option<u64> {
        self.fingerprints
            .get(&address(measured))
            .copied()
            .or_else(|| P::fingerprint(measured.value))
    }

    /// Finds the references of each measurement. `earliest(i)` are those that serve the i-th where
    /// no marked one does.
    pub fn pair(
        &self,
        measured: &[Measured<'a, P::Measurement>],
        earliest: impl Fn(usize) -> Vec<Measured<'a, P::Measurement>>,
    ) -> Vec<Pairing<'a, P::Measurement>> {
        let mut groups: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, one) in measured.iter().enumerate() {
            let channel = one
                .record
                .source
                .within
                .as_deref()
                .filter(|_| P::REFERENCE == ReferenceUse::Healthy);
            groups
                .entry((scope_of(one.record), folder_of(one.record), channel))
                .or_default()
                .push(index);
        }
        let mut pairings = Vec::with_capacity(measured.len());
        for ((scope, folder, channel), members) in groups {
            let offered = self.offer(&scope, folder);
            if P::REFERENCE == ReferenceUse::Healthy {
                let healthy = of_channel(offered.all(), channel);
                let judged = members.iter().map(|&index| measured[index]);
                let Pairing { references, doubt } = self.without_copies(healthy, judged);
                pairings.extend(
                    members
                        .iter()
                        .map(|&index| (index, Pairing { references: references.clone(), doubt })),
                );
            } else {
                pairings.extend(members.iter().map(|&index| {
                    (index, self.choose(measured[index], &offered, earliest(index)))
                }));
            }
        }
        pairings.sort_by_key(|&(index, _)| index);
        pairings.into_iter().map(|(_, pairing)| pairing).collect()
    }

    fn choose(
        &self,
        measured: Measured<'a, P::Measurement>,
        marked: &References<'a, P::Measurement>,
        earliest: Vec<Measured<'a, P::Measurement>>,
    ) -> Pairing<'a, P::Measurement> {
        let among = |offered: &References<'a, _>| match offered.all() {
            [] => Ok(Vec::new()),
            _ => self.pipeline.choose_references(measured, offered),
        };
        let chosen = match among(marked) {
            Ok(chosen) if !chosen.is_empty() => Ok(chosen),
            _ if !earliest.is_empty() => among(&References::new(earliest)),
            none => none,
        };
        match chosen {
            Ok(chosen) => self.without_copies(chosen, [measured].into_iter()),
            Err(error) => Pairing { references: Err(error), doubt: None },
        }
    }

    fn without_copies(
        &self,
        mut references: Vec<Measured<'a, P::Measurement>>,
        judged: impl Iterator<Item = Measured<'a, P::Measurement>> + Clone,
    ) -> Pairing<'a, P::Measurement> {
        if references.is_empty() {
            let doubt = (self.named.is_some() && !self.by_place.is_empty()).then_some(NONE_SERVES);
            return Pairing { references: Ok(Arc::default()), doubt };
        }
        let prints: HashSet<u64> =
            judged.clone().filter_map(|one| self.fingerprint(&one)).collect();
        let sources: HashSet<_> = judged.map(|one| &one.record.source).collect();
        references.retain(|one| {
            !sources.contains(&one.record.source)
                && self.fingerprint(one).is_none_or(|print| !prints.contains(&print))
        });
        Pairing {
            doubt: references.is_empty().then_some(ONLY_COPIES),
            references: Ok(references.into()),
        }
    }
}

/// The error for a measurement that cannot be judged because of a [`Pairing::doubt`].
pub(crate) fn unserved(doubt: &str) -> Error {
    Error::other(doubt).settled_by(Setting::Reference)
}
