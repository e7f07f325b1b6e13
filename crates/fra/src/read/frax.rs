//! Megger's `.frax` files, each of which holds the sweeps of a whole test.

use std::path::Path;

use trafodiag_io::{Limits, Result};

use super::points::{MOST_TRACES, Points, RawTrace, stamped_date};
use super::xml;
use crate::sweep::decibels;

const FORMAT: &str = "Megger FRAX (.frax)";
/// How far a point's first magnitude may be from its second over its third, as a share of it.
const ROUNDING: f64 = 0.02;

pub(super) fn parse(path: &Path, text: &str, limits: &Limits) -> Result<Vec<RawTrace>> {
    let document = xml::parse(path, text, (FORMAT, "Frameworx"), limits)?;
    let sweeps: Vec<_> = xml::all(document.root(), "Sweep").collect();
    Limits::check(path, "traces", sweeps.len() as u64, MOST_TRACES)?;
    if sweeps.is_empty() {
        return Err(xml::misfit(path, FORMAT, "it holds no <Sweep>"));
    }
    let trace = |sweep| RawTrace {
        name: xml::field(sweep, "Name"),
        taken: stamped_date(&xml::field(sweep, "Date")),
        points: points(path, &xml::field(sweep, "Data"), limits),
    };
    Ok(sweeps.into_iter().map(trace).collect())
}

fn points(path: &Path, data: &str, limits: &Limits) -> Result<Points> {
    let texts = || data.split(';').filter(|point| !point.trim().is_empty());
    Limits::check(path, "points", texts().count() as u64, limits.sweep_points)?;
    let (mut points, mut inconsistent) = (Points::default(), 0);
    for (number, text) in (1_usize..).zip(texts()) {
        let [hz, quotient, dividend, response, _, _, radians] =
            xml::numbers(text).map_err(|problem| {
                xml::misfit(path, FORMAT, &format!("at point {number}, {problem}"))
            })?;
        inconsistent += usize::from((quotient * response / dividend - 1.0).abs() > ROUNDING);
        if !response.is_nan() {
            points.push(hz, decibels(response), radians.to_degrees());
        }
    }
    // The fields have no names, so only this relation shows that they are in the order we know.
    if 2 * inconsistent > points.hz.len() {
        let problem = "the first magnitude of a point is not its second over its third";
        return Err(xml::misfit(path, FORMAT, problem));
    }
    Ok(points)
}
