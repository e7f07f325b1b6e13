//! Formats that users bring and that are refused by name.

use std::path::Path;

use crate::error::{Error, Result};

/// The extensions of the files that [`Table`](crate::Table) reads.
pub const TABLE_EXTENSIONS: &[&str] = &["csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods"];

const WAVEFORM: &str = "export the waveform as CSV or WAV";
const SWEEP: &str = "export the sweep as CSV (frequency, magnitude, phase) or Touchstone";
const SOUND: &str = "convert the recording to WAV or FLAC";
const PICTURE: &str = "export the picture as PNG or JPEG, or its temperatures as CSV";

/// Extensions, the format's name, and what to do instead.
const UNREAD: &[(&[&str], &str, &str)] = &[
    (&["tdms", "tdm"], "NI TDMS", WAVEFORM),
    (&["mat"], "MATLAB MAT", "export the data as CSV"),
    (&["npy", "npz"], "NumPy", "export the data as CSV"),
    (&["h5", "hdf5"], "HDF5", "export the data as CSV"),
    (&["wfm", "isf", "trc", "psdata"], "binary oscilloscope", WAVEFORM),
    (&["fra", "tfra"], "Omicron FRAnalyzer", SWEEP),
    (&["xfra"], "CIGRE exchange (.xfra)", SWEEP),
    (&["opus"], "Opus", SOUND),
    (&["wma"], "Windows Media Audio", SOUND),
    (&["amr", "3gp"], "AMR and 3GP", SOUND),
    (&["aif", "aiff", "caf"], "AIFF and CAF", SOUND),
    (&["heic", "heif"], "HEIC", PICTURE),
    (&["webp"], "WebP", PICTURE),
    (&["is2"], "Fluke IS2", PICTURE),
    (&["bmt"], "Testo BMT", PICTURE),
    (&["seq", "csq"], "FLIR sequence", PICTURE),
    (&["xlsb"], "binary Excel", "save the workbook as .xlsx"),
    (&["numbers"], "Apple Numbers", "export the table as CSV or Excel"),
];

/// For a known format of measurements that is not read, its name and what to export instead.
pub fn unread_format(path: &Path) -> Option<(&'static str, &'static str)> {
    let known = UNREAD.iter().find(|(extensions, ..)| has_extension(path, extensions));
    known.map(|&(_, format, advice)| (format, advice))
}

/// Refuses a file whose extension names a format that is not read, such as TDMS or MAT,
/// and says what to export instead. Every reader in this crate begins with it.
pub(crate) fn refuse_unread_format(path: &Path) -> Result<()> {
    match unread_format(path) {
        Some((format, advice)) => {
            Err(Error::UnreadFormat { path: path.to_owned(), format, advice })
        }
        None => Ok(()),
    }
}

/// Whether a path has one of the `extensions`, which are without the dot, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}
