//! What calamine does not give of an `.xls` file: its percentages and hidden rows. They are read
//! here, with the places of its formulas, from the records that [MS-XLS] describes.

use std::collections::{HashMap, HashSet};
use std::io::{self, Cursor, Read};

use super::sheets::is_percent;

const START: u16 = 0x0809;
const END: u16 = 0x000a;
const FORMAT: u16 = 0x041e;
const STYLE: u16 = 0x00e0;
const SHEET: u16 = 0x0085;
/// Number, RK and Formula, which all begin with a row, a column and a style.
const NUMBERS: [u16; 3] = [0x0203, 0x027e, FORMULA];
const FORMULA: u16 = 0x0006;
const ROW: u16 = 0x0208;
const ZERO_HEIGHT: u16 = 0x0020;
const RUN_OF_NUMBERS: u16 = 0x00bd;
const EXCEL_97: u16 = 0x0600;
/// `0%` and `0.00%`.
const BUILT_IN_PERCENT: [u16; 2] = [9, 10];

/// The records of an `.xls` file.
pub(super) struct Biff {
    stream: Vec<u8>,
    /// Whether each style is a percentage.
    styles: Vec<bool>,
    /// Where each sheet starts in the stream.
    sheets: Vec<usize>,
}

impl Biff {
    pub fn read(file: &[u8]) -> io::Result<Self> {
        let mut parts = cfb::CompoundFile::open(Cursor::new(file))?;
        let name = if parts.is_stream("Workbook") { "Workbook" } else { "Book" };
        let mut stream = Vec::new();
        parts.open_stream(name)?.take(file.len() as u64).read_to_end(&mut stream)?;

        let mut formats = HashMap::from(BUILT_IN_PERCENT.map(|format| (format, true)));
        let (mut styles, mut sheets, mut version) = (Vec::new(), Vec::new(), EXCEL_97);
        for (kind, data) in records(&stream) {
            match kind {
                START => version = word(data, 0),
                FORMAT => drop(formats.insert(word(data, 0), is_percent(&code(data, version)))),
                STYLE => styles.push(word(data, 2)),
                SHEET => sheets.push(usize::from(word(data, 0)) | usize::from(word(data, 2)) << 16),
                _ => {}
            }
        }
        let styles = styles.iter().map(|format| formats.get(format) == Some(&true)).collect();
        Ok(Self { stream, styles, sheets })
    }

    /// The row and column, from 0, of each percentage on a sheet, counted among all sheets from 0.
    pub fn percent_cells(&self, sheet: usize) -> HashSet<(u32, u32)> {
        let mut cells = HashSet::new();
        for (kind, data) in self.records_of(sheet) {
            let count = match kind {
                RUN_OF_NUMBERS => data.len().saturating_sub(6) / 6,
                _ => usize::from(NUMBERS.contains(&kind)),
            };
            let shows_percent =
                |at: &usize| self.styles.get(usize::from(word(data, 4 + 6 * at))) == Some(&true);
            let place = |at| (u32::from(word(data, 0)), u32::from(word(data, 2)) + at as u32);
            cells.extend((0..count).filter(shows_percent).map(place));
        }
        cells
    }

    pub fn formula_cells(&self, sheet: usize) -> HashSet<(u32, u32)> {
        let formulas = self.records_of(sheet).filter(|&(kind, _)| kind == FORMULA);
        formulas.map(|(_, data)| (word(data, 0).into(), word(data, 2).into())).collect()
    }

    pub fn hidden_rows(&self, sheet: usize) -> impl Iterator<Item = u32> {
        let is_hidden =
            |&(kind, data): &(u16, &[u8])| kind == ROW && word(data, 12) & ZERO_HEIGHT != 0;
        self.records_of(sheet).filter(is_hidden).map(|(_, data)| word(data, 0).into())
    }

    fn records_of(&self, sheet: usize) -> impl Iterator<Item = (u16, &[u8])> {
        records(
            self.sheets.get(sheet).and_then(|&start| self.stream.get(start..)).unwrap_or_default(),
        )
    }
}

/// The kind and data of each record of the part that `stream` begins with, without its charts.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, length) = (word(stream, 0), usize::from(word(stream, 2)));
            let data;
            (data, stream) = stream.get(4..)?.split_at_checked(length)?;
            depth += i32::from(kind == START) - i32::from(kind == END);
            if depth <= 1 {
                return (depth == 1).then_some((kind, data));
            }
        }
    })
}

fn word(data: &[u8], at: usize) -> u16 {
    data.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&bytes| u16::from_le_bytes(bytes))
}

/// The text of a Format record, of which only the ASCII matters.
fn code(data: &[u8], version: u16) -> String {
    let (start, is_wide) = match version {
        EXCEL_97 => (5, word(data, 4) & 1 == 1),
        _ => (3, false),
    };
    let encoding = if is_wide { encoding_rs::UTF_16LE } else { encoding_rs::WINDOWS_1252 };
    encoding.decode_without_bom_handling(data.get(start..).unwrap_or_default()).0.into_owned()
}
