//! OpenDocument's `.ods`.
//!
//! calamine gives neither its percentages, merged cells and hidden rows, nor a bound on the memory
//! that repeated cells take, so the one part that holds the cells is read here.

use std::collections::HashSet;

use calamine::{Data, Dimensions};
use quick_xml::events::{BytesStart, Event};

use super::package::{Package, attribute};
use super::sheets::{Sheets, result_of};
use crate::error::Result;
use crate::options::Limits;

pub(super) const CONTENT: &str = "content.xml";

pub(super) fn read(package: &mut Package, sheets: &mut Sheets) -> Result<()> {
    let mut reader = Reader::default();
    // LibreOffice, OpenOffice and Microsoft Office calculate. Libraries do not.
    package.read("meta.xml", |event| {
        reader.is_calculated |=
            matches!(event, Event::Text(t) if t.xml10_content().contains("Office"));
        Ok(())
    })?;
    package.read(CONTENT, |event| {
        match event {
            Event::Start(element) => reader.start(&element, sheets),
            Event::End(element) => reader.end(element.local_name().as_ref(), sheets)?,
            Event::Text(text) => reader.write(&text.xml10_content()),
            Event::GeneralRef(entity) => {
                let entity = format!("&{};", entity.xml10_content());
                reader.write(&quick_xml::escape::unescape(&entity).unwrap_or_default());
            }
            _ => {}
        }
        Ok(())
    })
}

/// A cell, which stands for `repeats` equal ones.
struct Run {
    column: u32,
    repeats: u32,
    value: Data,
    is_percent: bool,
    is_formula: bool,
}

#[derive(Default)]
struct Reader {
    is_calculated: bool,
    /// The style that is being defined, and those that hide a sheet.
    style: String,
    hiding_styles: HashSet<String>,
    row: u32,
    row_repeats: u32,
    column: u32,
    runs: Vec<Run>,
    /// The text that the cell in hand shows.
    shown: String,
    /// How many paragraphs, and how many comments or drawings, are open.
    paragraphs: usize,
    asides: usize,
}

impl Reader {
    fn start(&mut self, element: &BytesStart, sheets: &mut Sheets) {
        let stated = |name| attribute(element, name).unwrap_or_default();
        let count = |name| stated(name).parse().unwrap_or(1u32).max(1);
        match element.local_name().as_ref() {
            "annotation" | "frame" => self.asides += 1,
            _ if self.asides > 0 => {}
            "style" => self.style = stated("name"),
            "table-properties" if stated("display") == "false" => {
                self.hiding_styles.insert(self.style.clone());
            }
            "table" => {
                sheets.begin(&stated("name"), self.hiding_styles.contains(&stated("style-name")));
                self.row = 0;
            }
            "table-row" => {
                (self.column, self.row_repeats) = (0, count("number-rows-repeated"));
                if matches!(stated("visibility").as_str(), "collapse" | "filter") {
                    sheets.hide(self.row, self.row.saturating_add(self.row_repeats - 1));
                }
            }
            "table-cell" | "covered-table-cell" => {
                let (column, repeats) = (self.column, count("number-columns-repeated"));
                let last = self.row.saturating_add(count("number-rows-spanned") - 1);
                sheets.merge(Dimensions { start: (self.row, column), end: (last, column) });
                let value = match (stated("value").parse(), stated("date-value").get(..10)) {
                    (Ok(number), _) => Data::Float(number),
                    (_, Some(day)) => Data::String(day.to_owned()),
                    _ if stated("value-type") == "string" => Data::String(String::new()),
                    _ => Data::Empty,
                };
                let is_percent = stated("value-type") == "percentage";
                let is_formula = !stated("formula").is_empty();
                self.runs.push(Run { column, repeats, value, is_percent, is_formula });
                self.column = column.saturating_add(repeats);
                self.shown.clear();
            }
            "p" => {
                self.paragraphs += 1;
                self.write(" ");
            }
            "s" | "tab" | "line-break" => self.write(" "),
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if self.paragraphs > 0 && self.asides == 0 {
            self.shown.push_str(text);
        }
    }

    fn end(&mut self, name: &str, sheets: &mut Sheets) -> Result<()> {
        match name {
            "annotation" | "frame" => self.asides = self.asides.saturating_sub(1),
            _ if self.asides > 0 => {}
            "p" => self.paragraphs = self.paragraphs.saturating_sub(1),
            "table-cell" | "covered-table-cell" => {
                let Some(mut run) = self.runs.pop() else { return Ok(()) };
                let has_none = |value: &Data| *value == Data::Empty || *value == "";
                if has_none(&run.value) && !self.shown.is_empty() {
                    run.value = Data::String(crate::table::split::trim(&self.shown).to_owned());
                }
                if run.is_formula {
                    run.value = result_of(run.value, self.is_calculated);
                }
                self.runs.extend(Some(run).filter(|run| !has_none(&run.value)));
            }
            "table-row" => self.end_row(sheets)?,
            _ => {}
        }
        Ok(())
    }

    fn end_row(&mut self, sheets: &mut Sheets) -> Result<()> {
        let (runs, end) =
            (std::mem::take(&mut self.runs), self.row.saturating_add(self.row_repeats));
        if let Some(last) = runs.last() {
            let width = u64::from(last.column) + u64::from(last.repeats);
            let cells = width.saturating_mul(u64::from(self.row_repeats));
            Limits::check(sheets.path, "cells", cells, sheets.options.limits.table_cells())?;
            for (row, run) in (self.row..end).flat_map(|row| runs.iter().map(move |run| (row, run)))
            {
                for column in run.column..run.column.saturating_add(run.repeats) {
                    sheets.push((row, column), &run.value, run.is_percent)?;
                }
            }
        }
        self.row = end;
        Ok(())
    }
}
