//! The results in a row.

use std::sync::Arc;

use trafodiag_io::{self as io, Cell, Decimal, Notation, Row, Setting, Unit, quoted};

use super::body::Body;
use super::cells::{plain_value, reading};
use super::columns::{Columns, name_of};
use super::header::Header;
use super::notes::unit_in_title;
use super::units::{FRACTION, PPB, quantity};
use crate::reading::Reading;
use crate::reservation::{Obstacle, Reservation};
use crate::results::Gathering;
use crate::sample::Sample;
use crate::test::{Property, Test};
use crate::test_set::TestSet;

/// How many rows show how a table's numbers are typed.
const ROWS_JUDGED: usize = 500;
/// No paper gives off more furans than this, ppm.
const MOST_FURANS: f64 = 30.0;

/// A column of one test's results.
pub(super) struct Tested {
    pub index: usize,
    pub test: Test,
    pub unit: Scale,
    name: String,
    /// How the cells of this test and of its like are typed.
    typing: Typing,
}

impl Tested {
    /// Its cell in `row`, which is read with the decimal mark that the column shows.
    #[inline]
    fn cell<'a>(&self, row: Row<'a>) -> Cell<'a> {
        let cell = row.cell(self.index);
        self.typing.decimal().map_or(cell, |mark| cell.with_decimal(mark))
    }
}

pub(super) enum Scale {
    /// With none, the cells are in the test's own unit.
    Known(Option<Unit>),
    /// Furans that are plausible both as ppb and as ppm.
    Open,
    Unknown(String),
}

/// Which notations some cells have.
#[derive(Clone, Copy, Default)]
struct Typing {
    whole: bool,
    point: bool,
    comma: bool,
}

impl Typing {
    fn of(body: Body, column: usize) -> Self {
        let body = Body { rows: &body.rows[..body.rows.len().min(ROWS_JUDGED)], ..body };
        let mut seen = Self::default();
        for cell in body.filled(column) {
            // Only a cell that could show something new is worth working out.
            let mut marks = cell.text().bytes().filter(|byte| !byte.is_ascii_digit());
            let is_known = match (marks.next(), marks.next()) {
                (None, _) => seen.whole,
                (Some(b'.'), None) => seen.point,
                (Some(b','), None) => seen.comma,
                _ => false,
            };
            match (!is_known).then(|| cell.notation()).flatten() {
                Some(Notation::Whole) => seen.whole = true,
                Some(Notation::Shows(Decimal::Point)) => seen.point = true,
                Some(Notation::Shows(Decimal::Comma)) => seen.comma = true,
                Some(Notation::Either(_)) | None => {}
            }
        }
        seen
    }

    fn or(self, other: Self) -> Self {
        Self {
            whole: self.whole | other.whole,
            point: self.point | other.point,
            comma: self.comma | other.comma,
        }
    }

    /// The decimal mark, if the cells show one and not the other.
    fn decimal(self) -> Option<Decimal> {
        (self.point != self.comma).then_some(if self.point {
            Decimal::Point
        } else {
            Decimal::Comma
        })
    }
}

/// Reads the results of a table's rows. It borrows nothing, so the table can shrink meanwhile.
pub(super) struct Measurer {
    pub columns: Vec<Tested>,
    typing: Typing,
    puzzling: Vec<usize>,
    missing: Option<Arc<Vec<Reservation>>>,
}

impl Measurer {
    /// `titles` are the texts around the table, the nearest first.
    pub fn new(columns: &Columns, body: Body, titles: &[&str], notes: &mut Vec<String>) -> Self {
        let mut tested = Vec::new();
        for (claim, test) in columns.tests() {
            let (heading, name) = (&claim.heading, name_of(&claim.heading));
            let titled = || {
                [heading.group.as_str()]
                    .iter()
                    .chain(titles)
                    .find_map(|title| unit_in_title(title, test))
            };
            let unit = match claim.unit.map(Ok).or_else(titled) {
                Some(Ok(unit)) => Scale::Known(Some(unit)),
                Some(Err(unit)) => Scale::Unknown(unit.to_owned()),
                None if test.property() == Property::Furans => furan_scale(body, heading.index),
                None if matches!(heading.header, Header::Names { is_fraction: true, .. })
                    && body.filled(heading.index).any(|cell| !cell.text().ends_with('%')) =>
                {
                    notes.push(format!("the column {name} states no unit, so 0.01 was read as 1%; if it is in percent, end its header with (%)"));
                    Scale::Known(Some(FRACTION))
                }
                None => Scale::Known(None),
            };
            tested.push(Tested {
                index: heading.index,
                test,
                unit,
                name,
                typing: Typing::of(body, heading.index),
            });
        }
        for (heading, test, unit) in &columns.unconverted {
            let (unit, typing) = (Scale::Unknown(unit.clone()), Typing::default());
            tested.push(Tested {
                index: heading.index,
                test: *test,
                unit,
                name: name_of(heading),
                typing,
            });
        }
        let typings: Vec<_> =
            tested.iter().map(|column| (column.test.property(), column.typing)).collect();
        let among = |property: Option<Property>| {
            let alike =
                typings.iter().filter(|entry| property.is_none_or(|property| entry.0 == property));
            alike.fold(Typing::default(), |all, entry| all.or(entry.1))
        };
        tested.iter_mut().for_each(|column| column.typing = among(Some(column.test.property())));
        Self {
            columns: tested,
            typing: among(None),
            puzzling: columns.puzzling.iter().map(|heading| heading.index).collect(),
            missing: Some(columns.missing_tests()).filter(|all| !all.is_empty()).map(Arc::new),
        }
    }

