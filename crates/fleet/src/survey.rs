//! From a folder to the records of a fleet.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use trafodiag_diagnosis::{Error, ReferenceUse, Result, Skipped, Source, Subject};
use trafodiag_io::{Entry, EntryKind, fold_name, walk};

use crate::assessment::Assessment;
use crate::assessor::Assessor;
use crate::filing::Filing;
use crate::fleet::{FiledModel, Fleet, Leftover};
use crate::homes::{Clues, Homes};
use crate::location::{Kind, Location, folders_between, joined};
use crate::names::{name_of, stem_of};
use crate::options::AssessOptions;
use crate::shelf::Opened;
use crate::sorting::{Fate, Found, first_fate, is_prose};

/// A file in another kind's folder is tried as a laboratory's table up to this size, in bytes.
/// That holds one transformer's results, and few sweeps or pictures, which would be read twice.
const MISFILED_TABLE_BYTES: u64 = 16 << 10;

/// Assesses a transformer's folder, a fleet's folder, or one laboratory's table: [`Fleet::read`],
/// and then [`Fleet::assess`].
///
/// # Errors
/// If there is no measurement at all, or as those two fail.
pub fn assess(
    path: impl AsRef<Path>,
    assessors: &[Box<dyn Assessor>],
    options: &AssessOptions,
) -> Result<Assessment> {
    let fleet = Fleet::read(&path, assessors, options)?;
    let assessment = fleet.assess(options)?;
    if assessment.findings().next().is_some()
        || fleet.shelves.iter().any(|shelf| shelf.subjects().next().is_some())
    {
        return Ok(assessment);
    }
    let kinds: Vec<&str> = assessors.iter().map(|assessor| assessor.kind()).collect();
    let needed =
        format!("a laboratory's table, or folders called {} at any depth", kinds.join(", "));
    let none =
        || Error::unsuitable(format!("no measurements in {}", path.as_ref().display()), needed);
    Err(fleet
        .leftovers
        .into_iter()
        .find_map(|one| one.failure)
        .map_or_else(none, |(_, error)| error))
}

/// A table that was read, before its rows are placed.
struct Table {
    file: usize,
    shelf: usize,
    opened: Opened,
    subjects: BTreeSet<Subject>,
}

impl Fleet {
    /// Finds the records in a folder, or in one laboratory's table.
    ///
    /// A kind's folder may lie at any depth. The folders above it name the site and the
    /// transformer, those below it name the part, and any may give a date. Every file ends among
    /// the records or is listed as unused.
    pub fn read(
        path: impl AsRef<Path>,
        assessors: &[Box<dyn Assessor>],
        options: &AssessOptions,
    ) -> Result<Self> {
        let (root, mut fleet) = (path.as_ref(), Self::new(assessors));
        let kinds: Vec<Kind> = fleet.shelves.iter().map(|shelf| shelf.kind()).collect();
        let whole = root.canonicalize().map_err(Error::at(root))?;
        let mut clues = Clues::new(if whole.is_dir() { name_of(&whole) } else { stem_of(root) });
        let entries: Vec<Entry> = walk(root).collect();
        let mut files = fleet.sort_files(root, &entries, options)?;
        let tables = fleet.open_tables(&mut files);

        tables
            .iter()
            .for_each(|table| clues.table(&files[table.file].location, table.subjects.iter()));
        let mut others: Vec<&[String]> = Vec::new();
        for Found { location, fate, .. } in &files {
            match (location.kind, fate) {
                (Some(kind), Fate::Measurement | Fate::Unread(_) | Fate::Failed(..)) => {
                    clues.kind_folder(location, !kinds[kind].cumulative)
                }
                (Some(_), _) => clues.kind_folder(location, false),
                (None, Fate::Unread(_) | Fate::Failed(..)) => others.push(&location.above),
                (None, _) => {}
            }
        }
        let empty = empty_folders(root, &entries, &kinds, options);
        for location in &empty {
            if location.kind.is_some() {
                clues.kind_folder(location, false)
            } else {
                others.push(&location.above)
            }
        }
        let homes = clues.settle(&others);
        fleet.place_tables(tables, &files, &homes);
        fleet.place_files(files, &homes);
        fleet.homes = homes.into_subjects();
        Ok(fleet)
    }

