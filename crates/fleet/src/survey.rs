//! From a folder to the records of a fleet.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rayon::prelude::*;
use trafodiag_diagnosis::{Error, Result};
use trafodiag_io::{Entry, EntryKind, walk};

use crate::assessment::Assessment;
use crate::assessor::Assessor;
use crate::clues::Clues;
use crate::fleet::Fleet;
use crate::location::{Kind, Location, folders_between};
use crate::names::{name_of, stem_of};
use crate::options::AssessOptions;
use crate::placing::Table;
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
        || fleet.shelves.iter().any(|shelf| !shelf.subjects().is_empty())
    {
        return Ok(assessment);
    }
    let kinds: Vec<&str> = assessors.iter().map(|assessor| assessor.kind()).collect();
    let needed =
        format!("a laboratory's table, or folders called {} at any depth", kinds.join(", "));
    let none =
        || Error::unsuitable(format!("no measurements in {}", path.as_ref().display()), needed);
    Err(fleet.leftovers.into_iter().find_map(|one| one.error).unwrap_or_else(none))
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
        let mut tables = fleet.open_tables(&mut files);

        for table in &mut tables {
            let location = &files[table.file].location;
            clues.table(location, &fleet.subjects_of(table));
        }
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
                        waiting.remove(&file);
                        tables.push(Table { file, shelf, opened });
                    }
                    Err(error) => drop(errors.entry(file).or_insert(error)),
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
                    (_, Some(error)) => Fate::Failed(error.clone()),
                    (_, None) => Fate::Unread("it is no table of its folder's kind".to_owned()),
                }
            },
        );
        tables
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
