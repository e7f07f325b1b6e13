//! Going down a table's rows, to give each its transformer and its day.

use std::cell::OnceCell;

use foldhash::HashMap;
use jiff::civil::Date;
use trafodiag_io::{self as io, DateOrder, Row, Setting, quoted};

use super::body::Body;
use super::columns::{Claim, Columns, name_of};
use super::header::Fit;
use super::identity::{Fallback, Identity, SeenMarks};
use super::markers::is_listed;
use super::meaning::Meaning;
use super::notes::Statement;
use crate::reservation::{Obstacle, Reservation};

/// A row, with whose it is.
#[derive(Clone, Copy)]
pub(super) struct Owned {
    pub row: u32,
    /// Its place in [`Owners::identities`].
    pub identity: u32,
    pub date: Option<Date>,
}

#[derive(Default)]
pub(super) struct Owners {
    pub rows: Vec<Owned>,
    pub identities: Vec<Identity>,
    /// The doubts about names and dates, by row.
    pub reservations: HashMap<u32, Vec<Reservation>>,
}

/// What is known of a table from outside its columns.
pub(super) struct Context<'a, 'c> {
    /// What the notes state, each for the rows from an index on.
    pub stated: &'c [(usize, Vec<Statement<'a>>)],
    pub fallback: &'c Fallback,
    pub date: Option<Date>,
    /// The order of day and month that the whole sheet shows.
    pub date_order: &'c dyn Fn() -> io::Result<DateOrder>,
}

/// A column that describes the rows, and what it has said so far.
struct Describing<'a, 'c> {
    claim: &'c Claim,
    body: Body<'a>,
    is_written_once: OnceCell<bool>,
    /// The row whose cell holds for the present one.
    source: Option<Row<'a>>,
    /// Whether that cell says anything of whose the row is.
    is_telling: bool,
    /// Whether the row that gave the present name filled it.
    came_with_name: bool,
}

impl Owners {
    pub fn new<'a>(
        columns: &Columns,
        body: Body<'a>,
        context: &Context<'a, '_>,
    ) -> io::Result<Self> {
        let describes = |claim: &&Claim| {
            !matches!(claim.meaning, Meaning::Test(_) | Meaning::Date | Meaning::Source)
        };
        let mut describing: Vec<_> = columns
            .used
            .iter()
            .filter(describes)
            .map(|claim| Describing::new(claim, body))
            .collect();
        let dated = columns.of(Meaning::Date);
        let order = dated.map(|claim| {
            let found =
                body.table.date_order(&claim.heading.text, body.filled(claim.heading.index));
            found.or_else(|error| (context.date_order)().map_err(|_| error))
        });
        let order = order.transpose()?;

        let mut owners = Self { rows: Vec::with_capacity(body.rows.len()), ..Self::default() };
        let (mut places, mut seen) = (HashMap::<String, u32>::default(), SeenMarks::default());
        let (mut key, mut said, mut last) = (String::new(), Vec::new(), None::<Owned>);
        let (mut stated, mut upcoming) = (&[][..], context.stated.iter().peekable());
        for (at, &index) in body.rows.iter().enumerate() {
            let row = body.table.row(index as usize);
            while let Some((_, statements)) = upcoming.next_if(|(from, _)| *from <= row.index()) {
                stated = statements;
                places.clear();
            }
            let is_continued = last.is_some() && continues(&describing, row);
            // A name alone over rows that leave it blank is their title, and no sample.
            let next = body.rows.get(at + 1).map(|&next| body.table.row(next as usize));
            let is_title = || {
                next.is_some_and(|next| continues(&describing, next))
                    && row.cells().filter(|cell| !cell.is_empty()).count() == 1
            };
            let is_title = !is_continued && is_title();

            key.clear();
            for column in &mut describing {
                let text = column.advance(row, is_continued);
                let Claim { meaning, fit, .. } = *column.claim;
                let is_in_date = || {
                    dated.is_some_and(|claim| row.cell(claim.heading.index).text().contains(text))
                };
                // Free text says nothing, and a year that repeats the sample's is not the transformer's.
                column.is_telling = match meaning {
                    _ if text.is_empty() => false,
                    Meaning::Remarks => text.len() <= 40 && seen.of(text).is_whole,
                    Meaning::Year => fit != Fit::Open || !is_in_date(),
                    _ => true,
                };
                if column.is_telling {
                    key.push_str(text);
                }
                key.push('\0');
            }
            let identity = match places.get(&key) {
                Some(&identity) => identity,
                None => {
                    said.clear();
                    said.extend(describing.iter().filter_map(Describing::statement));
                    said.extend(stated);
                    owners.identities.push(Identity::new(&said, context.fallback, &mut seen)?);
                    *places.entry(key.clone()).or_insert(owners.identities.len() as u32 - 1)
                }
            };

            let own = dated
                .zip(order)
                .map(|(claim, order)| (row.merged_cell(claim.heading.index), order))
                .filter(|(cell, _)| !cell.is_empty());
            let noted = || {
                stated
                    .iter()
                    .filter(|s| s.meaning == Meaning::Date)
                    .min_by_key(|s| s.fit)
                    .map(|s| s.value)
            };
            let date = match own {
                Some((cell, _)) if is_ditto(cell.text()) => Ok(last.and_then(|last| last.date)),
                Some((cell, order)) => cell.date(order).map_err(|_| cell),
                // The rows of a transformer's other compartments or phases share the day of its first.
                None if is_continued && last.is_some_and(|last| last.identity != identity) => {
                    Ok(last.and_then(|last| last.date))
                }
                None => match noted() {
                    Some(cell) => cell.date((context.date_order)()?).map_err(|_| cell),
                    None => Ok(context.date),
                },
            };
            let date = date.unwrap_or_else(|cell| {
                let message =
                    format!("{} is no date, so the sample may be of any day", quoted(cell.text()));
                owners.reserve(index, Obstacle::BadDate, message, None);
                None
            });
            // Where every other row repeats its name, a blank may as well be a name that was forgotten.
            let name = describing.iter().find(|column| column.is_name());
            if let Some(name) = name.filter(|name| {
                is_continued
                    && row.merged_cell(name.claim.heading.index).is_empty()
                    && !name.is_written_once()
            }) {
                let message = format!(
                    "{} is empty, and was taken to repeat the name above",
                    name_of(&name.claim.heading)
                );
                owners.reserve(index, Obstacle::BadCell, message, None);
            }
            last = Some(Owned { row: index, identity, date });
            owners.rows.extend(last.filter(|_| !is_title));
        }
        let is_named = owners.identities.iter().all(|identity| identity.sample.unit.is_some());
        if let Some(heading) = columns.possible_names(body).filter(|_| !is_named && dated.is_some())
        {
            let message = format!(
                "no column names the transformer, and {} was not understood",
                name_of(heading)
            );
            body.rows.iter().for_each(|&row| {
                owners.reserve(
                    row,
                    Obstacle::MissingColumn,
                    message.clone(),
                    Some(Setting::Columns),
                )
            });
        }
        Ok(owners)
    }

    fn reserve(&mut self, row: u32, obstacle: Obstacle, message: String, setting: Option<Setting>) {
        self.reservations.entry(row).or_default().push(Reservation {
            test: None,
            obstacle,
            message,
            setting,
        });
    }
}

