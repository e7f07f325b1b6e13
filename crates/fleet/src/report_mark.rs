//! How a report is told from a user's own file, so that only a report is replaced and none is read as a table.
//!
//! The marks of a workbook and of a CSV file are lost when someone saves it from a spreadsheet program or adds
//! a column. It is then theirs.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// The start of every page.
pub const PAGE_START: &str = "<!DOCTYPE html><!-- made by trafodiag -->";
/// The comment of a workbook's zip archive, with which the file ends.
pub const WORKBOOK_END: &str = "made by trafodiag";
/// The heading of a CSV report's last column.
pub const LAST_COLUMN: &str = "trafodiag_version";
/// How much of a file's start is looked at, in bytes.
const HEAD: u64 = 512;

/// Whether the file is a page, workbook or CSV report as trafodiag wrote it.
pub fn is_report(path: &Path) -> bool {
    // Opening a named pipe would wait for a writer.
    path.is_file() && is_marked(path).unwrap_or(false)
}

fn is_marked(path: &Path) -> io::Result<bool> {
    let (mut file, mut head, mut tail) = (File::open(path)?, Vec::new(), Vec::new());
    file.by_ref().take(HEAD).read_to_end(&mut head)?;
    if head.starts_with(b"PK") {
        file.seek(SeekFrom::End(-(WORKBOOK_END.len() as i64)))?;
        file.read_to_end(&mut tail)?;
        return Ok(tail == WORKBOOK_END.as_bytes());
    }
    let header = head.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    Ok(head.starts_with(PAGE_START.as_bytes())
        || header.ends_with(format!(",{LAST_COLUMN}\n").as_bytes()))
}
