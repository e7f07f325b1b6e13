//! Sets of labelled files.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, encoding_advice, quoted};
use crate::folder::{entries, list_files};
use crate::options::ReadOptions;
use crate::table::{Cell, Table};
use crate::walk::EntryKind;
use crate::write::{CsvWriter, write_atomically};

const FILE: &[&str] = &["file", "filename", "path", "filepath"];
const LABEL: &[&str] = &["label", "class"];
const GROUP: &[&str] = &["group"];
const REFERENCE: &[&str] = &["reference", "referencefile"];
const SOURCE: &[&str] = &["source"];
const SIMULATED: &str = "simulated";

/// A measurement's file and its class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelledFile {
    /// The file, with the set's folder in front.
    pub path: PathBuf,
    /// Its class.
    pub label: String,
    /// Files of one group were recorded together, and stay on one side of any split.
    pub group: Option<String>,
    /// The earlier measurement to compare it with.
    pub reference: Option<PathBuf>,
}

/// The files of a set, to train or evaluate on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LabelledFiles {
    /// The files, in the order of `labels.csv` or of their names.
    pub files: Vec<LabelledFile>,
    /// Whether `labels.csv` has a `source` column that says `simulated` of any of them.
    pub simulated: bool,
}

impl LabelledFiles {
    /// Reads a folder with a `labels.csv` (`file,label`, optional `group` and `reference`), such
    /// a table itself, or a folder with a subfolder per class, whose own subfolders are groups.
    ///
    /// `extensions` picks the files in class folders. Labels, and groups, that differ only in
    /// letter case or spacing are one, and take the spelling that comes first.
    pub fn read(dir: impl AsRef<Path>, extensions: &[&str], options: &ReadOptions) -> Result<Self> {
        let dir = dir.as_ref();
        let mut set = match labels_file(dir)? {
            Some(table) => Self::from_table(&table, options)?,
            None => Self::from_class_folders(dir, extensions)?,
        };
        unify(set.files.iter_mut().map(|file| &mut file.label));
        unify(set.files.iter_mut().filter_map(|file| file.group.as_mut()));
        Ok(set)
    }

    /// Writes `labels.csv` into `dir`, with paths relative to it.
    pub fn write(&self, dir: impl AsRef<Path>) -> Result<()> {
        let dir = dir.as_ref();
        let relative = |path: &Path| {
            path.strip_prefix(dir).unwrap_or(path).to_string_lossy().replace('\\', "/")
        };
        let has_groups = self.files.iter().any(|file| file.group.is_some());
        let has_references = self.files.iter().any(|file| file.reference.is_some());
        let used = [true, true, has_groups, has_references, self.simulated];
        let mut csv = CsvWriter::new(Vec::new());
        let mut write_row = |cells: [&str; 5]| {
            cells.iter().zip(used).filter(|&(_, used)| used).try_for_each(|(c, _)| csv.text(c))?;
            csv.end_row()
        };
        write_row([FILE[0], LABEL[0], GROUP[0], REFERENCE[0], SOURCE[0]])?;
        for file in &self.files {
            let group = file.group.as_deref().unwrap_or_default();
            let reference = file.reference.as_deref().map(relative).unwrap_or_default();
            write_row([&relative(&file.path), &file.label, group, &reference, SIMULATED])?;
        }
        write_atomically(dir.join("labels.csv"), &csv.finish()?)
    }