    fn sort_files(
        &self,
        root: &Path,
        entries: &[Entry],
        options: &AssessOptions,
    ) -> Result<Vec<Found>> {
        let kinds: Vec<Kind> = self.shelves.iter().map(|shelf| shelf.kind()).collect();
        let sorted = options.progress.map("looking", entries.len(), |index| {
            let (entry, path) = (&entries[index], &entries[index].path);
            let mut folders = folders_between(root, path);
            folders.extend(matches!(entry.kind, EntryKind::Unreadable(_)).then(|| entry.name()));
            let location = Location::of(path, &folders, &kinds, options.date_order);
            let may_be_table = || {
                let is_small = path.metadata().is_ok_and(|file| file.len() <= MISFILED_TABLE_BYTES);
                is_small
                    && self
                        .shelves
                        .iter()
                        .any(|shelf| shelf.kind().cumulative && shelf.kind().reads(path))
            };
            let fate = match (first_fate(entry, &location, &kinds)?, location.kind) {
                (Fate::Measurement, Some(own))
                    if may_be_table() && !self.shelves[own].can_read(path) =>
                {
                    Fate::Table
                }
                (Fate::Measurement, _) if is_prose(path, &location) => {
                    Fate::Harmless("it holds no table of numbers".to_owned())
                }
                (fate, _) => fate,
            };
            Some(Found { path: path.clone(), location, fate })
        })?;
        Ok(sorted.into_iter().flatten().collect())
    }

    /// Offers each table to the kinds that read tables, and gives those that none reads another fate.
    fn open_tables(&mut self, files: &mut [Found]) -> Vec<Table> {
        let kinds: Vec<Kind> = self.shelves.iter().map(|shelf| shelf.kind()).collect();
        let mut waiting: BTreeSet<usize> =
            (0..files.len()).filter(|&file| matches!(files[file].fate, Fate::Table)).collect();
        let (mut tables, mut errors) = (Vec::new(), HashMap::new());
        for (shelf, store) in
            self.shelves.iter_mut().enumerate().filter(|&(shelf, _)| kinds[shelf].cumulative)
        {
            let is_offered = |&file: &usize| {
                let Found { path, location, .. } = &files[file];
                kinds[shelf].reads(path)
                    && location.kind.is_none_or(|own| own == shelf || !kinds[own].cumulative)
            };
            let offered: Vec<usize> = waiting.iter().copied().filter(is_offered).collect();
            let paths: Vec<&Path> =
                offered.iter().map(|&file| files[file].path.as_path()).collect();
            for (file, opened) in offered.iter().copied().zip(store.open(&paths)) {
                match opened {
                    Ok(opened) => {
                        let mut seen = HashSet::new();
                        let of_records =
                            store.labels_mut(opened.0.clone()).map(|(subject, _)| &*subject);
                        let others = opened
                            .1
                            .register
                            .iter()
                            .map(|row| &row.subject)
                            .chain(opened.1.skipped.iter().flat_map(|one| &one.subject));
                        let subjects = of_records
                            .chain(others)
                            .filter(|one| seen.insert(Arc::as_ptr(one)))
                            .map(|one| Subject::clone(one))
                            .collect();
                        waiting.remove(&file);
                        tables.push(Table { file, shelf, opened, subjects });
                    }
                    Err(error) => drop(errors.entry(file).or_insert((shelf, error))),
                }
            }
        }
        files.par_iter_mut().enumerate().filter(|(file, _)| waiting.contains(file)).for_each(
            |(file, Found { path, location, fate })| {
                *fate = match (location.kind, errors.get(&file)) {
                    _ if is_prose(path, location) => {
                        Fate::Harmless("it holds no table of numbers".to_owned())
                    }
                    (Some(own), _) if !kinds[own].cumulative && kinds[own].reads(path) => {
                        Fate::Measurement
                    }
                    (_, Some((shelf, error))) => Fate::Failed(*shelf, error.clone()),
                    (_, None) => Fate::Unread("it is no table of its folder's kind".to_owned()),
                }
            },
        );
        tables
    }

    fn place_tables(&mut self, tables: Vec<Table>, files: &[Found], homes: &Homes) {
        let placed = |table: &Table| {
            let Found { path, location, .. } = &files[table.file];
            let below = if location.kind == Some(table.shelf) {
                location.below.clone()
            } else {
                Vec::new()
            };
            let placed = homes.place(
                &stem_of(path),
                &Location { below, ..location.clone() },
                &table.subjects,
            );
            placed
                .into_iter()
                .map(|(stated, placed)| (stated, Arc::new(placed)))
                .collect::<HashMap<_, _>>()
        };
        let placings: Vec<_> = tables.par_iter().map(placed).collect();
        for (Table { file, shelf, opened: (records, mut rest), .. }, placed) in
            tables.into_iter().zip(placings)
        {
            let location = &files[file].location;
            let place = |subject: &mut Arc<Subject>| *subject = Arc::clone(&placed[&**subject]);
            for (subject, taken) in self.shelves[shelf].labels_mut(records) {
                place(subject);
                *taken = taken.or(location.date);
            }
            rest.register.iter_mut().for_each(|row| place(&mut row.subject));
            // What names no unit concerns the transformer that the whole table is about.
            let units: BTreeSet<_> = placed
                .values()
                .map(|one| Subject {
                    site: one.site.clone(),
                    unit: one.unit.clone(),
                    ..Subject::default()
                })
                .collect();
            let owner = units
                .first()
                .filter(|_| units.len() == 1)
                .or(homes.around(&location.above).map(|(home, _)| home));
            for skipped in &mut rest.skipped {
                match &mut skipped.subject {
                    Some(subject) => place(subject),
                    None => skipped.subject = owner.cloned().map(Arc::new),
                }
            }
            self.keep(rest);
        }
    }

