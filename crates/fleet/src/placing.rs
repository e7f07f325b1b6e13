//! Gives each file and row of a folder to its transformer and part.

use std::collections::HashSet;
use std::sync::Arc;

use trafodiag_diagnosis::{Contents, ReferenceUse, Skipped, Source, Subject};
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
}

impl Fleet {
    /// The subjects of a table's records, of its rows of the register, and of what it leaves out.
    pub(crate) fn subjects_of<'a>(&'a mut self, table: &'a mut Table) -> Vec<&'a mut Arc<Subject>> {
        let Opened { subjects, rest: Contents { register, skipped, .. }, .. } = &mut table.opened;
        (self.shelves[table.shelf].subjects_mut()[subjects.clone()].iter_mut())
            .chain(register.iter_mut().map(|row| &mut row.subject))
            .chain(skipped.iter_mut().flat_map(|one| &mut one.subject))
            .collect()
    }

    pub(crate) fn place_tables(&mut self, tables: Vec<Table>, files: &[Found], homes: &Homes) {
        for mut table in tables {
            let Found { path, location, .. } = &files[table.file];
            let mut location = location.clone();
            if location.kind != Some(table.shelf) {
                location.below.clear();
            }
            let mut subjects = self.subjects_of(&mut table);
            homes.place(&stem_of(path), &location, &mut subjects);
            // What names no unit concerns the transformer that the whole table is about.
            let only = subjects.first().filter(|first| {
                subjects.iter().all(|one| (&one.site, &one.unit) == (&first.site, &first.unit))
            });
            let whole = |one: &Subject| {
                Arc::new(Subject {
                    site: one.site.clone(),
                    unit: one.unit.clone(),
                    ..Subject::default()
                })
            };
            let owner = only
                .map(|one| whole(one))
                .or_else(|| Some(whole(homes.around(&location.above)?.0)));
            let Opened { records, mut rest, .. } = table.opened;
            for skipped in rest.skipped.iter_mut().filter(|one| one.subject.is_none()) {
                skipped.subject.clone_from(&owner);
            }
            self.shelves[table.shelf].complete(records, location.date);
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