    /// Gives `sample` the results in `row`. A cell that cannot be read costs only itself.
    pub fn measure(&self, row: Row, sample: &mut Sample) {
        let (mut unread, mut zero_gases, mut has_gas) = (Vec::new(), 0, false);
        let mut found = Gathering::new(sample.results.of(TestSet::ALL));
        for column in &self.columns {
            let cell = || column.cell(row);
            if cell().is_empty() {
                continue;
            }
            let plain = match &column.unit {
                Scale::Known(unit) => plain_value(&cell(), unit.as_ref()),
                _ => None,
            };
            let result = plain.map(Reading::Exactly).or_else(|| {
                self.result(cell(), column).unwrap_or_else(|reservation| {
                    // A slip in a test that nothing is judged by leaves no fault unseen.
                    unread.extend(column.test.is_judged().then_some(*reservation));
                    None
                })
            });
            if column.test.is_gas() && !has_gas {
                has_gas = !(result == Some(Reading::Exactly(0.0)) && cell().is_number());
                zero_gases += usize::from(!has_gas);
            }
            if let Some(reading) = result {
                found.add(column.test, reading);
            }
        }
        sample.results = found.finish();
        // Oil in service always holds some gas, so a zero for each of several means "not measured".
        if !has_gas && zero_gases >= Test::FAULT_GASES.len() {
            sample.results = Gathering::new(sample.results.of(!TestSet::GASES)).finish();
        }
        if let Some(missing) = self
            .missing
            .as_ref()
            .filter(|_| self.puzzling.iter().any(|&at| !row.cell(at).is_missing()))
        {
            unread.extend(sample.reservations().iter().cloned());
            sample.reservations = Some(Arc::clone(missing));
        }
        sample.reserve(unread);
    }

    #[inline(never)]
    fn result(&self, cell: Cell, column: &Tested) -> Result<Option<Reading>, Box<Reservation>> {
        let Tested { test, name, .. } = column;
        let (test, text) = (*test, || quoted(cell.text()));
        let reservation = |obstacle, setting, problem: String| {
            Box::new(Reservation {
                test: Some(test),
                obstacle,
                message: format!("{name}: {problem}"),
                setting,
            })
        };
        let bad = |error: io::Error| {
            let problem = match cell.text().strip_prefix('=') {
                Some(_) => "a formula with no stored value is no result; open the workbook and save it again".to_owned(),
                None => format!("{} is no result of {test}", text()),
            };
            reservation(Obstacle::BadCell, error.setting(), problem)
        };
        // Of two readings, one that no sample can give is not meant.
        let choose = |both: [Option<Reading>; 2],
                      setting,
                      problem: &dyn Fn([Reading; 2]) -> String| match both {
            [Some(a), Some(b)]
                if a != b && [a, b].iter().all(|r| test.possible().contains(&r.value())) =>
            {
                Err(reservation(Obstacle::Ambiguous([a, b]), Some(setting), problem([a, b])))
            }
            [a, b] => Ok(b.filter(|b| test.possible().contains(&b.value())).or(a)),
        };
        let is_open = column.typing.decimal().is_none() && cell.plain_number().is_none();
        let read = |unit: Option<Unit>| match is_open.then(|| cell.notation()).flatten() {
            Some(Notation::Either(mark)) => {
                let other = if mark == Decimal::Point { Decimal::Comma } else { Decimal::Point };
                let with = |mark| reading(cell.with_decimal(mark), test, unit).map_err(bad);
                // Among whole numbers `1.250` stays in doubt, even if another test has decimal points.
                let of_table =
                    self.typing.decimal().filter(|&shown| shown != mark || !column.typing.whole);
                match of_table {
                    Some(decimal) => with(decimal),
                    None => choose([with(mark)?, with(other)?], Setting::Decimal, &|[a, b]| {
                        format!("{} may be {a} or {b}", text())
                    }),
                }
            }
            _ => reading(cell, test, unit).map_err(bad),
        };
        match &column.unit {
            Scale::Known(unit) => read(*unit),
            Scale::Open => choose([read(Some(PPB))?, read(None)?], Setting::Columns, &|_| {
                format!("{} may be in ppb or in ppm; end the header with (ppb) or (ppm)", text())
            }),
            Scale::Unknown(_) if cell.is_missing() => Ok(None),
            Scale::Unknown(unit) => Err(reservation(
                Obstacle::BadCell,
                Some(Setting::Columns),
                quantity(test).unknown(unit),
            )),
        }
    }
}

/// Laboratories give furans in ppb or ppm and often do not say which: the unit is the one that
/// alone makes the column plausible.
fn furan_scale(body: Body, column: usize) -> Scale {
    let (mut large, mut small, mut has_fraction) = (0, 0, false);
    for cell in body.filled(column) {
        let value = reading(cell, Test::Furfural, None).ok().flatten().map_or(0.0, Reading::value);
        large += usize::from(value > MOST_FURANS);
        small += usize::from(value > 0.0 && value < 1.0);
        has_fraction |= value.fract() != 0.0;
    }
    match (large > small, has_fraction) {
        (true, _) => Scale::Known(Some(PPB)),
        (false, true) => Scale::Known(None),
        (false, false) => Scale::Open,
    }
}
