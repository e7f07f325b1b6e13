//! The methods against published values, and the verdicts against histories with a known answer.

mod histories;
mod methods;
mod properties;

use jiff::ToSpan;
use trafodiag_gas::{Analysis, Equipment, GasVerdict, Gases, date, judge_history};

/// A day's number, then hydrogen, methane, ethane, ethylene and acetylene.
type Row = (i32, [f64; 5]);

fn analyses(rows: &[Row]) -> Vec<Analysis> {
    let analysis = |&(day, ppm): &Row| Analysis::new(date(2020, 1, 1) + day.days(), Gases::of(ppm));
    rows.iter().map(analysis).collect()
}

fn verdicts(equipment: Equipment, analyses: &[Analysis]) -> Vec<GasVerdict> {
    judge_history(&equipment.limits(), analyses).into_iter().map(|(_, verdict)| verdict).collect()
}
