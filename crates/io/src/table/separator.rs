//! Working out what separates the cells of a text file.

use std::path::Path;

use super::number::is_number;
use super::scan::count_line_ends;
use crate::error::{Error, Place, Result, quoted};
use crate::options::Decimal;
use crate::setting::Setting;

const SAMPLE_LINES: usize = 48;
/// Enough of a line to judge it by, in bytes.
const SAMPLE_WIDTH: usize = 2048;
/// Where two fit equally, the earlier wins: a comma beside a semicolon is a decimal comma.
const CANDIDATES: [u8; 4] = *b"\t;|,";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Byte(u8),
    /// Runs of spaces and tabs.
    Spaces,
    /// One cell a line, or a sheet.
    None,
}

pub(super) fn find(path: &Path, text: &str, decimal: Option<Decimal>) -> Result<Separator> {
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', stated, b'\r' | b'\n', ..] =
        text.as_bytes()
        && stated.is_ascii()
    {
        return Ok(Separator::Byte(*stated));
    }
    let lines = sample(text);
    let fits = CANDIDATES.map(|byte| Fit::of(byte, &lines));
    let most_lines = fits.iter().map(|fit| fit.lines).max().unwrap_or(0);
    // Commas turn up in cells of every kind, but a tab or semicolon in every line is no accident.
    let is_certain =
        |fit: &Fit| fit.byte != b',' && fit.lines == lines.len() && !lines[0].contains(",\t");
    let best = (fits.iter().rev())
        .filter(|fit| fit.lines > 0 && 2 * fit.lines >= most_lines)
        .max_by_key(|fit| (is_certain(fit), fit.numbers, fit.lines));
    // A title may have two numbers among its words, and must not outvote a short table.
    let has_rival = best.is_some_and(|fit| fit.numbers > 0);
    let is_numeric = |line: &str| {
        let words = line.split_ascii_whitespace();
        2 * words.clone().filter(|word| is_number(word)).count() > words.count()
    };
    let spaced =
        lines.iter().filter(|line| is_spaced(line) && (!has_rival || is_numeric(line))).count();
    let single = lines.iter().filter(|line| is_number(line)).count();
    Ok(match best {
        Some(fit) if fit.byte == b'\t' && fit.lines >= spaced => Separator::Byte(b'\t'),
        _ if spaced > single && 2 * spaced >= best.map_or(0, |fit| fit.lines) => Separator::Spaces,
        Some(fit) if fit.byte == b',' && 2 * single > fit.lines => {
            comma_or_decimal(path, text, decimal)?
        }
        Some(fit) => Separator::Byte(fit.byte),
        None => Separator::None,
    })
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    let mut start = 0;
    let lines = ends.map(move |end| text[std::mem::replace(&mut start, end + 1)..end].trim());
    lines.filter(|line| !line.is_empty())
}

/// Lines from all over the file, so that the data outweighs any notes above it.
fn sample(text: &str) -> Vec<&str> {
    let mut found: Vec<_> = lines(text).take(SAMPLE_LINES + 1).collect();
    if found.len() > SAMPLE_LINES {
        let step = text.len() / SAMPLE_LINES;
        let after = |i| lines(&text[text.floor_char_boundary(i * step)..]).nth(1);
        found.truncate(SAMPLE_LINES / 8);
        found.extend((1..SAMPLE_LINES).filter_map(after));
    }
    found.into_iter().map(|line| &line[..line.floor_char_boundary(SAMPLE_WIDTH)]).collect()
}

/// How well a separator fits some lines.
struct Fit {
    byte: u8,
    /// The lines that it splits.
    lines: usize,
    /// The numbers that it sets free in them.
    numbers: usize,
}

impl Fit {
    fn of(byte: u8, lines: &[&str]) -> Self {
        let mut fit = Self { byte, lines: 0, numbers: 0 };
        for line in lines.iter().filter(|line| memchr::memchr(byte, line.as_bytes()).is_some()) {
            let mut in_quotes = false;
            let ends = memchr::memchr2_iter(byte, b'"', line.as_bytes()).filter(|&at| {
                in_quotes ^= line.as_bytes()[at] == b'"';
                line.as_bytes()[at] == byte && !in_quotes
            });
            let (mut start, mut count, mut numbers) = (0, 0, 0);
            for end in ends.chain([line.len()]) {
                numbers += usize::from(is_number(line[start..end].trim_matches([' ', '"'])));
                (start, count) = (end + 1, count + 1);
            }
            if count > 1 {
                fit.lines += 1;
                fit.numbers += numbers;
            }
        }
        fit
    }
}

fn is_spaced(line: &str) -> bool {
    let words = || line.split_ascii_whitespace();
    let has_rival = || line.bytes().any(|byte| CANDIDATES.contains(&byte));
    memchr::memchr2(b' ', b'\t', line.as_bytes()).is_some()
        && (!has_rival() || words().all(is_number))
        && words().filter(|word| is_number(word)).nth(1).is_some()
}

/// Lines such as `12,5` are one number with a decimal comma, or two whole numbers.
fn comma_or_decimal(path: &Path, text: &str, decimal: Option<Decimal>) -> Result<Separator> {
    const COMMA: Separator = Separator::Byte(b',');
    let data = || lines(text).filter(|line| is_number(line));
    let pairs = || data().filter_map(|line| line.split_once(','));
    let Some(example) = data().find(|line| line.contains(',')) else { return Ok(COMMA) };
    // `0,125.5` passes for a grouped number, but a point after the comma means two cells.
    if pairs().any(|(_, right)| right.contains(['.', ','])) || decimal == Some(Decimal::Point) {
        return Ok(COMMA);
    }
    let header = lines(text).take_while(|line| !is_number(line)).last();
    let padded = |(left, right): (&str, &str)| {
        left == "-0"
            || (right.starts_with('0') && right.as_bytes().get(1).is_some_and(u8::is_ascii_digit))
    };
    if decimal == Some(Decimal::Comma) || pairs().any(padded) {
        return Ok(Separator::None);
    }
    let rising = pairs().map(|(left, _)| left.parse::<i64>().ok()).is_sorted_by(|a, b| a < b);
    if rising || header.is_some_and(|header| header.matches(',').count() == 1) {
        return Ok(COMMA);
    }
    if data().filter(|line| !line.contains(',')).nth(1).is_some() {
        return Ok(Separator::None);
    }
    let before = &text[..example.as_ptr() as usize - text.as_ptr() as usize];
    Err(Error::Ambiguous {
        place: Place::new(path, Some(count_line_ends(before.as_bytes()) + 1)),
        problem: format!(
            "{} may be one number with a decimal comma or two numbers",
            quoted(example)
        ),
        setting: Setting::Decimal,
    })
}
