//! The readers, on files written as instruments, people and spreadsheets write them.

mod blocks;
mod cells;
mod folders;
mod names;
mod records;
#[cfg(feature = "audio")]
mod samples;
#[cfg(feature = "audio")]
mod scopes;
#[cfg(feature = "audio")]
mod sounds;
#[cfg(feature = "workbooks")]
mod workbooks;
mod writing;

use std::fmt::Debug;
use std::path::PathBuf;

use tempfile::TempDir;
use trafodiag_io::{ReadOptions, Result, Table};

fn table(text: &str) -> Table {
    Table::from_bytes("test.csv", text.as_bytes(), &ReadOptions::default()).unwrap()
}

/// The columns of a table's block of numbers.
fn columns(table: &Table) -> Result<Vec<Vec<f64>>> {
    let block = table.block()?;
    block.columns().iter().map(|column| block.numbers(column)).collect()
}

/// Writes a file, and the folders above it.
fn put(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, words: &[&str]) {
    let error = result.unwrap_err();
    let message = format!("{error}; settled by {:?}", error.setting());
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}
