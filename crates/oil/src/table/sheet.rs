//! One sheet's tables, made ready to be read.

use std::cell::OnceCell;

use foldhash::HashMap;
use trafodiag_diagnosis::{Error, Source};
use trafodiag_io::{self as io, Row, Table, date_in_name};

use super::body::Body;
use super::certificate;
use super::columns::Columns;
use super::header::{Fit, Header};
use super::heading::{Headers, Heading, side_by_side};
use super::identity::Fallback;
use super::markers::Marks;
use super::meaning::Meaning;
use super::measurer::Measurer;
use super::notes::{Statement, is_general, is_name, statements};
use super::owners::{Context, Owners};
use super::sections::{Layout, Section};

/// One table of a sheet. It borrows nothing, so the sheet can shrink while it is read.
pub(super) struct Plan {
    pub source: Source,
    /// A certificate's cells, with a row for each sample.
    pub turned: Option<Table>,
    pub columns: Columns,
    pub owners: Owners,
    pub measurer: Measurer,
    /// By row, those that do not fit under the header.
    pub misfits: HashMap<u32, Error>,
}

/// What is planned of a sheet, and what was left over.
#[derive(Default)]
pub(super) struct Planned<'a> {
    pub plans: Vec<Plan>,
    pub notes: Vec<String>,
    /// Titles and notes.
    pub remarks: Vec<Row<'a>>,
    /// Rows of numbers that belong to no table.
    pub strays: Vec<Row<'a>>,
    /// Columns of certificates, such as limits.
    pub unused: Vec<String>,
}

struct Planner<'a, 'h> {
    sheet: &'a Table,
    headers: &'h Headers,
    source: Source,
    layout: &'h Layout<'a>,
    /// Whether titles such as `T1` name the transformers of the rows under them.
    titles_are_names: bool,
    fallback: Fallback,
    /// What the notes so far state.
    stated: Vec<Statement<'a>>,
    planned: Planned<'a>,
}

/// `is_one_of_several` says that other sheets have results too, so that this one's name may be a transformer's.
pub(super) fn plan<'a>(
    sheet: &'a Table,
    layout: &Layout<'a>,
    headers: &Headers,
    source: Source,
    is_one_of_several: bool,
) -> io::Result<Planned<'a>> {
    let name = sheet.sheet().unwrap_or_default();
    let marks = Some(Marks::of(name)).filter(|marks| marks.is_whole && marks.position.is_empty());
    let names_unit = is_one_of_several
        && marks.is_none()
        && !is_general(name)
        && date_in_name(name, None)
            .is_none_or(|dated| !dated.rest.is_empty() && !is_general(&dated.rest));
    let name = date_in_name(name, None).map_or(name.to_owned(), |dated| dated.rest);
    let marks = marks.map(|marks| Marks {
        fluid: marks.fluid,
        compartment: marks.compartment,
        ..Marks::default()
    });
    let fallback = Fallback { name: names_unit.then_some(name), marks: marks.unwrap_or_default() };
    let notes = layout.sections.iter().flat_map(|section| &section.notes);
    let titles_are_names = notes.filter_map(|&note| lone_name(note)).nth(1).is_some();
    let planned = Planned::default();
    let mut planner = Planner {
        sheet,
        headers,
        source,
        layout,
        titles_are_names,
        fallback,
        stated: Vec::new(),
        planned,
    };
    let order = OnceCell::new();
    let date_order = || {
        let dates = || {
            let cells = sheet.rows().flat_map(Row::cells);
            let values = cells.map(|cell| {
                cell.part(cell.text().split_once(": ").map_or(cell.text(), |(_, value)| value))
            });
            sheet.date_order("", values.filter(|cell| cell.is_date()))
        };
        order.get_or_init(|| dates().ok()).map_or_else(dates, Ok)
    };
    for section in &layout.sections {
        planner.section(section, &date_order)?;
    }
    for &note in &layout.footer {
        planner.note(note);
    }
    Ok(planner.planned)
}

