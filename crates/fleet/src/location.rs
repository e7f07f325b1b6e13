//! What the folders above a file say of it.

use std::path::Path;

use jiff::civil::Date;
use trafodiag_diagnosis::{Pipeline, ReferenceUse};
use trafodiag_io::{DateOrder, date_in_name, fold_name, has_extension};

use crate::names::{date_of, marks_reference, measured_thing, stem_of};

/// Stands between the names of nested parts, and of nested sites.
pub(crate) const NESTED: &str = " / ";

/// What the folder reader knows of a kind of measurement.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kind {
    pub name: &'static str,
    pub folders: &'static [&'static str],
    pub extensions: &'static [&'static str],
    pub reference: ReferenceUse,
    pub cumulative: bool,
}

impl Kind {
    pub fn of<P: Pipeline>() -> Self {
        Self {
            name: P::KIND,
            folders: P::FOLDERS,
            extensions: P::EXTENSIONS,
            reference: P::REFERENCE,
            cumulative: P::CUMULATIVE,
        }
    }

    pub fn reads(&self, file: &Path) -> bool {
        has_extension(file, self.extensions)
    }

    fn owns(&self, folded_folder: &str) -> bool {
        self.folders.iter().chain([&self.name]).any(|name| fold_name(name) == folded_folder)
    }
}

/// Where a file lies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Location {
    /// The names above the kind's folder, outermost first: the site's, and last the transformer's.
    pub above: Vec<String>,
    /// The kind whose folder it lies in.
    pub kind: Option<usize>,
    /// The names below the kind's folder: the part's.
    pub below: Vec<String>,
    /// For a reference, how many of `below` lie above the name that marks it.
    pub marked_after: Option<usize>,
    pub date: Option<Date>,
}

impl Location {
    /// `folders` lead from the assessed folder to `file`.
    pub fn of(file: &Path, folders: &[String], kinds: &[Kind], order: Option<DateOrder>) -> Self {
        let dates: Vec<_> = folders.iter().map(|name| date_in_name(name, order)).collect();
        let rest = |at: usize| dates[at].as_ref().map_or(&folders[at], |found| &found.rest);
        let kind_at = |at: usize| {
            let folded = fold_name(rest(at));
            Some((at, kinds.iter().position(|kind| kind.owns(&folded))?))
        };
        // `thermal/fans/today.jpg` is a picture of the fans, and `cooling/thermal/today.jpg` too.
        let named: Vec<(usize, usize)> = (0..folders.len()).filter_map(kind_at).collect();
        let chosen =
            named.iter().find(|&&(_, kind)| kinds[kind].reads(file)).or(named.first()).copied();
        let takes_references =
            chosen.is_some_and(|(_, kind)| kinds[kind].reference != ReferenceUse::Unused);

        let (mut location, mut dated) =
            (Self { kind: chosen.map(|(_, kind)| kind), ..Self::default() }, Vec::new());
        for (at, name) in folders.iter().enumerate() {
            let is_below = chosen.is_some_and(|(place, _)| at > place);
            let is_kind = named
                .iter()
                .any(|&(place, kind)| place == at && (!is_below || Some(kind) == location.kind));
            // Above the kind, `Factory Road` is a substation and `Factory 2009` is not.
            let is_mark = marks_reference(name) && (is_below || measured_thing(name).is_empty());
            if is_mark && takes_references {
                location.marked_after.get_or_insert(location.below.len());
            }
            if is_kind || is_mark || dates[at].as_ref().is_some_and(|found| found.leads) {
                dated.extend(dates[at].clone());
            } else if is_below {
                // `H1 2026` and `H1 2027` are one part on two days.
                location.below.push(rest(at).clone());
                dated.extend(dates[at].clone());
            } else {
                location.above.push(name.clone());
            }
        }
        if takes_references && marks_reference(&stem_of(file)) {
            location.marked_after.get_or_insert(location.below.len());
        }
        Self { date: date_of(file, &dated, order), ..location }
    }

    /// The same for a file that the caller named, all of whose folders count as lying below the kind's.
    pub fn inside(kind: Kind, file: &Path, folders: &[String], order: Option<DateOrder>) -> Self {
        let folders = [&[kind.name.to_owned()], folders].concat();
        Self::of(file, &folders, &[kind], order)
    }
}

/// The names of the folders that lead from `root` to `file`.
pub(crate) fn folders_between(root: &Path, file: &Path) -> Vec<String> {
    let inside = file.strip_prefix(root).ok().and_then(Path::parent).unwrap_or(Path::new(""));
    inside.iter().map(|name| name.to_string_lossy().into_owned()).collect()
}

/// Nested names as one, if there are any.
pub(crate) fn joined<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let names: Vec<&str> = names.into_iter().map(String::as_str).collect();
    (!names.is_empty()).then(|| names.join(NESTED))
}
