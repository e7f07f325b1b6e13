//! Which column of a sheet holds what, and a row as a sample.

use std::collections::HashMap;
use std::sync::Arc;

use trafodiag_io::{self as io, Column, DateOrder, Records, Row, Table, Unit};

use super::fluid::{fluid, fluid_in_remark};
use super::header::{Header, Meaning};
use super::units::{FRACTION, quantity};
use super::{LabColumn, UnreadRow, cells};
use crate::origin::{Compartment, Fluid};
use crate::reservation::{Obstacle, Reservation};
use crate::sample::Sample;
use crate::test::{Property, Test};

const NEEDED: &str = "an oil test, such as acidity, water, colour, IFT, BDV or a dissolved gas";

fn header_of(column: &Column) -> Header {
    Header::parse(column.name(), column.stated_units())
}

fn names_a_test(header: &Header) -> bool {
    matches!(header, Header::Results { .. } | Header::UnknownUnit { .. })
}

/// The rows under the header that names the most tests.
pub(super) fn records(sheet: &Table) -> io::Result<Records<'_>> {
    sheet.records(NEEDED, |column| names_a_test(&header_of(column)))
}

/// Where a sheet keeps each thing, by column index.
#[derive(Default)]
pub(super) struct Layout {
    pub columns: Vec<LabColumn>,
    pub notes: Vec<String>,
    results: Vec<(usize, Test, Option<Unit>)>,
    doubtful: Vec<(usize, Test)>,
    pub unit: Option<usize>,
    site: Option<usize>,
    date: Option<(usize, DateOrder)>,
    voltage: Option<(usize, Option<Unit>)>,
    fluids: Vec<usize>,
    remarks: Vec<usize>,
    /// What the notes above the header say of every row.
    stated_kv: Option<f64>,
    stated_fluid: Option<(Option<Fluid>, Compartment)>,
}

impl Layout {
    pub fn new(sheet: &Table, records: &Records) -> io::Result<Self> {
        let columns = records.columns();
        let headers: Vec<Header> = columns.iter().map(header_of).collect();
        let described = |wanted: Meaning| {
            let ranked = headers.iter().enumerate().filter_map(|(index, header)| match *header {
                Header::Describes { meaning, rank, unit } if meaning == wanted => {
                    Some((rank, index, unit))
                }
                _ => None,
            });
            // A column that is there but never filled in must not hide a lesser one that is.
            let filled = |index| records.rows().flatten().any(|row| !row.cell(index).is_empty());
            let best = ranked.min_by_key(|&(rank, index, _)| (!filled(index), rank));
            best.map(|(_, index, unit)| (index, unit))
        };
        let index_of = |meaning| described(meaning).map(|(index, _)| index);
        let dated = |index: usize| records.date_order(&columns[index]).map(|order| (index, order));
        let mut layout = Self {
            unit: index_of(Meaning::Unit),
            date: index_of(Meaning::Date).map(dated).transpose()?,
            voltage: described(Meaning::Voltage),
            ..Self::default()
        };
        layout.site =
            index_of(Meaning::Site).filter(|&site| layout.names_repeat_across(site, records));
        for (column, header) in columns.iter().zip(&headers) {
            let meaning = layout.take(column, header, &headers)?;
            layout.columns.push(LabColumn { header: column.header().to_owned(), meaning });
        }
        layout.results.sort_by_key(|&(_, test, _)| test);
        layout.refuse_tests_in_rows(records)?;
        layout.read_notes(sheet);
        Ok(layout)
    }

    /// Puts the column to use, and says as what.
    fn take(
        &mut self,
        column: &Column,
        header: &Header,
        all: &[Header],
    ) -> io::Result<Option<Meaning>> {
        let index = column.index();
        let supplied = |wanted: Test| {
            all.iter().any(|h| matches!(h, Header::Results { test, .. } if *test == wanted))
        };
        match *header {
            Header::Results { test, unit } => {
                if unit == Some(FRACTION) {
                    self.notes.push(format!("the column {:?} states no unit, so 0.01 was read as 1%; if it is in percent, end its header with (%)", column.header()));
                }
                self.results.push((index, test, unit));
                return Ok(Some(Meaning::Test(test)));
            }
            Header::UnknownUnit { test, ref unit } if !supplied(test) => {
                return Err(column.error(quantity(test).unknown(unit)));
            }
            Header::Doubtful(test) if !supplied(test) => {
                self.doubtful.push((index, test));
                self.notes.push(format!(
                    "the column {:?} was not used; if it holds {test}, head it \"{test}\"",
                    column.header()
                ));
            }
            Header::Describes { meaning: Meaning::Fluid, .. } => {
                self.fluids.push(index);
                return Ok(Some(Meaning::Fluid));
            }
            Header::Describes { meaning, .. } => {
                let used = [
                    self.unit,
                    self.site,
                    self.date.map(|date| date.0),
                    self.voltage.map(|kv| kv.0),
                ];
                return Ok(used.contains(&Some(index)).then_some(meaning));
            }
            Header::Remark => self.remarks.push(index),
            _ => {}
        }
        Ok(None)
    }