fn lone_name(note: Row<'_>) -> Option<io::Cell<'_>> {
    let mut cells = note.cells().filter(|cell| !cell.is_empty());
    cells.next().filter(|cell| cells.next().is_none() && !note.is_comment() && is_name(cell.text()))
}

impl<'a> Planner<'a, '_> {
    /// Takes in a note, and says whether it stated anything.
    fn note(&mut self, note: Row<'a>) -> bool {
        let mut said = statements(note, self.headers);
        let title = lone_name(note).filter(|_| said.is_empty() && self.titles_are_names);
        said.extend(title.map(|value| Statement {
            meaning: Meaning::Unit,
            fit: Fit::Loose,
            unit: None,
            value,
        }));
        // Free text marks a sample only if it is nothing but a mark.
        said.retain(|s| s.meaning != Meaning::Remarks || Marks::of(s.value.text()).is_whole);
        let filled = note.cells().filter(|cell| !cell.is_empty());
        let numbers = filled.clone().filter(|cell| cell.is_result()).count();
        if said.is_empty() {
            let is_stray = numbers > 1 && 2 * numbers >= filled.count();
            (if is_stray { &mut self.planned.strays } else { &mut self.planned.remarks })
                .push(note);
        }
        let has_said = !said.is_empty();
        said.into_iter().for_each(|statement| self.state(statement));
        has_said
    }

    fn state(&mut self, new: Statement<'a>) {
        let same = |old: &Statement| old.meaning == new.meaning && old.fit == new.fit;
        // Nothing that was said of one transformer holds for the next, but where they stand.
        let is_name = matches!(new.meaning, Meaning::Unit | Meaning::Serial);
        match self.stated.iter().position(|old| same(old) && old.value.text() != new.value.text()) {
            Some(at) if is_name => {
                let begins =
                    self.stated[at].value.row().index().max(self.last_row_before(new.value.row()));
                self.stated
                    .retain(|old| old.meaning == Meaning::Site || old.value.row().index() > begins);
            }
            _ => self.stated.retain(|old| !same(old)),
        }
        let at = self.stated.partition_point(|old| old.fit <= new.fit);
        self.stated.insert(at, new);
    }

    /// The last row of results above `note`.
    fn last_row_before(&self, note: Row) -> usize {
        let sections = &self.layout.sections;
        let begun = sections.partition_point(|section| {
            section
                .rows
                .first()
                .map(|&row| row as usize)
                .or(section.header.first().map(|row| row.index()))
                < Some(note.index())
        });
        let rows = sections[..begun].last().map_or(&[][..], |section| &section.rows);
        rows[..rows.partition_point(|&row| (row as usize) < note.index())]
            .last()
            .map_or(0, |&row| row as usize)
    }

    fn section(
        &mut self,
        section: &Section<'a>,
        date_order: &dyn Fn() -> io::Result<io::DateOrder>,
    ) -> io::Result<()> {
        // A title such as `Tap changer` holds for its own table only.
        self.stated.retain(|old| {
            !matches!(old.meaning, Meaning::Remarks | Meaning::Compartment | Meaning::SamplingPoint)
                || old.meaning != Meaning::Remarks && section.notes.len() < 2
        });
        let turned = section
            .is_certificate()
            .then(|| certificate::turn(self.sheet, section, self.headers))
            .transpose()?;
        let notes = turned.as_ref().map_or(&section.notes, |turned| &turned.notes);
        let mut stated = vec![(0, self.stated.clone())];
        for &note in notes {
            if self.note(note) {
                stated.push((if turned.is_some() { 0 } else { note.index() }, self.stated.clone()));
            }
        }
        let first = &self.layout.sections[0].notes;
        let around = notes
            .iter()
            .rev()
            .take(16)
            .chain(self.layout.footer.iter().take(16))
            .chain(first.iter().take(16));
        let titles: Vec<String> = around
            .map(|note| note.cells().take(32).map(|cell| cell.text()).collect::<Vec<_>>().join(" "))
            .collect();
        let titles: Vec<&str> =
            titles.iter().map(String::as_str).chain(self.sheet.sheet()).collect();

        let every_row: Vec<u32> =
            (0..turned.as_ref().map_or(0, |turned| turned.table.rows().len() as u32)).collect();
        let (table, headings, rows) = match &turned {
            Some(turned) => (&turned.table, turned.headings.clone(), &every_row),
            None => (self.sheet, self.with_unheaded(section), &section.rows),
        };
        let abreast =
            if turned.is_some() { vec![(headings, None)] } else { side_by_side(&headings) };
        let is_shared = abreast.len() > 1;
        for (headings, compartment) in abreast {
            let has_own = |&&row: &&u32| {
                headings.iter().any(|h| {
                    h.header.test().is_some() && !table.row(row as usize).cell(h.index).is_empty()
                })
            };
            let own_rows: Option<Vec<u32>> =
                is_shared.then(|| rows.iter().filter(has_own).copied().collect());
            let body = Body { table, rows: own_rows.as_ref().unwrap_or(rows) };
            let columns = Columns::new(&headings, body);
            if !columns.is_register() {
                columns.check_encoding(body)?;
            }
            let mut fallback = self.fallback.clone();
            fallback.marks.compartment = compartment.or(fallback.marks.compartment);
            fallback.name = fallback.name.filter(|_| !columns.has_names());
            let date = self
                .sheet
                .sheet()
                .and_then(|name| date_in_name(name, None))
                .map(|dated| dated.date);
            let owners = Owners::new(
                &columns,
                body,
                &Context { stated: &stated, fallback: &fallback, date, date_order },
            )?;
            let measurer = Measurer::new(&columns, body, &titles, &mut self.planned.notes);
            let widest = section.header.iter().copied().max_by_key(|row| row.cells().len());
            let misfit = |&row: &u32| {
                Some((row, table.row(row as usize).check_width(widest?).err()?.into()))
            };
            let misfits = body.rows.iter().filter_map(misfit).collect();
            // A register of one row is the nameplate of the table under it.
            if let (true, None, &[row]) = (columns.is_register(), &turned, body.rows) {
                for claim in &columns.used {
                    let value = self.sheet.row(row as usize).cell(claim.heading.index);
                    self.state(Statement {
                        meaning: claim.meaning,
                        fit: claim.fit,
                        unit: claim.unit,
                        value,
                    });
                }
            }
            let turned = turned.as_ref().map(|turned| turned.table.clone());
            self.planned.plans.push(Plan {
                source: self.source.clone(),
                turned,
                columns,
                owners,
                measurer,
                misfits,
            });
        }
        if let Some(turned) = turned {
            self.planned.unused.extend(turned.unused);
            self.planned.strays.extend(turned.misfits);
        }
        Ok(())
    }

    /// A section's headings, and one with no text for each column that a sheet fills beyond them.
    fn with_unheaded(&self, section: &Section) -> Vec<Heading> {
        let rows =
            section.rows.iter().take(if self.sheet.sheet().is_some() { usize::MAX } else { 1000 });
        let width = rows
            .map(|&row| self.sheet.row(row as usize).cells().len())
            .max()
            .unwrap_or(0)
            .min(1 << 14);
        let unheaded = |index| Heading {
            index,
            text: String::new(),
            header: Header::Unknown,
            group: String::new(),
        };
        section
            .headings
            .iter()
            .cloned()
            .chain((section.headings.len()..width).map(unheaded))
            .collect()
    }
}