    fn place_files(&mut self, files: Vec<Found>, homes: &Homes) {
        let part_of = |location: &Location, depth: usize| {
            let (home, between) = homes.around(&location.above)?;
            Some(Subject {
                part: joined(between.iter().chain(&location.below[..depth])),
                ..home.clone()
            })
        };
        let key = |location: &Location, depth| {
            part_of(location, depth)
                .map(|one| (location.kind, one.site, one.unit, one.part.as_deref().map(fold_name)))
        };
        let measured = files.iter().filter(|file| {
            matches!(file.fate, Fate::Measurement) && file.location.marked_after.is_none()
        });
        let parts: HashSet<_> = measured
            .flat_map(|file| {
                (0..=file.location.below.len()).map(|depth| key(&file.location, depth))
            })
            .collect();
        for Found { path, location, fate } in files {
            let owner = homes.around(&location.above).map(|(home, _)| home.clone());
            let (skipped, failure) = match (fate, location.kind) {
                (Fate::Table, _) => continue,
                (Fate::Model(kind), _) if owner.is_some() || location.above.is_empty() => {
                    // The model of the assessed folder itself yields to the caller's folder of models.
                    let owner = owner.filter(|_| !location.above.is_empty() || homes.is_alone());
                    self.models.push(FiledModel {
                        path,
                        kind: self.shelves[kind].kind().name,
                        owner,
                    });
                    continue;
                }
                (Fate::Measurement, Some(kind)) if owner.is_some() => {
                    // The folders inside healthy references are days of recording, unless they are called as parts are.
                    let is_healthy = self.shelves[kind].kind().reference == ReferenceUse::Healthy;
                    let least = location
                        .marked_after
                        .filter(|_| is_healthy)
                        .unwrap_or(location.below.len());
                    let depth = (least..=location.below.len())
                        .rfind(|&depth| parts.contains(&key(&location, depth)))
                        .unwrap_or(least);
                    let subject = Arc::new(part_of(&location, depth).unwrap_or_default());
                    self.shelves[kind].file(Filing {
                        path,
                        subject,
                        taken: location.date,
                        is_reference: location.marked_after.is_some(),
                    });
                    continue;
                }
                (Fate::Model(_), _) => (
                    Skipped::harmless(
                        Source::file(&path),
                        "a model outside the folders of the transformers and of the fleet",
                    ),
                    None,
                ),
                (Fate::Measurement, _) => (
                    Skipped::unread(Source::file(&path), "no folder above it names a transformer"),
                    None,
                ),
                (Fate::Harmless(reason), _) => {
                    (Skipped::harmless(Source::file(&path), reason), None)
                }
                (Fate::Unread(reason), _) => (Skipped::unread(Source::file(&path), reason), None),
                (Fate::Failed(kind, error), own) => {
                    let tried = own.is_some() || location.above.is_empty();
                    (
                        Skipped::unread(Source::file(&path), error.to_string()),
                        tried.then(|| (self.shelves[kind].kind().name, error)),
                    )
                }
            };
            let subject = owner.or_else(|| homes.namesake(&stem_of(&path))).map(Arc::new);
            self.leftovers.push(Leftover {
                skipped: Skipped { subject, taken: location.date, ..skipped },
                failure,
            });
        }
    }
}

/// Where the folders lie that hold nothing. In a fleet each is a transformer of which nothing is known.
fn empty_folders(
    root: &Path,
    entries: &[Entry],
    kinds: &[Kind],
    options: &AssessOptions,
) -> Vec<Location> {
    let entries: Vec<&Entry> =
        entries.iter().filter(|entry| entry.kind != EntryKind::Litter).collect();
    let is_empty = |&(index, entry): &(usize, &&Entry)| {
        entry.kind == EntryKind::Folder
            && entries.get(index + 1).is_none_or(|next| next.depth <= entry.depth)
    };
    let locate = |(_, entry): (usize, &&Entry)| {
        let inside = entry.path.join("_");
        Location::of(&inside, &folders_between(root, &inside), kinds, options.date_order)
    };
    entries.iter().enumerate().filter(is_empty).map(locate).collect()
}
