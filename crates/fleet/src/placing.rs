//! Gives each file and row of a folder to its transformer and part.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use trafodiag_diagnosis::{ReferenceUse, Skipped, Source, Subject};
use trafodiag_io::fold_name;

use crate::filing::Filing;
use crate::fleet::{FiledModel, Fleet, Leftover};
use crate::homes::Homes;
use crate::location::{Location, joined};
use crate::names::stem_of;
use crate::shelf::Opened;
use crate::sorting::{Fate, Found};

/// A table that was read, before its rows are placed.
pub(crate) struct Table {
    pub file: usize,
    pub shelf: usize,
    pub opened: Opened,
    pub subjects: BTreeSet<Subject>,
}

impl Fleet {
    pub(crate) fn place_tables(&mut self, tables: Vec<Table>, files: &[Found], homes: &Homes) {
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

    pub(crate) fn place_files(&mut self, files: Vec<Found>, homes: &Homes) {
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
            let (skipped, error) = match (fate, location.kind) {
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
                    Skipped::harmless(Source::file(&path), "a model file, which is no measurement"),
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
                (Fate::Failed(error), _) => {
                    let (message, name) = (error.to_string(), path.display().to_string());
                    let cause = message
                        .strip_prefix(&name)
                        .unwrap_or(&message)
                        .trim_start_matches([':', ',', ' ']);
                    let reason = format!(
                        "it could not be read as a laboratory's table ({cause}); other measurements belong in their kind's folder"
                    );
                    (Skipped::unread(Source::file(&path), reason), Some(error))
                }
            };
            let subject = owner.or_else(|| homes.namesake(&stem_of(&path))).map(Arc::new);
            self.leftovers.push(Leftover {
                skipped: Skipped { subject, taken: location.date, ..skipped },
                error,
                kind: location.kind.map(|kind| self.shelves[kind].kind().name),
            });
        }
    }
}
