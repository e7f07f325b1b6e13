//! Which file a sweep is compared with. Where names leave that open, nothing is guessed.

mod name;

use std::path::{Path, PathBuf};

use trafodiag_io::{list_files, list_own_files};

use crate::read::EXTENSIONS;
use crate::{Baseline, Error, Result};
use name::Name;

/// How many candidates a message lists.
const LISTED: usize = 6;

/// The reference of `sweep` among files and folders, or without any, the other outer phase beside it.
/// `stated` is what the caller knows the reference to be.
pub(crate) fn find(
    sweep: &Path,
    references: &[PathBuf],
    stated: Option<Baseline>,
) -> Result<(PathBuf, Baseline)> {
    let name = Name::of(sweep.file_stem());
    match references {
        [] => Ok((other_outer_phase(sweep, &name)?, Baseline::OtherPhase)),
        [file] if !file.is_dir() => {
            Ok((file.clone(), stated.map_or_else(|| baseline_by_names(sweep, &name, file), Ok)?))
        }
        _ => Ok((by_name(sweep, &name, references)?, stated.unwrap_or(Baseline::Earlier))),
    }
}

fn refuse<T>(sweep: &Path, problem: String) -> Result<T> {
    Err(Error::NoReference { path: sweep.to_owned(), problem })
}

fn listed(files: &[PathBuf]) -> String {
    let names = files.iter().take(LISTED).filter_map(|file| file.file_name()?.to_str());
    let more = (files.len() > LISTED).then_some("…");
    names.chain(more).collect::<Vec<_>>().join(", ")
}

fn folder_name(file: &Path) -> Name {
    Name::of(file.parent().and_then(Path::file_name))
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    first.file_name() == second.file_name()
        && first.canonicalize().ok() == second.canonicalize().ok()
}

/// A single file is the reference, unless both names state terminals and those differ.
fn baseline_by_names(sweep: &Path, name: &Name, file: &Path) -> Result<Baseline> {
    let certain = |name: &Name| name.terminal.filter(|_| name.is_certain);
    match certain(name).zip(certain(&Name::of(file.file_stem()))) {
        Some((ours, theirs)) if ours.is_opposite(theirs) => Ok(Baseline::OtherPhase),
        Some((ours, theirs)) if ours != theirs => refuse(
            sweep,
            format!(
                "by its name {} is of other terminals; give the earlier sweep of the same ones, or \
                 say what it is with --baseline earlier or --baseline other-phase",
                file.display()
            ),
        ),
        _ => Ok(Baseline::Earlier),
    }
}

fn by_name(sweep: &Path, name: &Name, references: &[PathBuf]) -> Result<PathBuf> {
    if let Some(namesake) = namesake(sweep, references) {
        return Ok(namesake);
    }
    let part = folder_name(sweep).key;
    let mut candidates = Vec::new();
    for reference in references {
        // A subfolder of the references is a part, such as HV, and serves only that part.
        let serves = |file: &PathBuf| {
            let subfolder = folder_name(file).key;
            let is_nested = file != reference && file.parent() != Some(reference);
            (!is_nested || subfolder.is_empty() || subfolder == part) && !is_same_file(file, sweep)
        };
        candidates.extend(list_files(reference, EXTENSIONS)?.into_iter().filter(serves));
    }
    let keys: Vec<String> = candidates.iter().map(|file| Name::of(file.file_stem()).key).collect();
    let with_key = |wanted: &str| -> Vec<PathBuf> {
        let keyed = candidates.iter().zip(&keys).filter(|(_, key)| *key == wanted);
        keyed.map(|(file, _)| file.clone()).collect()
    };
    let mut matches = with_key(&name.key);
    if matches.is_empty() && name.key.is_empty() {
        matches = with_key(&part);
    }
    // A lone `factory.s2p` names no trace, so it cannot be the wrong one by name.
    if matches.is_empty() && candidates.len() == 1 {
        matches = with_key("");
    }
    match &matches[..] {
        [only] => Ok(only.clone()),
        [] if candidates.is_empty() => refuse(sweep, "the references hold no other sweep".into()),
        [] => {
            let found = listed(&candidates);
            refuse(sweep, format!("none has its name among {found}; name the two files alike"))
        }
        _ => refuse(sweep, format!("its name fits {}; keep one of them", listed(&matches))),
    }
}

/// The usual case, a file of the very same name, found without listing a large folder for each sweep.
fn namesake(sweep: &Path, references: &[PathBuf]) -> Option<PathBuf> {
    let ([folder], name) = (references, sweep.file_name()?) else { return None };
    let part = sweep.parent().and_then(Path::file_name).unwrap_or_default();
    let places = [folder.join(part).join(name), folder.join(name)];
    places.into_iter().find(|file| file.is_file() && !is_same_file(file, sweep))
}

fn other_outer_phase(sweep: &Path, name: &Name) -> Result<PathBuf> {
    let mut twins = Vec::new();
    if let Some(ours) = name.terminal.filter(|terminal| terminal.is_outer()) {
        let folder =
            sweep.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        twins = list_own_files(folder, EXTENSIONS)?;
        twins.retain(|file| {
            let other = Name::of(file.file_stem());
            let is_opposite = other.terminal.is_some_and(|theirs| ours.is_opposite(theirs));
            other.pattern == name.pattern && is_opposite
        });
    }
    match &twins[..] {
        [only] => Ok(only.clone()),
        [] => refuse(
            sweep,
            "give an earlier sweep with --reference, or put one named \"reference\" beside it for \
             an assessment; without one, only outer phases named like H1-H0 and H3-H0 are compared"
                .into(),
        ),
        _ => refuse(sweep, format!("the other outer phase may be any of {}", listed(&twins))),
    }
}
