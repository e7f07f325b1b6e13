//! Which folders are transformers.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use trafodiag_diagnosis::Subject;
use trafodiag_io::fold_name;

use crate::homes::{Homes, Trail, trail};
use crate::location::Location;
use crate::names::folded;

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
    pub fn table(&mut self, location: &Location, subjects: &[&mut Arc<Subject>]) {
        let names: Trail =
            [fold_name(&self.root)].into_iter().chain(trail(&location.above)).collect();
        for subject in subjects {
            let unit = folded(&subject.unit);
            if let Some(depth) = names.iter().rposition(|name| Some(name) == unit.as_ref()) {
                self.at(&location.above[..depth]).is_named = true;
            }
            match (location.kind, unit) {
                (Some(_), None) => self.kind_folder(location, subject.serial.is_none()),
                (Some(_), Some(unit)) => drop(self.at(&location.above).units.insert(unit)),
                (None, None) if !location.above.is_empty() => {
                    self.at(&location.above).has_own = true
                }
                (None, Some(unit)) if subject.site.is_none() && !location.above.is_empty() => {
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
