//! Workbooks, one table a sheet.

mod biff;
mod ods;
mod package;
mod sheets;
mod xls;
mod xlsx;

use std::path::Path;

use super::{Table, ZIP};
use crate::error::Result;
use crate::options::ReadOptions;
use package::Package;
use sheets::Sheets;

/// Every sheet of cells, hidden ones included.
pub(super) fn read(path: &Path, bytes: &[u8], options: &ReadOptions) -> Result<Vec<Table>> {
    let mut sheets = Sheets::new(path, options);
    if bytes.starts_with(ZIP) {
        let mut package = Package::open(path, bytes, &options.limits)?;
        match package.has(ods::CONTENT) {
            true => ods::read(&mut package, &mut sheets)?,
            false => xlsx::read(bytes, &mut package, &mut sheets)?,
        }
    } else {
        xls::read(bytes, &mut sheets)?;
    }
    Ok(sheets.finish())
}
