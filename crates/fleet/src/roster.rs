//! Which records are about one transformer, and what it is called.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use trafodiag_diagnosis::{Nameplate, RegisterRow, Role, Subject};
use trafodiag_io::fold_name;

use crate::location::NESTED;

/// A transformer's folded site, which may be empty, and its folded name.
type Key = (String, String);

/// A folded text, or the empty one.
pub(crate) fn folded(text: &Option<String>) -> String {
    text.as_deref().map(fold_name).unwrap_or_default()
}

/// One transformer.
#[derive(Debug, Default)]
pub(crate) struct Unit<'a> {
    pub name: String,
    pub site: Option<String>,
    pub has_folder: bool,
    /// Its rows of the register, its own before those of its parts.
    pub register: Vec<&'a RegisterRow>,
    /// The units that it may be, when its results name no site and several sites have its name.
    pub namesakes: Vec<usize>,
}

impl Unit<'_> {
    /// What the register says of this tank or part. A part has its transformer's voltage and year,
    /// but may hold another liquid.
    pub fn nameplate(&self, subject: &Subject) -> Option<Nameplate> {
        let differs = |ours: &Option<String>, theirs: &Option<String>| {
            ours.is_some() && theirs.is_some() && folded(ours) != folded(theirs)
        };
        let is_same_tank = |row: &&&RegisterRow| {
            !differs(&subject.serial, &row.subject.serial)
                && !differs(&subject.phase, &row.subject.phase)
        };
        let is_own = |row: &&&RegisterRow| folded(&row.subject.part) == folded(&subject.part);
        let own = self
            .register
            .iter()
            .filter(is_own)
            .filter(is_same_tank)
            .map(|row| row.nameplate.clone());
        let others = self.register.iter().filter(|row| !is_own(row));
        let shared = others
            .filter(|row| row.subject.part.is_none() || self.register[0].subject.part.is_some());
        let shared = shared.map(|row| Nameplate {
            fluid: None,
            preservation: None,
            ..row.nameplate.clone()
        });
        own.chain(shared).reduce(|first, next| first.or(&next))
    }
}

/// All transformers, and the one that each subject is about.
pub(crate) struct Roster<'a> {
    pub units: Vec<Unit<'a>>,
    places: HashMap<&'a Subject, usize>,
}

/// What the names in hand say about one another.
#[derive(Default)]
struct Directory {
    folders: BTreeSet<Key>,
    /// The folders by their site and name run together, and by their innermost site and their name.
    folders_by_spelling: HashMap<String, BTreeSet<Key>>,
    sites_of_name: HashMap<String, BTreeSet<String>>,
    with_serial: HashMap<String, BTreeSet<Key>>,
}

fn only<T: Ord>(set: Option<&BTreeSet<T>>) -> Option<&T> {
    set.filter(|set| set.len() == 1)?.first()
}

impl Directory {
    fn learn_folder(&mut self, home: &Subject) {
        let key = (folded(&home.site), folded(&home.unit));
        let innermost =
            home.site.as_deref().and_then(|site| site.rsplit(NESTED).next()).unwrap_or_default();
        let spelling =
            fold_name(&format!("{innermost} {}", home.unit.as_deref().unwrap_or_default()));
        self.folders_by_spelling.entry(spelling).or_default().insert(key.clone());
        self.folders.insert(key);
    }

    /// The subject's own site and name, or those of the one folder that is called so.
    fn stated(&self, subject: &Subject) -> Key {
        let key = (folded(&subject.site), folded(&subject.unit));
        if self.folders.contains(&key) || subject.unit.is_none() {
            return key;
        }
        let words = [&subject.site, &subject.unit].map(|word| word.as_deref().unwrap_or_default());
        only(self.folders_by_spelling.get(&fold_name(&words.join(" ")))).cloned().unwrap_or(key)
    }

    fn learn(&mut self, subject: &Subject, counts_site: bool) {
        let (site, name) = self.stated(subject);
        if name.is_empty() || (!site.is_empty() && !counts_site) {
            return;
        }
        if subject.serial.is_some() && folded(&subject.serial) != name {
            self.with_serial
                .entry(folded(&subject.serial))
                .or_default()
                .insert((site.clone(), name.clone()));
        }
        self.sites_of_name.entry(name).or_default().extend((!site.is_empty()).then_some(site));
    }

