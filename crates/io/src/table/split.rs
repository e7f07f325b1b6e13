//! Splitting text into cells.
//!
//! Cells are spans of the text itself, so nothing is allocated or copied for a line. `csv-core`
//! reads those that are in quotes.

use std::ops::Range;
use std::path::Path;

use csv_core::ReadFieldResult;

use super::scan::{CellEnds, count, count_line_ends, count_pairs};
use super::separator::{self, Separator};
use super::{RowStart, Span, Table};
use crate::error::{Error, Result};
use crate::options::{Limits, ReadOptions};
use crate::read::reserve;
use crate::write::FORMULA_STARTS;

/// Spans are 32-bit, and unquoted copies of cells may double the text.
pub(super) const MOST_TEXT: usize = (u32::MAX / 2) as usize;

pub(super) fn read(path: &Path, mut text: String, options: &ReadOptions) -> Result<Table> {
    let (bytes, limits) = (text.as_bytes(), &options.limits);
    Limits::check(path, "bytes of text", bytes.len() as u64, MOST_TEXT)?;
    let head = &bytes[..bytes.len().min(512)];
    if count(head, |byte| byte < 9) > head.len() / 32 + 1 {
        let problem = "this is not a text table or a workbook; save it as \"CSV UTF-8\" or .xlsx";
        return Err(Error::content(path, None, problem));
    }
    let line_ends = count_line_ends(bytes);
    // The header and the notes above it are not rows of data.
    if line_ends > limits.table_rows.saturating_add(super::HEAD_ROWS) {
        Limits::check(path, "rows", line_ends as u64, limits.table_rows)?;
    }
    let separator = separator::find(path, &text, options.decimal)?;
    let separators = match separator {
        Separator::Byte(separator) => count(bytes, |byte| byte == separator),
        Separator::Spaces => count_pairs(bytes, |a, b| (a > b' ') & is_space(b)),
        Separator::None => 0,
    };
    let most_cells = line_ends + separators + 1;
    Limits::check(path, "cells", most_cells as u64, limits.table_cells())?;

    let mut table = Table { separator, ..Table::empty(path, options) };
    reserve(&mut table.cells, most_cells, path)?;
    reserve(&mut table.rows, line_ends + 1, path)?;
    let mut splitter = Splitter::new(&text, separator);
    splitter.split(&mut table)?;
    let unquoted = splitter.unquoted;
    table.ends_mid_line = !text.trim_end_matches([' ', '\0', '\x1a']).ends_with(['\n', '\r']);
    table.has_copies = !unquoted.is_empty();
    text.reserve_exact(unquoted.len());
    text.push_str(&unquoted);
    table.text = text;
    Ok(table)
}

fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\t')
}

/// Takes off spaces of every kind, control characters and stray byte-order marks.
#[inline]
pub(super) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim_matches(|c: char| {
            c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}')
        }),
    }
}

struct Splitter<'a> {
    text: &'a str,
    separator: Separator,
    line: usize,
    /// Cells that had doubled quotes, to be put after the text.
    unquoted: String,
    /// Built at the first quotation mark, since that takes longer than splitting a small table.
    quoted: Option<csv_core::Reader>,
    field: Vec<u8>,
}

impl<'a> Splitter<'a> {
    fn new(text: &'a str, separator: Separator) -> Self {
        let (unquoted, field) = (String::new(), Vec::new());
        Self { text, separator, line: 1, unquoted, quoted: None, field }
    }