    fn from_table(path: &Path, options: &ReadOptions) -> Result<Self> {
        let dir = path.parent().unwrap_or(Path::new(""));
        let table = Table::read(path, options)?;
        let known = [FILE, LABEL, GROUP, REFERENCE].concat();
        let records =
            table.records("the columns file and label", |column| known.contains(&column.key()))?;
        let (file, label) = (records.require(FILE)?, records.require(LABEL)?);
        let (group, reference) = (records.find(GROUP)?, records.find(REFERENCE)?);
        let source = records.find(SOURCE)?;

        let mut set = Self::default();
        let mut lines = HashMap::new();
        for row in records.rows() {
            let row = row?;
            let optional = |column: Option<&crate::table::Column>| {
                column.map(|column| row.cell(column.index())).filter(|cell| !cell.is_empty())
            };
            let entry = LabelledFile {
                path: locate(dir, row.cell(file.index()), "file")?,
                label: name(row.cell(label.index()), "label")?.to_owned(),
                group: optional(group).map(|c| name(c, "group").map(str::to_owned)).transpose()?,
                reference: optional(reference).map(|c| locate(dir, c, "reference")).transpose()?,
            };
            // A file listed twice could land on both sides of a split.
            let pair = (entry.path.clone(), entry.reference.clone());
            if let Some(line) = lines.insert(pair, row.line()) {
                let listed = quoted(row.cell(file.index()).text());
                return Err(row.error(format!("{listed} is already listed on line {line}")));
            }
            set.simulated |=
                optional(source).is_some_and(|c| c.text().eq_ignore_ascii_case(SIMULATED));
            set.files.push(entry);
        }
        if set.files.is_empty() {
            return Err(table.error("the table lists no files"));
        }
        Ok(set)
    }

    fn from_class_folders(dir: &Path, extensions: &[&str]) -> Result<Self> {
        let mut files = Vec::new();
        for class in entries(dir)?.into_iter().filter(|entry| entry.kind == EntryKind::Folder) {
            for path in list_files(&class.path, extensions)? {
                let within = path.strip_prefix(&class.path).ok().and_then(Path::parent);
                let group = within.and_then(|folders| folders.iter().next());
                let group = group.map(|name| name.to_string_lossy().into_owned());
                files.push(LabelledFile { path, label: class.name(), group, reference: None });
            }
        }
        if files.is_empty() {
            let problem = format!(
                "found no labels.csv (with the columns file and label) and no subfolder per class \
                 that holds .{} files",
                extensions.join(", .")
            );
            return Err(Error::content(dir, None, problem));
        }
        Ok(Self { files, simulated: false })
    }
}

fn labels_file(dir: &Path) -> Result<Option<PathBuf>> {
    if dir.is_file() {
        return Ok(Some(dir.to_owned()));
    }
    let entries = entries(dir)?;
    let named = |name: &str| entries.iter().find(|entry| entry.name().eq_ignore_ascii_case(name));
    Ok(["labels.csv", "labels.tsv", "labels.xlsx"]
        .into_iter()
        .find_map(named)
        .map(|e| e.path.clone()))
}

fn name<'a>(cell: Cell<'a>, what: &str) -> Result<&'a str> {
    let text = cell.text();
    if text.is_empty() {
        return Err(cell.error(format!("the {what} is empty")));
    }
    match encoding_advice(text) {
        "" => Ok(text),
        advice => Err(cell.error(format!("cannot read the {what} {}{advice}", quoted(text)))),
    }
}

/// The file that a cell names. A list made on Windows may differ from the disk in letter case.
fn locate(dir: &Path, cell: Cell<'_>, what: &str) -> Result<PathBuf> {
    let listed = name(cell, what)?.replace('\\', "/");
    let exact = dir.join(&listed);
    if exact.exists() {
        return Ok(exact);
    }
    let start = if dir.as_os_str().is_empty() { Path::new(".") } else { dir };
    let step = |folder: PathBuf, part: &str| {
        let mut alike = entries(&folder).ok()?;
        alike.retain(|entry| entry.name().to_lowercase() == part);
        alike.pop().filter(|_| alike.is_empty()).map(|entry| entry.path)
    };
    let found = listed.to_lowercase().split('/').try_fold(start.to_owned(), step);
    found.ok_or_else(|| cell.error(format!("the {what} {} does not exist", exact.display())))
}

/// Gives names that differ only in case or spacing the spelling of the first of them.
fn unify<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut spellings = BTreeMap::new();
    for name in names {
        let tidy = name.split_whitespace().collect::<Vec<_>>().join(" ");
        name.clone_from(spellings.entry(tidy.to_lowercase()).or_insert(tidy));
    }
}
