//! Which folders are transformers, and whose the rows of a table are.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use trafodiag_diagnosis::Subject;
use trafodiag_io::fold_name;

use crate::location::{Location, joined};
use crate::names::{measured_thing, undated};
use crate::roster::folded;

/// The folded names of the folders that lead to a place. The assessed folder itself has none.
type Trail = Vec<String>;

fn trail(names: &[String]) -> Trail {
    names.iter().map(|name| fold_name(name)).collect()
}

/// What lies directly in a folder, or in its kinds' folders.
#[derive(Default)]
struct Evidence {
    /// The names as they are spelt.
    names: Vec<String>,
    /// Whether a table calls one of its units by this folder's name.
    is_named: bool,
    /// Whether it holds measurements that name no unit.
    has_own: bool,
    has_kind_folder: bool,
    /// The units that the tables in its kinds' folders name.
    units: BTreeSet<String>,
}

/// The folders of a fleet, while it is still open which of them are transformers.
#[derive(Default)]
pub(crate) struct Clues {
    root: String,
    folders: BTreeMap<Trail, Evidence>,
    /// For each unit that tables outside the kinds' folders name without a site, their folders.
    loose: HashMap<String, BTreeSet<Trail>>,
}

impl Clues {
    /// `root` is the name of the assessed folder.
    pub fn new(root: String) -> Self {
        Self { root, ..Self::default() }
    }

    fn at(&mut self, names: &[String]) -> &mut Evidence {
        self.folders
            .entry(trail(names))
            .or_insert_with(|| Evidence { names: names.to_vec(), ..Evidence::default() })
    }

    /// Notes a kind's folder, and whether this is a file in it that belongs to no other unit.
    pub fn kind_folder(&mut self, location: &Location, is_own: bool) {
        let evidence = self.at(&location.above);
        (evidence.has_kind_folder, evidence.has_own) = (true, evidence.has_own || is_own);
    }

    /// Notes the subjects of a table.
    pub fn table<'a>(&mut self, location: &Location, subjects: impl Iterator<Item = &'a Subject>) {
        let names: Trail =
            [fold_name(&self.root)].into_iter().chain(trail(&location.above)).collect();
        for subject in subjects {
            let unit = folded(&subject.unit);
            if let Some(depth) = names.iter().rposition(|name| *name == unit && !unit.is_empty()) {
                self.at(&location.above[..depth]).is_named = true;
            }
            match (location.kind, unit.is_empty()) {
                (Some(_), true) => self.kind_folder(location, subject.serial.is_none()),
                (Some(_), false) => drop(self.at(&location.above).units.insert(unit)),
                (None, true) if !location.above.is_empty() => {
                    self.at(&location.above).has_own = true
                }
                (None, false) if subject.site.is_none() && !location.above.is_empty() => {
                    self.loose.entry(unit).or_default().insert(trail(&location.above));
                }
                (None, _) => {}
            }
        }
    }

    /// Decides which folders are transformers. `others` lead to what lies in no kind's folder and
    /// could be a measurement, and to empty folders.
    pub fn settle(self, others: &[&[String]]) -> Homes {
        let mut homes = Homes { root: self.root, ..Homes::default() };
        let mut named: BTreeSet<&[String]> = BTreeSet::new();
        let mut folders = self.folders.iter().peekable();
        while let Some((trail, evidence)) = folders.next() {
            let holds_others = folders.peek().is_some_and(|(next, _)| next.starts_with(trail));
            // A laboratory's name for a unit may differ from that of its folder.
            let is_one_unit = !trail.is_empty()
                && !holds_others
                && evidence.has_kind_folder
                && evidence.units.len() < 2;
            let lies_in_named = (0..trail.len()).any(|depth| named.contains(&trail[..depth]));
            if evidence.is_named || (!lies_in_named && (evidence.has_own || is_one_unit)) {
                homes.add(&evidence.names);
                let alias = evidence
                    .units
                    .first()
                    .filter(|_| evidence.units.len() == 1 && !evidence.is_named);
                homes.aliases.extend(alias.map(|alias| (alias.clone(), trail.clone())));
                named.extend(evidence.is_named.then_some(trail.as_slice()));
            }
        }
        let sites: BTreeSet<Trail> = homes
            .folders
            .keys()
            .flat_map(|home| (0..home.len()).map(|depth| home[..depth].to_vec()))
            .collect();
        for names in others {
            let depth = (1..=names.len()).find(|&depth| !sites.contains(&trail(&names[..depth])));
            if let Some(depth) = depth.filter(|_| homes.around(names).is_none()) {
                homes.add(&names[..depth]);
            }
        }
        let is_site = |(unit, places): (String, BTreeSet<Trail>)| {
            let apart = places.len() > 1 && !homes.names.contains(&unit);
            let sites = &sites;
            places
                .into_iter()
                .filter(move |place| apart || sites.contains(place))
                .map(move |place| (unit.clone(), place))
        };
        homes.loose_sites = self.loose.into_iter().flat_map(is_site).collect();
        homes
    }
}

