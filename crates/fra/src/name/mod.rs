//! What a name says about which trace of a test it stands for.

mod parse;
mod terminal;

use std::ffi::OsStr;
use std::fmt;
use std::path::Path;

use parse::{Others, Parts, side, unit_place};
use terminal::Ends;
use trafodiag_io::fold_name;

/// Which test a trace is of, by its own name and those of its file and folder.
#[derive(Clone, Debug)]
pub(crate) struct TraceName {
    parts: Parts,
    /// The words that say nothing of the test, but may name the transformer.
    context: Vec<String>,
    /// The words of the folder's name.
    folder: Vec<String>,
    /// The names of the file and the trace as they stand, less their case and punctuation.
    spelling: String,
}

impl TraceName {
    /// The name of a trace in this file. `own` is what the file calls it, and may be empty.
    pub fn of(path: &Path, own: &str, is_alone: bool) -> Self {
        let text = |name: Option<&OsStr>| name.unwrap_or_default().to_string_lossy().into_owned();
        let stem = text(path.file_stem());
        let spelling = fold_name(&format!("{stem} {own}"));
        let (own, file) = (Parts::of(own), Parts::of(&stem));
        // A program's own name for a lone trace, such as `Trace 1`, says less than the file's.
        let (mut parts, mut context) = if is_alone && !own.is_certain && !own.is_lead_check {
            (file.within(&own), Vec::new())
        } else {
            (own.within(&file), file.words)
        };
        if let Some(at) = unit_place(&parts.words) {
            context.extend(parts.words.drain(at..at + 2));
        }
        // A folder may name the winding, the test or the tap. But `short-circuit` beside a file
        // that names no terminals may as well be a class of faults.
        let folder = Parts::of(&text(path.parent().and_then(Path::file_name)));
        let is_of_test = folder.is_certain || folder.words.iter().all(|word| side(word).is_some());
        if parts.is_blank() && is_of_test && !folder.is_blank() {
            parts = folder.clone().within(&parts);
        } else if parts.is_certain && is_of_test {
            parts = parts.within(&folder);
        }
        if parts.ends.is_some() {
            context.append(&mut parts.words);
        }
        Self { parts, context, folder: folder.words, spelling }
    }

    /// Whether this is the check of the instrument and its leads, and so no winding.
    #[cfg(feature = "files")]
    pub fn is_lead_check(&self) -> bool {
        self.parts.is_lead_check
    }

    /// Whether the name says that another winding was shorted for the sweep.
    pub fn is_short_circuit_test(&self) -> bool {
        self.shorted().is_some()
    }

    /// Whether the name says nothing about which trace it is, as `factory` and `today` do not.
    pub fn is_blank(&self) -> bool {
        self.parts.is_blank()
    }

    /// Whether the other name says nothing that this one does not, as `bank` beside `bank, wet`.
    pub fn extends(&self, other: &Self) -> bool {
        other.parts.ends.is_none() && self.parts.words.starts_with(&other.parts.words)
    }

    /// The keys to look a reference up by, from the closest likeness to the loosest.
    pub fn keys(&self) -> Vec<String> {
        let (folder, context) = (self.folder.join(" "), self.context.join(" "));
        vec![
            format!("folder and spelling {self}/{folder}/{}", self.spelling),
            format!("folder and context {self}/{folder}/{context}"),
            format!("spelling {self}/{}", self.spelling),
            format!("context {self}/{context}"),
            format!("test {self}"),
            format!("connection {}", self.connection()),
        ]
    }

    /// Why a trace of this name is surely not of the same test as the other, if it is not.
    pub fn conflict(&self, other: &Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.parts, &other.parts);
        let both_certain = ours.is_certain && theirs.is_certain;
        let both_stated = ours.others.and(theirs.others).is_some();
        if both_certain && ours.ends != theirs.ends {
            Some("other terminals")
        } else if (both_certain || both_stated) && self.shorted() != other.shorted() {
            Some("a test with the other windings connected differently")
        } else if ours.tap.as_ref().zip(theirs.tap.as_ref()).is_some_and(|(a, b)| a != b) {
            Some("another tap")
        } else {
            None
        }
    }

    /// Whether nothing in the two names says that they are of different tests or transformers.
    pub fn may_repeat(&self, other: &Self) -> bool {
        self.conflict(other).is_none() && self.is_same_unit(other)
    }

    /// Whether the words around the two names, such as `T7` or the folder `HV`, agree.
    pub fn is_same_unit(&self, other: &Self) -> bool {
        fn agree<T: PartialEq>(ours: Option<T>, theirs: Option<T>) -> bool {
            ours.zip(theirs).is_none_or(|(a, b)| a == b)
        }
        let winding = |name: &Self| name.folder.iter().find_map(|word| side(word));
        agree(self.unit(), other.unit()) && agree(winding(self), winding(other))
    }

    /// Whether both names surely state terminals, and those are of the two outer phases.
    pub fn is_opposite(&self, other: &Self) -> bool {
        self.parts.is_certain && other.parts.is_certain && self.mirrors(other)
    }

    /// Whether the other is the same test of the other outer phase, named in the same way.
    pub fn is_twin(&self, other: &Self) -> bool {
        self.mirrors(other) && self.parts.tap == other.parts.tap && self.context == other.context
    }

    fn mirrors(&self, other: &Self) -> bool {
        let are_outer = |(ours, theirs): (Ends, Ends)| {
            ours.limb().1.abs_diff(theirs.limb().1) == 2
                && ours.without_phases() == theirs.without_phases()
        };
        self.parts.ends.zip(other.parts.ends).is_some_and(are_outer)
            && self.shorted() == other.shorted()
    }

    fn shorted(&self) -> Option<Others> {
        self.parts.others.filter(|&others| others != Others::Open)
    }

    /// The number of the transformer that the name or its folder mentions.
    fn unit(&self) -> Option<&str> {
        [&self.context, &self.folder]
            .into_iter()
            .find_map(|words| Some(&*words[unit_place(words)? + 1]))
    }

    /// The canonical name without its tap.
    fn connection(&self) -> String {
        let what =
            self.parts.ends.map_or_else(|| self.parts.words.join(" "), |ends| ends.to_string());
        let how = match self.shorted() {
            Some(Others::Shorted(Some(winding))) => format!("short {winding}"),
            Some(_) => "short".to_owned(),
            None => String::new(),
        };
        format!("{what} {how}").trim().to_owned()
    }
}

/// The canonical name, such as `H1-H0 short tap 3`, which every spelling of one test shares.
impl fmt::Display for TraceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tap = self.parts.tap.as_ref().map(|tap| format!(" tap {tap}")).unwrap_or_default();
        f.write_str(format!("{}{tap}", self.connection()).trim_start())
    }
}
