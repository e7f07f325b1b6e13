//! Tables of typed cells, written as a workbook or as CSV. Text stays text in both.

use std::borrow::Cow;

use rust_xlsxwriter::{ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError};
use trafodiag_diagnosis::{Date, Error, Result};
use trafodiag_fleet::report_mark::WORKBOOK_END;
use trafodiag_io::CsvWriter;

/// Without it Excel reads a CSV file's accents wrongly.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// Excel's limits are 32,767 UTF-16 units in a cell, and this many rows below a header.
const LONGEST_TEXT: usize = 16_000;
const MOST_ROWS: usize = 1_048_575;

pub(crate) enum Cell<'a> {
    Empty,
    Text(Cow<'a, str>),
    Number(f64),
    Day(Date),
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::Empty }
    }
}

impl From<Date> for Cell<'_> {
    fn from(day: Date) -> Self {
        Self::Day(day)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// A column's heading, its width in characters, and its cell for a row.
pub(crate) type Column<'a, R> = (&'static str, u8, fn(&R) -> Cell<'a>);

pub(crate) fn csv<R>(columns: &[Column<'_, R>], rows: &[R]) -> Result<Vec<u8>> {
    let mut csv = CsvWriter::new(BYTE_ORDER_MARK.to_vec());
    columns.iter().try_for_each(|column| csv.text(column.0))?;
    csv.end_row()?;
    for row in rows {
        for (_, _, cell) in columns {
            match cell(row) {
                Cell::Empty => csv.text(""),
                Cell::Text(text) => csv.text(&text),
                Cell::Number(number) => csv.number(number),
                Cell::Day(day) => csv.text(&day.to_string()),
            }?;
        }
        csv.end_row()?;
    }
    Ok(csv.finish()?)
}

/// Adds a sheet with a fixed header and filters. Rows that one sheet cannot hold go on in the next.
pub(crate) fn add_sheet<R>(
    workbook: &mut Workbook,
    name: &str,
    columns: &[Column<'_, R>],
    rows: &[R],
) -> Result<()> {
    let mut parts = rows.chunks(MOST_ROWS);
    fill(workbook.add_worksheet(), name, columns, parts.next().unwrap_or_default())
        .map_err(Error::other)?;
    parts.zip(2..).try_for_each(|(rows, number)| {
        fill(workbook.add_worksheet(), &format!("{name} {number}"), columns, rows)
            .map_err(Error::other)
    })
}

fn fill<R>(
    sheet: &mut Worksheet,
    name: &str,
    columns: &[Column<'_, R>],
    rows: &[R],
) -> std::result::Result<(), XlsxError> {
    let heading = Format::new().set_bold().set_background_color("#e6e9ed");
    let date = Format::new().set_num_format("yyyy-mm-dd").set_align(FormatAlign::Left);
    // The quote keeps a text from becoming a formula when its cell is edited.
    let quoted = Format::new().set_quote_prefix();
    sheet.set_name(name)?.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?;
    sheet.set_landscape().set_print_fit_to_pages(1, 0);
    sheet.autofilter(0, 0, rows.len() as u32, columns.len() as u16 - 1)?;
    for (column, (title, width, cell)) in (0..).zip(columns) {
        sheet
            .set_column_width(column, *width)?
            .write_string_with_format(0, column, *title, &heading)?;
        for (line, row) in (1..).zip(rows) {
            match cell(row) {
                Cell::Empty => continue,
                Cell::Number(number) => sheet.write_number(line, column, number),
                Cell::Text(text) if text.starts_with(['=', '+', '-', '@']) => {
                    sheet.write_string_with_format(line, column, cell_text(&text), &quoted)
                }
                Cell::Text(text) => sheet.write_string(line, column, cell_text(&text)),
                Cell::Day(day) => match ExcelDateTime::from_ymd(
                    day.year() as u16,
                    day.month() as u8,
                    day.day() as u8,
                ) {
                    Ok(day) => sheet.write_datetime_with_format(line, column, day, &date),
                    // Excel has no dates before 1900.
                    Err(_) => sheet.write_string(line, column, day.to_string()),
                },
            }?;
        }
    }
    Ok(())
}

fn cell_text(text: &str) -> String {
    match text.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The workbook's file, with the mark of a report.
pub(crate) fn signed(mut workbook: Workbook) -> Result<Vec<u8>> {
    let mut file = workbook.save_to_buffer().map_err(Error::other)?;
    // A zip file ends with the length of its comment, which so far is zero, and then the comment.
    file.truncate(file.len() - 2);
    file.extend((WORKBOOK_END.len() as u16).to_le_bytes());
    file.extend(WORKBOOK_END.as_bytes());
    Ok(file)
}
