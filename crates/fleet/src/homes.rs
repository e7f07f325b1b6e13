//! The transformers that have folders, and whose the rows of a table are.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use trafodiag_diagnosis::Subject;
use trafodiag_io::fold_name;

use crate::location::{Location, joined};
use crate::names::{folded, measured_thing, undated};

/// The folded names of the folders that lead to a place. The assessed folder itself has none.
pub(crate) type Trail = Vec<String>;

pub(crate) fn trail(names: &[String]) -> Trail {
    names.iter().map(|name| fold_name(name)).collect()
}

/// The transformers that have folders.
#[derive(Default)]
pub(crate) struct Homes {
    pub root: String,
    pub folders: BTreeMap<Trail, Subject>,
    pub names: BTreeSet<String>,
    /// The names by which all tables in a folder call its transformer.
    pub aliases: BTreeSet<(String, Trail)>,
    /// The units whose site is the folder that their table lies in.
    pub loose_sites: BTreeSet<(String, Trail)>,
}

impl Homes {
    /// Notes that the folder at the end of these names is a transformer.
    pub fn add(&mut self, names: &[String]) {
        let (unit, site) =
            names.split_last().map_or((&self.root, None), |(unit, site)| (unit, joined(site)));
        self.names.insert(fold_name(unit));
        self.folders.insert(trail(names), Subject { site, ..Subject::unit(unit) });
    }

    /// The nearest transformer's folder above a place, and the names between the two.
    pub fn around<'a>(&self, above: &'a [String]) -> Option<(&Subject, &'a [String])> {
        let trail = trail(above);
        (0..=above.len())
            .rev()
            .find_map(|depth| Some((self.folders.get(&trail[..depth])?, &above[depth..])))
    }

    /// The transformer that a file outside their folders is called after.
    pub fn namesake(&self, stem: &str) -> Option<Subject> {
        let name = undated(stem);
        self.names.contains(&fold_name(&name)).then(|| Subject::unit(name))
    }

    /// Whether the assessed folder holds a single transformer.
    pub fn is_alone(&self) -> bool {
        self.folders.len() == 1
    }

    pub fn into_subjects(self) -> Vec<Subject> {
        self.folders.into_values().collect()
    }

    /// Completes the subjects of a table. A table's own name for a unit is used, unless the table
    /// lies in that transformer's folder. `stem` is the table's name.
    pub fn place(&self, stem: &str, location: &Location, subjects: &mut [&mut Arc<Subject>]) {
        let (home, here) =
            (self.around(&location.above).map(|(home, _)| home), trail(&location.above));
        // Which units a table names matters only inside a transformer's folder.
        let named: BTreeSet<_> =
            (subjects.iter().filter(|one| home.is_some() && one.unit.is_some()))
                .map(|one| (folded(&one.unit), folded(&one.site)))
                .collect();
        let homes_name = home.map(|home| folded(&home.unit));
        let namesakes = named.iter().filter(|(unit, _)| Some(unit) == homes_name.as_ref()).count();
        let placed = |subject: &Subject| {
            let unit = folded(&subject.unit);
            // A folder of a table's unit, below the kind's, names no part.
            let folders = location
                .below
                .iter()
                .filter(|name| fold_name(name) != unit.as_deref().unwrap_or_default());
            let in_part = |is_spelt: bool| {
                let spelt = subject.unit.iter().filter(|_| is_spelt);
                joined(spelt.chain(folders.clone()).chain(&subject.part))
            };
            let at = |home: &Subject, is_spelt| Subject {
                site: home.site.clone(),
                unit: home.unit.clone(),
                part: in_part(is_spelt),
                ..subject.clone()
            };
            let own = |site: Option<String>| Subject {
                site: subject.site.clone().or(site),
                part: in_part(false),
                ..subject.clone()
            };
            let lists = |places: &BTreeSet<(String, Trail)>| {
                !places.is_empty()
                    && unit
                        .as_ref()
                        .is_some_and(|unit| places.contains(&(unit.clone(), here.clone())))
            };
            match (home, &unit) {
                (Some(home), None) => at(home, false),
                (Some(home), _) if Some(&unit) == homes_name.as_ref() => {
                    let [ours, theirs] =
                        [&home.site, &subject.site].map(|site| folded(site).unwrap_or_default());
                    if namesakes == 1 || ours.ends_with(&theirs) {
                        at(home, false)
                    } else {
                        own(None)
                    }
                }
                (Some(home), Some(unit))
                    if namesakes > 0
                        || self.names.contains(unit)
                        || (location.kind.is_none() && named.len() > 1) =>
                {
                    own(home.site.clone())
                }
                // Under another name it may be another tank, so it has a history of its own.
                (Some(home), _) => at(home, !lists(&self.aliases)),
                (None, None) if subject.serial.is_none() => {
                    let name = if measured_thing(stem).is_empty() {
                        self.root.clone()
                    } else {
                        undated(stem)
                    };
                    at(&Subject { site: subject.site.clone(), ..Subject::unit(name) }, false)
                }
                (None, _) if location.kind.is_some() || lists(&self.loose_sites) => {
                    own(joined(&location.above))
                }
                (None, _) => own(None),
            }
        };
        for subject in subjects {
            let placed = placed(subject);
            if placed != ***subject {
                **subject = Arc::new(placed);
            }
        }
    }
}
