//! Excel workbooks, one table a sheet.

use std::fmt::{Display, Write};
use std::io::{self, Cursor, Read};
use std::path::Path;

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsOptions, Xlsx};

use super::percent::{XlsFormats, is_percent};
use super::split::{MOST_TEXT, trim};
use super::{RowStart, Span, Table};
use crate::read::reserve;
use crate::write::push_number;
use crate::{Error, Limits, ReadOptions, Result};

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub(super) fn read(path: &Path, bytes: &[u8], options: &ReadOptions) -> Result<Vec<Table>> {
    let mut sheets = Sheets { path, options, tables: Vec::new(), cells: 0, text: 0 };
    if bytes.starts_with(ZIP) {
        check_unpacked_size(path, bytes, &options.limits)?;
        read_xlsx(bytes, &mut sheets)?;
    } else {
        read_xls(bytes, &mut sheets)?;
    }
    Ok(sheets.tables)
}

fn unreadable(path: &Path, cause: impl Display) -> Error {
    let problem =
        format!("cannot read this as an Excel workbook ({cause}); save it again as .xlsx or CSV");
    Error::content(path, None, problem)
}

fn check_unpacked_size(path: &Path, bytes: &[u8], limits: &Limits) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|e| unreadable(path, e))?;
    let stated = archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX));
    Limits::check(path, "unpacked bytes", stated, limits.unpacked_bytes)?;
    // The stated sizes may be false, so each part is also unpacked into nothing and measured.
    let mut total = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|e| unreadable(path, e))?;
        let stated = part.size();
        // These parts are held in memory, where they take many times their size.
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        if name.ends_with("sharedstrings.xml") {
            Limits::check(path, "bytes of shared text", stated, limits.unpacked_bytes / 8)?;
        } else if name.ends_with("styles.xml") {
            Limits::check(path, "bytes of styles", stated, limits.unpacked_bytes / 30)?;
        }
        let found = io::copy(&mut part.take(stated.saturating_add(1)), &mut io::sink());
        let found = found.map_err(|e| unreadable(path, e))?;
        if found > stated {
            return Err(unreadable(path, "a part is larger than it states"));
        }
        total += found;
        Limits::check(path, "unpacked bytes", total, limits.unpacked_bytes)?;
    }
    Ok(())
}

/// The number among all sheets and the name of each visible one that has cells.
fn visible(sheets: &[calamine::Sheet]) -> Vec<(usize, String)> {
    let shown = (0..)
        .zip(sheets)
        .filter(|(_, s)| s.visible == SheetVisible::Visible && s.typ == SheetType::WorkSheet);
    shown.map(|(number, sheet)| (number, sheet.name.clone())).collect()
}

/// Goes cell by cell: a dense range would fill the whole sheet for one cell in its far corner.
fn read_xlsx(bytes: &[u8], sheets: &mut Sheets<'_>) -> Result<()> {
    let path = sheets.path;
    let failed = |cause| unreadable(path, cause);
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(failed)?;
    for (_, name) in visible(workbook.sheets_metadata()) {
        let mut reader = workbook.worksheet_cells_reader(&name).map_err(failed)?;
        let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
        let percent: Vec<_> =
            formats.map(|f| f.is_some_and(|f| is_percent(&f.format_code))).collect();
        let mut table = sheets.begin(&name);
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(failed)? {
            let value = Data::from(cell.get_value().clone());
            sheets.push(
                &mut table,
                cell.get_position(),
                &value,
                percent.get(style) == Some(&true),
            )?;
        }
        sheets.tables.push(table);
    }
    Ok(())
}

fn read_xls(bytes: &[u8], sheets: &mut Sheets<'_>) -> Result<()> {
    let path = sheets.path;
    let failed = |cause| unreadable(path, cause);
    let mut options = XlsOptions::default();
    options.max_cells = sheets.options.limits.unpacked_bytes / size_of::<Data>();
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(failed)?;
    let formats = XlsFormats::read(bytes).map_err(|cause| unreadable(path, cause))?;
    for (number, name) in visible(workbook.sheets_metadata()) {
        let percent = formats.percent_cells(number);
        let range = workbook.worksheet_range(&name).map_err(failed)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut table = sheets.begin(&name);
        for (row, column, value) in range.used_cells() {
            let place = (top + row as u32, left + column as u32);
            sheets.push(&mut table, place, value, percent.contains(&place))?;
        }
        sheets.tables.push(table);
    }
    Ok(())
}

/// The sheets read so far, which share the limits.
struct Sheets<'a> {
    path: &'a Path,
    options: &'a ReadOptions,
    tables: Vec<Table>,
    cells: usize,
    text: usize,
}

impl Sheets<'_> {
    fn begin(&self, name: &str) -> Table {
        Table { sheet: Some(name.to_owned()), ..Table::empty(self.path, self.options) }
    }

    fn push(
        &mut self,
        table: &mut Table,
        (row, column): (u32, u32),
        value: &Data,
        percent: bool,
    ) -> Result<()> {
        let start = table.text.len();
        push_value(&mut table.text, value, percent);
        if table.text.len() == start {
            return Ok(());
        }
        let line = row.saturating_add(1);
        let current = table.rows.last().filter(|current| current.line == line);
        let first_cell = current.map_or(table.cells.len(), |current| current.first_cell as usize);
        if current.is_none() {
            table.rows.push(RowStart { first_cell: first_cell as u32, line });
        }
        let Some(gap) = (first_cell + column as usize).checked_sub(table.cells.len()) else {
            return Err(unreadable(self.path, "its cells are out of order"));
        };
        self.cells += gap + 1;
        self.text += table.text.len() - start;
        let limits = &self.options.limits;
        Limits::check(self.path, "rows", table.rows.len() as u64 - 1, limits.table_rows)?;
        Limits::check(self.path, "cells", self.cells as u64, limits.table_cells().min(MOST_TEXT))?;
        Limits::check(
            self.path,
            "unpacked bytes",
            self.text as u64,
            limits.unpacked_bytes.min(MOST_TEXT),
        )?;
        reserve(&mut table.cells, gap + 1, self.path)?;
        table.cells.resize(table.cells.len() + gap, Span::default());
        table.stored_numbers.resize(table.cells.len(), false);
        table.cells.push(Span { start: start as u32, end: table.text.len() as u32 });
        table.stored_numbers.push(matches!(value, Data::Float(_) | Data::Int(_)));
        Ok(())
    }
}

/// Writes a cell as a CSV export would.
fn push_value(text: &mut String, value: &Data, percent: bool) {
    match value {
        Data::String(words) => text.push_str(trim(words)),
        Data::Int(number) if percent => push_value(text, &Data::Float(*number as f64), true),
        Data::Float(number) if percent => {
            push_number(text, (number * 1e14).round() / 1e12);
            text.push('%');
        }
        Data::Float(number) => push_number(text, *number),
        // Writing to a string cannot fail.
        Data::DateTime(time) if time.is_datetime() && (1.0..3e6).contains(&time.as_f64()) => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            let _ = write!(text, "{year:04}-{month:02}-{day:02}");
        }
        other => {
            let _ = write!(text, "{other}");
        }
    }
}