/// The transformers that have folders.
#[derive(Default)]
pub(crate) struct Homes {
    root: String,
    folders: BTreeMap<Trail, Subject>,
    names: BTreeSet<String>,
    /// The names by which all tables in a folder call its transformer.
    aliases: BTreeSet<(String, Trail)>,
    /// The units whose site is the folder that their table lies in.
    loose_sites: BTreeSet<(String, Trail)>,
}

impl Homes {
    fn add(&mut self, names: &[String]) {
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

    /// Whose each subject of a table is. A table's own name for a unit is used, unless the table
    /// lies in that transformer's folder. `stem` is the table's name.
    pub fn place(
        &self,
        stem: &str,
        location: &Location,
        subjects: &BTreeSet<Subject>,
    ) -> HashMap<Subject, Subject> {
        let home = self.around(&location.above).map(|(home, _)| home);
        let pairs: BTreeSet<_> = subjects
            .iter()
            .filter(|one| one.unit.is_some())
            .map(|one| (folded(&one.unit), folded(&one.site)))
            .collect();
        let homes_name = home.map(|home| folded(&home.unit));
        let namesakes = pairs.iter().filter(|(unit, _)| Some(unit) == homes_name.as_ref()).count();
        let placed = |subject: &Subject| {
            let unit = folded(&subject.unit);
            // A folder of a table's unit, below the kind's, names no part.
            let folders = location.below.iter().filter(|name| fold_name(name) != unit);
            let in_part = |is_spelt: bool| {
                joined(
                    subject
                        .unit
                        .iter()
                        .filter(|_| is_spelt)
                        .chain(folders.clone())
                        .chain(&subject.part),
                )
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
            match home {
                Some(home) if unit.is_empty() => at(home, false),
                Some(home) if Some(&unit) == homes_name.as_ref() => {
                    let is_here = subject.site.is_none()
                        || folded(&home.site).ends_with(&folded(&subject.site));
                    if namesakes == 1 || is_here { at(home, false) } else { own(None) }
                }
                Some(home)
                    if namesakes > 0
                        || self.names.contains(&unit)
                        || (location.kind.is_none() && pairs.len() > 1) =>
                {
                    own(home.site.clone())
                }
                Some(home) if self.aliases.contains(&(unit.clone(), trail(&location.above))) => {
                    at(home, false)
                }
                // Under another name it may be another tank, so it has a history of its own.
                Some(home) => at(home, true),
                None if unit.is_empty() && subject.serial.is_none() => {
                    let name = if measured_thing(stem).is_empty() {
                        self.root.clone()
                    } else {
                        undated(stem)
                    };
                    at(&Subject { site: subject.site.clone(), ..Subject::unit(name) }, false)
                }
                None if location.kind.is_some()
                    || self.loose_sites.contains(&(unit.clone(), trail(&location.above))) =>
                {
                    own(joined(&location.above))
                }
                None => own(None),
            }
        };
        subjects.iter().map(|subject| (subject.clone(), placed(subject))).collect()
    }
}