    fn split(&mut self, table: &mut Table) -> Result<()> {
        let (bytes, is_spaced) = (self.text.as_bytes(), self.separator == Separator::Spaces);
        let (mut ends, mut at) = (CellEnds::new(bytes, delimiter(self.separator)), 0);
        while at < bytes.len() {
            let (first_cell, line) = (table.cells.len(), self.line);
            let mut is_blank = true;
            let ending = loop {
                let is_padding = |&byte: &u8| byte == b' ' || (byte == b'\t' && is_spaced);
                while bytes.get(at).is_some_and(is_padding) {
                    at += 1;
                }
                let quoted = match bytes.get(at) {
                    Some(b'"') => self.quoted_cell(at, &table.path)?,
                    _ => None,
                };
                let (span, end) = quoted.unwrap_or_else(|| {
                    let end = if is_spaced {
                        at + end_of_word(&bytes[at..])
                    } else {
                        ends.first_from(at)
                    };
                    (self.span(at..end), end)
                });
                is_blank &= span.start == span.end;
                table.cells.push(span);
                at = end + 1;
                if let ending @ (None | Some(b'\n' | b'\r')) = bytes.get(end) {
                    break ending;
                }
            };
            at += usize::from(ending == Some(&b'\r') && bytes.get(at) == Some(&b'\n'));
            self.line += 1;
            if is_blank {
                table.cells.truncate(first_cell);
            } else {
                table.rows.push(RowStart { first_cell: first_cell as u32, line: line as u32 });
            }
        }
        Ok(())
    }

    /// The cell whose quotation mark is at `at`, and its end. None if the mark is only part of its text.
    #[cold]
    fn quoted_cell(&mut self, at: usize, path: &Path) -> Result<Option<(Span, usize)>> {
        let (text, start, separator) = (self.text, at + 1, self.separator);
        let build = || csv_core::ReaderBuilder::new().delimiter(delimiter(separator)).build();
        let reader = self.quoted.get_or_insert_with(build);
        reader.reset();
        self.field.clear();
        let (mut end, mut piece) = (at, [0; 64]);
        while end < text.len() {
            let (result, read, written) = reader.read_field(&text.as_bytes()[end..], &mut piece);
            self.field.extend_from_slice(&piece[..written]);
            end += read;
            if let ReadFieldResult::Field { .. } = result {
                end -= 1;
                break;
            }
        }
        let quotes = count(&text.as_bytes()[start..end], |byte| byte == b'"');
        if end == text.len() && quotes.is_multiple_of(2) {
            let problem = "a quotation mark is never closed; the file may be cut short";
            return Err(Error::content(path, Some(self.line), problem));
        }
        // A stray mark that is closed in the middle of a later cell must not swallow the rows between.
        let Some(inside) = text[start..end].trim_end().strip_suffix('"') else { return Ok(None) };
        self.line += count_line_ends(inside.as_bytes());
        if quotes == 1 {
            return Ok(Some((self.span(start..start + inside.len()), end)));
        }
        let start = text.len() + self.unquoted.len();
        self.unquoted.push_str(content(&String::from_utf8_lossy(&self.field)));
        let span = Span { start: start as u32, end: (text.len() + self.unquoted.len()) as u32 };
        Ok(Some((span, end)))
    }

    /// The place of what the cell in `range` holds.
    #[inline]
    fn span(&self, range: Range<usize>) -> Span {
        let Range { start, end } = match self.text.as_bytes()[range.clone()] {
            [] | [b'('..=b'~'] | [b'('..=b'~', .., b'!'..=b'~'] => range,
            _ => {
                let cell = content(&self.text[range]);
                let start = cell.as_ptr().addr() - self.text.as_ptr().addr();
                start..start + cell.len()
            }
        };
        Span { start: start as u32, end: end as u32 }
    }
}

/// A cell without its padding, and without the apostrophe that keeps text from being a formula.
#[inline(never)]
fn content(cell: &str) -> &str {
    let cell = trim(cell);
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell)
}

fn delimiter(separator: Separator) -> u8 {
    match separator {
        Separator::Byte(byte) => byte,
        Separator::Spaces => b' ',
        Separator::None => b'\n',
    }
}

/// The offset of the space or line end after a word. A unit in brackets stays with its name.
fn end_of_word(bytes: &[u8]) -> usize {
    let ends = |at: usize| match bytes[at] {
        b'\n' | b'\r' => true,
        byte => is_space(byte) && !matches!(bytes.get(at + 1), Some(b'(' | b'[')),
    };
    (0..bytes.len()).find(|&at| ends(at)).unwrap_or(bytes.len())
}
