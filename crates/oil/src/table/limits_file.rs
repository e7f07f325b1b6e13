//! A user's own limits.

use std::path::Path;

use trafodiag_diagnosis::Result;
use trafodiag_io::{self as io, Column, ReadOptions, Row, Table};

use super::cells;
use super::header::Header;
use super::meaning::Meaning;
use super::units::FRACTION;
use crate::limit::Limit;
use crate::limits::OilLimits;
use crate::reading::Reading;

impl OilLimits {
    /// Reads limits that replace the default ones, test by test.
    ///
    /// The table has the columns `test` (named as in a laboratory's header, with its unit),
    /// `up_to_kv` (empty for any voltage), `fair` and `poor`, of which one may be empty:
    ///
    /// ```text
    /// test,up_to_kv,fair,poor
    /// D1816 2 mm (kV),69,45,40
    /// D1816 2 mm (kV),,55,50
    /// colour,,3.5,
    /// ```
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let table = Table::read(&path, options)?;
        let keys = ["test", "uptokv", "fair", "poor"];
        let records = table
            .records("test, up_to_kv, fair and poor", |column| keys.contains(&column.key()))?;
        let [test, class, fair, poor] = keys.map(|key| records.require(&[key]).map(Column::index));
        let columns = [test?, class?, fair?, poor?];
        let mut limits: Vec<Limit> = Vec::new();
        for row in records.rows() {
            let row = row?;
            let limit = limit_in(row, columns)?;
            if limits
                .iter()
                .any(|other| (other.test, other.up_to_kv) == (limit.test, limit.up_to_kv))
            {
                return Err(row
                    .error(format!("found a second limit of {} for this class", limit.test))
                    .into());
            }
            limits.push(limit);
        }
        if limits.is_empty() {
            return Err(table.error("found a header, but no limits under it").into());
        }
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
        Ok(Self::default().replaced(name, limits))
    }
}

fn limit_in(row: Row, [test, class, fair, poor]: [usize; 4]) -> io::Result<Limit> {
    let name = row.cell(test);
    let Header::Names { meaning: Meaning::Test(test), unit, is_fraction, .. } =
        Header::parse(name.text())
    else {
        return Err(name.error(format!(
            "found {:?}, but need a test in a known unit, such as \"water (mg/kg)\"",
            name.text()
        )));
    };
    let unit = unit.or(is_fraction.then_some(FRACTION));
    let value = |column| {
        Ok::<_, io::Error>(cells::reading(row.cell(column), test, unit)?.map(Reading::value))
    };
    let (fair, poor) = (value(fair)?, value(poor)?);
    match (fair, poor) {
        (None, None) => Err(row.error("found neither a fair nor a poor value")),
        (Some(fair), Some(poor)) if test.badness(fair) > test.badness(poor) => Err(row.error(
            format!("{test} {fair} is fair but worse than {poor}, which is poor; swap them"),
        )),
        _ => {
            let up_to_kv = cells::voltage_kv(row.cell(class), None)?.unwrap_or(f64::INFINITY);
            Ok(Limit { test, up_to_kv, fair, poor })
        }
    }
}
