//! Results on standard output; notes and the progress bar on standard error.

use std::fmt::Display;
use std::io::{BufWriter, IsTerminal, Write, stderr, stdout};

use indicatif::{ProgressBar, ProgressStyle};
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

pub struct Console {
    /// Whether results are JSON.
    pub json: bool,
    pub out: Box<dyn Write>,
    bar: ProgressBar,
}

impl Console {
    pub fn new(json: bool) -> Self {
        let out: Box<dyn Write> = if stdout().is_terminal() {
            Box::new(stdout())
        } else {
            Box::new(BufWriter::with_capacity(1 << 16, stdout()))
        };
        let style = ProgressStyle::with_template("{msg:12} {wide_bar} {pos}/{len}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { json, out, bar: ProgressBar::no_length().with_style(style) }
    }

    /// Progress as a bar, which shows only when standard error is a terminal.
    pub fn progress(&self) -> Progress {
        if self.bar.is_hidden() {
            return Progress::default();
        }
        let bar = self.bar.clone();
        Progress::new(move |task, done, total| {
            bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            });
            bar.set_message(task.to_owned());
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

    /// Takes the bar away, before the results.
    pub fn end_progress(&self) {
        self.bar.finish_and_clear();
    }

    /// Writes a line to standard error. If that is closed there is nobody to tell.
    pub fn tell(&self, line: impl Display) {
        let write = || drop(writeln!(stderr(), "{}", plain(&line)));
        if self.bar.length().is_some() { self.bar.suspend(write) } else { write() }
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
