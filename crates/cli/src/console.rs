//! Results on standard output; notes and progress on standard error.

use std::fmt::Display;
use std::io::{BufWriter, IsTerminal, Stdout, Write, stderr, stdout};

use serde::Serialize;
use trafodiag::diagnosis::Progress;

use crate::error::Result;

/// The text with control characters spelt out, so that no name from a file can move the cursor,
/// start a line of its own or turn the writing round.
fn plain(text: impl Display) -> String {
    let is_command =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let text = text.to_string();
    if !text.contains(is_command) {
        return text;
    }
    text.chars()
        .map(|c| if is_command(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Goes back to the start of the line, and blanks what progress wrote there.
const CLEAR: &str = "\r                                        \r";

pub struct Console {
    /// Whether results are JSON.
    pub json: bool,
    pub out: BufWriter<Stdout>,
    /// Whether standard error is a terminal, on which progress shows.
    shows_progress: bool,
}

impl Console {
    pub fn new(json: bool) -> Self {
        // A terminal gets each line as it comes.
        let out =
            BufWriter::with_capacity(if stdout().is_terminal() { 0 } else { 1 << 16 }, stdout());
        Self { json, out, shows_progress: stderr().is_terminal() }
    }

    /// Progress as one line that is written over, which shows only when standard error is a terminal.
    pub fn progress(&self) -> Progress {
        if !self.shows_progress {
            return Progress::default();
        }
        Progress::new(|task, done, total| {
            if done.is_multiple_of(1 + total / 100) {
                drop(stderr().write_all(format!("{CLEAR}{task} {done}/{total}").as_bytes()));
            }
        })
    }

    /// Progress for work that prints as it goes. On a terminal its lines are progress enough.
    pub fn progress_beside_output(&self) -> Progress {
        if stdout().is_terminal() {
            self.end_progress();
            Progress::default()
        } else {
            self.progress()
        }
    }

    /// Takes the line of progress away, before the results.
    pub fn end_progress(&self) {
        if self.shows_progress {
            drop(stderr().write_all(CLEAR.as_bytes()));
        }
    }

    /// Writes a line to standard error. If that is closed there is nobody to tell.
    pub fn tell(&self, line: impl Display) {
        self.end_progress();
        drop(writeln!(stderr(), "{}", plain(&line)));
    }

    pub fn notes(&self, notes: impl IntoIterator<Item = impl Display>) {
        notes.into_iter().for_each(|note| self.tell(format_args!("note: {note}")));
    }

    /// Writes one line to standard output.
    pub fn line(&mut self, line: impl Display) -> Result {
        Ok(writeln!(self.out, "{}", plain(line))?)
    }

    /// Writes a text of several lines.
    pub fn lines(&mut self, text: impl Display) -> Result {
        text.to_string().split('\n').try_for_each(|line| self.line(line))
    }

    pub fn json_line(&mut self, value: &impl Serialize) -> Result {
        serde_json::to_writer(&mut self.out, value).map_err(std::io::Error::from)?;
        Ok(self.out.write_all(b"\n")?)
    }

    /// Writes rows with their columns lined up.
    pub fn table(&mut self, rows: &[Vec<String>]) -> Result {
        let width = |column: usize| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.chars().count())
                .max()
                .unwrap_or(0)
                .min(60)
        };
        let widths: Vec<usize> =
            (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
        for row in rows {
            let cells: Vec<String> =
                row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
            self.line(cells.join("  ").trim_end())?;
        }
        Ok(())
    }
}
