//! Which folders are transformers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// One transformer's folder.
#[derive(Clone, Debug)]
pub struct Site {
    /// The folder's name.
    pub name: String,
    /// The folder.
    pub folder: PathBuf,
    /// Its subfolders for each kind of measurement, whatever their letter case. If the folder
    /// could not be listed, every kind has one, so that reading it gives the cause.
    pub kinds: BTreeMap<String, Vec<PathBuf>>,
}

/// The folder that is assessed.
#[derive(Clone, Debug)]
pub struct Fleet {
    /// The folder itself, which is the transformer or holds what is common to the fleet.
    pub root: Site,
    /// The transformers' folders inside it. Empty when it is one transformer.
    pub sites: Vec<Site>,
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn subfolders(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths =
        folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.is_dir() && !name_of(path).starts_with('.') && name_of(path) != "__MACOSX"
    });
    paths.sort();
    Ok(paths)
}

impl Site {
    fn read(name: String, folder: &Path, kinds: &[&str]) -> Self {
        let found = subfolders(folder)
            .unwrap_or_else(|_| kinds.iter().map(|kind| folder.join(kind)).collect());
        let mut site = Self { name, folder: folder.to_owned(), kinds: BTreeMap::new() };
        for path in found {
            if let Some(&kind) =
                kinds.iter().find(|kind| kind.eq_ignore_ascii_case(name_of(&path).trim()))
            {
                site.kinds.entry(kind.to_owned()).or_default().push(path);
            }
        }
        site
    }

    /// The subfolders for one kind.
    pub fn folders_of(&self, kind: &str) -> &[PathBuf] {
        self.kinds.get(kind).map_or(&[], Vec::as_slice)
    }
}

impl Fleet {
    pub(super) fn read(folder: &Path, kinds: &[&str], models: Option<&Path>) -> Result<Self> {
        let root =
            Site::read(name_of(&folder.canonicalize().map_err(Error::at(folder))?), folder, kinds);
        let models = models.and_then(|models| models.canonicalize().ok());
        let holds_models = |site: &Site| {
            site.name.eq_ignore_ascii_case("models") || site.folder.canonicalize().ok() == models
        };
        let mut sites: Vec<Site> = (subfolders(folder).map_err(Error::at(folder))?.iter())
            .filter(|&path| !root.kinds.values().flatten().any(|kind| kind == path))
            .map(|path| Site::read(name_of(path), path, kinds))
            .filter(|site| !site.kinds.is_empty() || !holds_models(site))
            .collect();
        // In a fleet an empty folder is a transformer that nothing is known of. In a transformer's
        // folder it is just another folder.
        if !root.kinds.is_empty() && sites.iter().all(|site| site.kinds.is_empty()) {
            sites.clear();
        }
        Ok(Self { root, sites })
    }
}
