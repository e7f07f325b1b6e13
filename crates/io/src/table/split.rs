//! Splitting text into cells.
//!
//! Cells are spans of the text itself, so nothing is allocated or copied for a line. `csv-core`
//! reads those that are in quotes.

use std::path::Path;

use csv_core::ReadFieldResult;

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
    while splitter.at < text.len() {
        splitter.row(&mut table)?;
    }
    let unquoted = splitter.unquoted;
    table.ends_mid_line = !text.trim_end_matches([' ', '\0', '\x1a']).ends_with(['\n', '\r']);
    table.has_copies = !unquoted.is_empty();
    text.reserve_exact(unquoted.len());
    text.push_str(&unquoted);
    table.text = text;
    Ok(table)
}

/// Counts in runs short enough for 8-bit sums, which the compiler turns into vector code.
fn count(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    let in_run = |run: &[u8]| run.iter().fold(0u8, |n, &b| n.wrapping_add(u8::from(wanted(b))));
    bytes.chunks(192).map(|run| usize::from(in_run(run))).sum()
}

/// As [`count`], for each byte and the one after it.
fn count_pairs(bytes: &[u8], wanted: impl Fn(u8, u8) -> bool) -> usize {
    let in_run = |(run, next): (&[u8], &[u8])| {
        run.iter().zip(next).fold(0u8, |n, (&a, &b)| n.wrapping_add(u8::from(wanted(a, b))))
    };
    let next = bytes.get(1..).unwrap_or_default();
    bytes.chunks(192).zip(next.chunks(192)).map(|runs| usize::from(in_run(runs))).sum()
}

pub(super) fn count_line_ends(bytes: &[u8]) -> usize {
    count_pairs(bytes, |a, b| (a == b'\n') | ((a == b'\r') & (b != b'\n')))
        + usize::from(matches!(bytes.last(), Some(b'\n' | b'\r')))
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
    at: usize,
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
        Self { text, separator, at: 0, line: 1, unquoted, quoted: None, field }
    }

    fn row(&mut self, table: &mut Table) -> Result<()> {
        let (bytes, first_cell, line) = (self.text.as_bytes(), table.cells.len(), self.line);
        let mut is_blank = true;
        loop {
            let span = self.cell(&table.path)?;
            is_blank &= span.start == span.end;
            table.cells.push(span);
            let ending = bytes.get(self.at).copied();
            self.at += 1;
            match ending {
                Some(b'\r') => self.at += usize::from(bytes.get(self.at) == Some(&b'\n')),
                Some(b'\n') | None => {}
                Some(_) => continue,
            }
            break;
        }
        self.line += 1;
        if is_blank {
            table.cells.truncate(first_cell);
        } else {
            table.rows.push(RowStart { first_cell: first_cell as u32, line: line as u32 });
        }
        Ok(())
    }

    /// Reads one cell, and stops at the separator or line end after it.
    #[inline]
    fn cell(&mut self, path: &Path) -> Result<Span> {
        let bytes = self.text.as_bytes();
        let is_padding =
            |byte| byte == b' ' || (byte == b'\t' && self.separator == Separator::Spaces);
        while bytes.get(self.at).is_some_and(|&byte| is_padding(byte)) {
            self.at += 1;
        }
        if bytes.get(self.at) == Some(&b'"')
            && let Some(span) = self.quoted_cell(path)?
        {
            return Ok(span);
        }
        let start = self.at;
        self.at = self.end_of_cell(start);
        Ok(self.span(&self.text[start..self.at]))
    }

    #[inline]
    fn end_of_cell(&self, start: usize) -> usize {
        let rest = &self.text.as_bytes()[start..];
        start
            + match self.separator {
                Separator::Spaces => end_of_word(rest),
                Separator::Byte(separator) => find_end(rest, separator),
                Separator::None => find_end(rest, b'\n'),
            }
    }

    /// A cell in quotes, or none if the quote is only part of its text.
    #[cold]
    fn quoted_cell(&mut self, path: &Path) -> Result<Option<Span>> {
        let (text, start, separator) = (self.text, self.at + 1, self.separator);
        let build = || csv_core::ReaderBuilder::new().delimiter(delimiter(separator)).build();
        let reader = self.quoted.get_or_insert_with(build);
        reader.reset();
        self.field.clear();
        let (mut end, mut piece) = (self.at, [0; 64]);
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
        self.at = end;
        self.line += count_line_ends(inside.as_bytes());
        if quotes == 1 {
            return Ok(Some(self.span(inside)));
        }
        let start = text.len() + self.unquoted.len();
        self.unquoted.push_str(content(&String::from_utf8_lossy(&self.field)));
        Ok(Some(Span { start: start as u32, end: (text.len() + self.unquoted.len()) as u32 }))
    }

    #[inline]
    fn span(&self, cell: &str) -> Span {
        let cell = content(cell);
        let start = cell.as_ptr() as usize - self.text.as_ptr() as usize;
        Span { start: start as u32, end: (start + cell.len()) as u32 }
    }
}

/// A cell without its padding, and without the apostrophe that keeps text from being a formula.
#[inline]
fn content(cell: &str) -> &str {
    let cell = trim(cell);
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell)
}

/// The offset of the first separator or line end.
///
/// Nearly every cell ends within sixteen bytes, where a call to `memchr` would double the time of
/// splitting, so those bytes are looked at here, eight at a time.
#[inline]
fn find_end(bytes: &[u8], separator: u8) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // The lowest bit set is in the first byte that equals `byte`.
    let equal = |word: u64, byte: u8| {
        let difference = word ^ ONES.wrapping_mul(u64::from(byte));
        difference.wrapping_sub(ONES) & !difference & (ONES << 7)
    };
    for (index, word) in bytes[..bytes.len().min(16)].as_chunks::<8>().0.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let hits = equal(word, separator) | equal(word, b'\n') | equal(word, b'\r');
        if hits != 0 {
            return 8 * index + hits.trailing_zeros() as usize / 8;
        }
    }
    memchr::memchr3(separator, b'\n', b'\r', bytes).unwrap_or(bytes.len())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wide_search_agrees_with_the_obvious_one_at_every_length() {
        for length in 0..40 {
            for at in 0..=length {
                for ending in *b",\n\r" {
                    let mut bytes: Vec<u8> =
                        b"-\x0b\xac\x8a".iter().copied().cycle().take(length).collect();
                    bytes.iter_mut().skip(at).step_by(3).for_each(|byte| *byte = ending);
                    assert_eq!(find_end(&bytes, b','), at);
                }
            }
        }
    }

    #[test]
    fn line_ends_of_every_kind_are_counted_at_every_length() {
        for lines in 0..300 {
            for line in ["\n", "1\r\n", "12\r"] {
                assert_eq!(count_line_ends(line.repeat(lines).as_bytes()), lines);
            }
        }
    }
}
