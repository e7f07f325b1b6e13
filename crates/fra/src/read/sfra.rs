//! Doble's `.sfra` files, each of which holds one sweep.

use std::path::Path;

use trafodiag_io::{Limits, Result};

use super::points::{Points, RawTrace, stamped_date};
use super::xml;
use crate::statistics::{highest, lowest};

const FORMAT: &str = "Doble SFRA (.sfra)";

pub(super) fn parse(path: &Path, text: &str, limits: &Limits) -> Result<RawTrace> {
    let document = xml::parse(path, text, (FORMAT, "sfraData"), limits)?;
    let misfit = |problem: &str| xml::misfit(path, FORMAT, problem);
    let [data] = xml::all(document.root(), "data").take(2).collect::<Vec<_>>()[..] else {
        return Err(misfit("it needs exactly one <data>"));
    };
    Limits::check(path, "points", xml::all(data, "d").count() as u64, limits.sweep_points)?;
    let mut points = Points::default();
    for (number, point) in (1_usize..).zip(xml::all(data, "d")) {
        let [hz, db, degrees] = xml::numbers(point.text().unwrap_or_default())
            .map_err(|problem| misfit(&format!("at point {number}, {problem}")))?;
        if !db.is_nan() {
            points.push(hz, db, degrees);
        }
    }
    if points.hz.is_empty() {
        return Err(misfit("its <data> holds no point"));
    }
    // A ratio is never negative, and a phase rises higher than any response.
    if lowest(&points.db) > 0.0 || highest(&points.db) > 60.0 {
        return Err(misfit("the second number of its points is no magnitude in dB"));
    }
    let setup = xml::all(document.root(), "testSetup").next();
    let field = |name| setup.map(|setup| xml::field(setup, name)).unwrap_or_default();
    // An instrument whose clock was never set stamps its sweeps with the first day of 2000.
    let taken = stamped_date(&field("timeStamp"))
        .filter(|date| (date.year(), date.month(), date.day()) != (2000, 1, 1));
    Ok(RawTrace { name: field("traceName"), taken, points: Ok(points) })
}