/// Whether a row names no transformer in the columns that would, and so continues the one above.
#[inline]
fn continues(describing: &[Describing], row: Row) -> bool {
    let mut names = describing.iter().filter(|column| column.is_name()).peekable();
    names.peek().is_some()
        && names.all(|column| {
            let cell = row.cell(column.claim.heading.index);
            cell.is_empty() || is_ditto(cell.text())
        })
}

#[inline]
fn is_ditto(text: &str) -> bool {
    matches!(text, "\"" | "''" | "〃" | "”" | "„")
        || (matches!(text.len(), 4 | 5)
            && text.bytes().take(4).all(|b| b.is_ascii_alphabetic())
            && is_listed("ditto", text))
}

impl<'a, 'c> Describing<'a, 'c> {
    fn new(claim: &'c Claim, body: Body<'a>) -> Self {
        let is_written_once = OnceCell::new();
        Self {
            claim,
            body,
            is_written_once,
            source: None,
            is_telling: false,
            came_with_name: false,
        }
    }

    fn is_name(&self) -> bool {
        matches!(self.claim.meaning, Meaning::Unit | Meaning::Serial)
    }

    /// Whether it writes each text once for a run of rows, so that an empty cell repeats the one above.
    fn is_written_once(&self) -> bool {
        let Body { table, rows } = self.body;
        let text = |row: u32| table.row(row as usize).cell(self.claim.heading.index).text();
        let repeats = |pair: &[u32]| !text(pair[0]).is_empty() && text(pair[0]) == text(pair[1]);
        *self.is_written_once.get_or_init(|| !rows.windows(2).any(repeats))
    }

    /// Goes on to `row`, and gives its text or the one above that it stands for.
    #[inline]
    fn advance(&mut self, row: Row<'a>, is_continued: bool) -> &'a str {
        let text_in = |row: Row<'a>| row.merged_cell(self.claim.heading.index).text();
        let own = text_in(row);
        let repeats = match self.claim.meaning {
            _ if !own.is_empty() => is_ditto(own),
            Meaning::Excluded | Meaning::Remarks | Meaning::SamplingPoint => false,
            Meaning::Site if self.is_written_once() => true,
            _ => is_continued && self.came_with_name,
        };
        let text = match self.source.filter(|_| repeats) {
            Some(above) => text_in(above),
            None => {
                self.source = Some(row);
                own
            }
        };
        self.came_with_name = if is_continued { self.came_with_name } else { !text.is_empty() };
        text
    }

    /// What the column says of the present row.
    fn statement(&self) -> Option<Statement<'a>> {
        let Claim { meaning, fit, unit, .. } = *self.claim;
        let value = self.source.filter(|_| self.is_telling)?.merged_cell(self.claim.heading.index);
        Some(Statement { meaning, fit, unit, value })
    }
}