    /// Whether two sites have a transformer of the same name, which must not be taken for one.
    fn names_repeat_across(&self, site: usize, records: &Records) -> bool {
        let Some(unit) = self.unit else { return false };
        let mut sites = HashMap::new();
        let pairs =
            records.rows().flatten().map(|row| (row.cell(unit).text(), row.cell(site).text()));
        pairs
            .filter(|(_, site)| !site.is_empty())
            .any(|(unit, site)| !sites.entry(unit).or_insert(site).eq_ignore_ascii_case(site))
    }

    fn refuse_tests_in_rows(&self, records: &Records) -> io::Result<()> {
        let Some(&(index, ..)) = self.results.first() else { return Ok(()) };
        let is_test = |row: &Row| {
            let text = row.cell(index).text();
            let name = text.split(['(', '[']).next().unwrap_or(text);
            !row.cell(index).is_number() && names_a_test(&Header::parse(name, &[]))
        };
        match records.rows().flatten().take(8).find(is_test) {
            None => Ok(()),
            Some(row) => Err(row.error(
                "the tests run down the rows, but a column for each test and a row for each sample is needed; \
                 transpose the table",
            )),
        }
    }

    /// Takes `Rated voltage: 132 kV` and `Fluid: FR3` from above the header.
    fn read_notes(&mut self, sheet: &Table) {
        if self.fluids.is_empty() {
            let keys = [
                "fluid",
                "fluidtype",
                "oiltype",
                "liquid",
                "liquidtype",
                "compartment",
                "samplingpoint",
            ];
            self.stated_fluid = keys.iter().find_map(|key| fluid(sheet.setting(&[key])?.text()));
        }
        let keys = ["voltage", "voltageclass", "ratedvoltage", "voltagerating"];
        if let Some(setting) = sheet.setting(&keys).filter(|_| self.voltage.is_none()) {
            let kv = cells::highest_of_windings(setting.text(), None);
            let kv = kv.or_else(|| setting.value(quantity(Test::Breakdown)).ok());
            self.stated_kv = kv.filter(|&kv| cells::is_transformer_voltage(kv));
        }
    }

    pub fn sample(&self, row: Row) -> io::Result<Sample> {
        let text = |index: usize| row.cell(index).text();
        let filled = self.results.iter().filter(|&&(index, ..)| !text(index).is_empty());
        let mut sample = Sample::new();
        for &(index, test, unit) in filled {
            if let Some(reading) = cells::reading(row.cell(index), test, unit)? {
                sample = sample.with(test, reading);
            }
        }
        if self.has_placeholder_gases(row) {
            sample.forget(Property::Gas);
        }
        for &(_, test) in self.doubtful.iter().filter(|(index, _)| row.cell(*index).is_number()) {
            sample = sample.with_reservation(Reservation {
                test: Some(test),
                obstacle: Obstacle::MissingColumn,
                message: format!("a column that was not understood may give {test}"),
                setting: Some(io::Setting::Columns),
            });
        }
        sample.unit = self.unit_name(row);
        if let Some((index, order)) = self.date {
            sample.date = row.cell(index).date(order)?;
        }
        sample.voltage_kv = match self.voltage {
            Some((index, unit)) => cells::voltage_kv(row.cell(index), unit)?,
            None => self.stated_kv,
        };
        let named = self.fluids.iter().find_map(|&index| fluid(text(index)));
        let remarked = || self.remarks.iter().find_map(|&index| fluid_in_remark(text(index)));
        let in_name = || fluid(sample.unit.as_deref()?).filter(|&fluid| fluid.1.is_tap_changer());
        (sample.liquid, sample.compartment) =
            named.or_else(remarked).or_else(in_name).or(self.stated_fluid).unwrap_or_default();
        Ok(sample)
    }

    /// Oil in service always holds some gas, so a zero for each of several means "not measured".
    fn has_placeholder_gases(&self, row: Row) -> bool {
        let mut gases = self
            .results
            .iter()
            .filter(|(_, test, _)| test.is_gas())
            .map(|&(index, ..)| row.cell(index));
        gases.clone().count() >= Test::FAULT_GASES.len()
            && gases.all(|cell| cell.is_number() && cell.number().is_ok_and(|ppm| ppm == 0.0))
    }

    pub fn unread(&self, row: Row, error: io::Error) -> UnreadRow {
        let date = self.date.and_then(|(index, order)| row.cell(index).date(order).ok()?);
        UnreadRow { error, unit: self.unit_name(row), date }
    }

    fn unit_name(&self, row: Row) -> Option<Arc<str>> {
        let name = Some(row.cell(self.unit?).text()).filter(|name| !name.is_empty())?;
        Some(match self.site.map(|site| row.cell(site).text()) {
            Some(site) if !site.is_empty() => format!("{site} {name}").into(),
            _ => name.into(),
        })
    }
}
