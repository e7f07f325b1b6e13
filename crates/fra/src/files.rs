//! Sweeps and pairs from files, for programs that name the files themselves.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use trafodiag_diagnosis::{Error, History, Measured, Record, References, Result};
use trafodiag_io::{ReadOptions, date_in_name, list_files, list_own_files};
use trafodiag_learning::Dataset;

use crate::name::TraceName;
use crate::pair::{SweepPair, Sweeps};
use crate::settings::Fra;
use crate::sweep::Sweep;
use crate::trace::Trace;
use crate::{pairing, read};

impl Sweep {
    /// Reads a file of one trace: S21 from Touchstone, a vendor's `.frax` or `.sfra`, or frequency,
    /// magnitude and perhaps phase from text or a workbook, under any notes. For a file of many
    /// traces, use [`Pipeline::read`](trafodiag_diagnosis::Pipeline::read).
    ///
    /// # Errors
    /// If the file is unreadable, damaged, past a limit, leaves its units or columns in doubt, or
    /// holds several traces.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        Ok(read::only_record(path.as_ref(), options)?.value?.sweep)
    }
}

impl Fra {
    /// Reads today's file of one trace, and its reference. That may be a file of one trace, or a
    /// file or folder of many, of which the one with today's name is taken.
    ///
    /// # Errors
    /// If the names leave the reference open, a file cannot be read, or the two overlap too little.
    pub fn read_sweeps(&self, files: Sweeps<impl AsRef<Path>>) -> Result<SweepPair> {
        self.read_pair(files.today.as_ref(), &[files.reference.as_ref().to_owned()])
    }

    /// As [`Fra::read_sweeps`], with today's file first and any number of references. With none,
    /// the reference is the other outer phase beside it.
    pub fn read_pair(&self, path: &Path, references: &[PathBuf]) -> Result<SweepPair> {
        let record = read::only_record(path, &self.input)?;
        let latest =
            Measured { value: record.value.as_ref().map_err(Error::clone)?, record: &record };
        let is_one_file = matches!(references, [file] if !file.is_dir());
        let (mut others, mut unread) = (Vec::new(), None);
        for file in candidates(path, references, is_one_file)? {
            match self.dated_records(&file) {
                Ok(records) => others.extend(records),
                Err(error) => unread = unread.or(Some(error)),
            }
        }
        unread = unread
            .or_else(|| others.iter().find_map(|record| record.value.as_ref().err().cloned()));
        let others: Vec<_> = others.iter().filter_map(Measured::of).collect();
        if references.is_empty() {
            let history = History { round: &others, ..History::alone(latest) };
            return pairing::pair(&history, self.baseline)
                .map_err(|error| error.about(path.display()));
        }
        if others.is_empty() {
            let none =
                || Error::unsuitable("no other sweep among the references", "an earlier one");
            return Err(unread.unwrap_or_else(none));
        }
        let mut others = References::new(others);
        others.is_one_named_file = is_one_file;
        // The reference that was meant may be the file that could not be read.
        let chosen = pairing::choose(latest, &others, self.baseline)
            .map_err(|error| unread.unwrap_or_else(|| error.about(path.display())))?;
        pairing::pair(&History { references: &chosen, ..History::alone(latest) }, self.baseline)
    }

    /// Reads a labelled set: a folder with a `labels.csv` that names each sweep's reference.
    ///
    /// # Errors
    /// If the folder or its labels cannot be read. The sweeps are read when they are needed.
    pub fn read_set(&self, folder: &Path) -> Result<Dataset<SweepPair>> {
        let fra = self.clone();
        Dataset::from_folder(folder, Sweep::EXTENSIONS, &self.input, move |file, reference| {
            fra.read_pair(file, &Vec::from_iter(reference.map(Path::to_owned)))
        })
    }

    fn dated_records(&self, file: &Path) -> Result<Vec<Record<Trace>>> {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let named = date_in_name(&stem, self.input.date_order).map(|found| found.date);
        let dated = |record: Record<Trace>| Record { taken: record.taken.or(named), ..record };
        Ok(read::contents(file, &self.input)?.records.into_iter().map(dated).collect())
    }
}

/// The files that may hold the reference of `sweep`.
fn candidates(sweep: &Path, references: &[PathBuf], is_one_file: bool) -> Result<Vec<PathBuf>> {
    let is_other = |file: &PathBuf| {
        file.file_name() != sweep.file_name()
            || file.canonicalize().ok() != sweep.canonicalize().ok()
    };
    let folder = sweep.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let mut files = Vec::new();
    match references {
        _ if is_one_file => return Ok(references.to_vec()),
        [] => files = list_own_files(folder, Sweep::EXTENSIONS)?,
        // A file of the very same name spares reading a large folder for each sweep.
        [only] => {
            let places = [only.join(folder.file_name().unwrap_or_default()), only.clone()];
            let namesakes = places.map(|place| place.join(sweep.file_name().unwrap_or_default()));
            files.extend(namesakes.into_iter().find(|file| file.is_file() && is_other(file)));
        }
        _ => {}
    }
    if files.is_empty() {
        for reference in references {
            // A subfolder of the references is a part, such as HV, and serves only that part.
            let serves = |file: &PathBuf| {
                let part =
                    file.parent().filter(|_| file != reference && file.parent() != Some(reference));
                part.map(part_name).is_none_or(|part| part.is_empty() || part == part_name(folder))
            };
            files.extend(list_files(reference, Sweep::EXTENSIONS)?.into_iter().filter(serves));
        }
    }
    files.retain(is_other);
    Ok(files)
}

fn part_name(folder: &Path) -> String {
    TraceName::of(Path::new(""), &folder.file_name().unwrap_or_default().to_string_lossy(), false)
        .to_string()
}

/// What was read from a file. The figures of its first trace also stand at the top.
pub(crate) fn inspect(path: &Path, options: &ReadOptions) -> Result<Value> {
    let contents = read::contents(path, options)?;
    let describe = |record: &Record<Trace>| {
        let mut facts = match &record.value {
            Ok(Trace { sweep, .. }) => json!({
                "points": sweep.frequencies_hz().len(),
                "first_hz": sweep.range_hz().0,
                "last_hz": sweep.range_hz().1,
                "first_db": sweep.magnitudes_db()[0],
                "first_degrees": sweep.phases_deg().map(|degrees| degrees[0]),
                "resistance_ohm": sweep.resistance_ohm(),
            }),
            Err(error) => json!({ "problem": error.to_string() }),
        };
        facts["test"] = json!(record.test.as_deref());
        facts["date"] = json!(record.taken);
        record.source.within.iter().for_each(|name| facts["name"] = json!(&**name));
        facts
    };
    let mut facts = contents.records.first().map_or_else(|| json!({}), describe);
    if contents.records.len() > 1 {
        facts["traces"] = contents.records.iter().map(describe).collect();
    }
    if !contents.skipped.is_empty() {
        let skipped = contents.skipped.iter();
        facts["unused"] = skipped.map(|one| format!("{}: {}", one.source, one.reason)).collect();
    }
    Ok(facts)
}