    fn key(&self, subject: &Subject, counts_site: bool) -> Key {
        let ((mut site, mut name), serial) = (self.stated(subject), folded(&subject.serial));
        let carriers = || self.with_serial.get(&serial).into_iter().flatten();
        // A laboratory may know a unit by its serial number alone.
        if name.is_empty() || name == serial {
            let names: BTreeSet<&String> = carriers().map(|(_, name)| name).collect();
            name = only(Some(&names)).map_or(serial.clone(), |&name| name.clone());
        }
        let sites = self.sites_of_name.get(&name);
        if !counts_site && sites.is_none_or(|sites| !sites.contains(&site)) {
            site.clear();
        }
        let siteless = (String::new(), name.clone());
        if self.folders.contains(&siteless) {
            let is_that_folder = !self.folders.contains(&(site.clone(), name.clone()))
                && sites.is_none_or(|sites| sites.len() < 2);
            return if is_that_folder { siteless } else { (site, name) };
        }
        if site.is_empty() {
            let by_serial = carriers()
                .filter(|key| key.1 == name && !key.0.is_empty())
                .map(|key| key.0.clone())
                .collect();
            site = only(sites).or(only(Some(&by_serial))).cloned().unwrap_or_default();
        }
        (site, name)
    }
}

/// The better of two spellings: a folder's, and then the shorter, whatever the order of the rows.
fn prefer<'a>(best: &mut Option<(u8, usize, &'a str)>, rank: u8, spelling: Option<&'a String>) {
    let offered = spelling.map(|text| (rank, text.len(), text.as_str()));
    *best = best.iter().copied().chain(offered).min();
}

impl<'a> Roster<'a> {
    /// `homes` are the transformers that have folders, and `subjects` those of all records.
    pub fn new(
        homes: impl Iterator<Item = &'a Subject> + Clone,
        subjects: impl Iterator<Item = &'a Subject>,
        register: &'a [RegisterRow],
    ) -> Self {
        const FOLDER: u8 = 0;
        const RESULT: u8 = 1;
        const REGISTER: u8 = 2;
        let mut ranks: HashMap<&Subject, u8> =
            register.iter().map(|row| (&*row.subject, REGISTER)).collect();
        ranks.extend(subjects.map(|subject| (subject, RESULT)));
        ranks.extend(homes.clone().map(|home| (home, FOLDER)));
        // A register may keep a tap changer under the site of its workshop.
        let counts_site =
            |subject: &Subject, rank| rank != REGISTER || subject.role != Role::Accessory;

        let mut directory = Directory::default();
        homes.for_each(|home| directory.learn_folder(home));
        ranks
            .iter()
            .for_each(|(subject, &rank)| directory.learn(subject, counts_site(subject, rank)));
        let mut members: BTreeMap<Key, Vec<(&Subject, u8)>> = BTreeMap::new();
        for (&subject, &rank) in &ranks {
            members
                .entry(directory.key(subject, counts_site(subject, rank)))
                .or_default()
                .push((subject, rank));
        }
        let mut by_name: HashMap<&String, Vec<usize>> = HashMap::new();
        members
            .keys()
            .enumerate()
            .for_each(|(place, key)| by_name.entry(&key.1).or_default().push(place));

        let mut roster = Self { units: Vec::new(), places: HashMap::new() };
        for (place, ((folded_site, folded_name), members)) in members.iter().enumerate() {
            let (mut site, mut name) = (None, None);
            for &(subject, rank) in members {
                roster.places.insert(subject, place);
                prefer(
                    &mut site,
                    rank + u8::from(!counts_site(subject, rank)),
                    subject.site.as_ref(),
                );
                let spellings = [&subject.unit, &subject.serial]
                    .into_iter()
                    .filter(|one| folded(one) == *folded_name);
                spellings.for_each(|one| prefer(&mut name, u8::from(rank != FOLDER), one.as_ref()));
            }
            let has_folder = members.iter().any(|&(_, rank)| rank == FOLDER);
            let namesakes = &by_name[folded_name];
            let shown = site.filter(|&(rank, ..)| {
                !folded_site.is_empty() && (rank < REGISTER || namesakes.len() > 1)
            });
            let words: Vec<&str> = shown.into_iter().chain(name).map(|(.., text)| text).collect();
            let is_unplaced = folded_site.is_empty() && !has_folder;
            roster.units.push(Unit {
                name: if words.is_empty() { "unnamed".to_owned() } else { words.join(" ") },
                site: site.map(|(.., text)| text.to_owned()),
                has_folder,
                register: Vec::new(),
                namesakes: namesakes
                    .iter()
                    .copied()
                    .filter(|&other| is_unplaced && other != place)
                    .collect(),
            });
        }
        for row in register {
            let place = roster.place_of(&row.subject);
            roster.units[place].register.push(row);
        }
        roster
            .units
            .iter_mut()
            .for_each(|unit| unit.register.sort_by_key(|row| row.subject.part.is_some()));
        roster
    }

    /// The index of the transformer of one of the subjects that the roster was made from.
    pub fn place_of(&self, subject: &Subject) -> usize {
        self.places[subject]
    }
}
