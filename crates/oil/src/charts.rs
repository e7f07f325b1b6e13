//! A part's results over time, against its limits, and its gases in Duval's figures.

use jiff::civil::Date;
use trafodiag_diagnosis::{Chart, Plot, Rule, Series};
use trafodiag_gas::{Analysis, Concern, Gas, Gases, Liquid, Zone, duval, name_fault, pentagon};

use crate::judging::aspect::Aspect;
use crate::judging::gassing::Seen;
use crate::judging::grading::{Graded, slot};
use crate::judging::walk::Walk;
use crate::limit::OilGrade;

const MOST_TEST_CHARTS: usize = 3;
/// The most samples on the path through a figure.
const LONGEST_PATH: usize = 6;

/// The charts of the part as `walk` has it, the most telling first. A test that was done once
/// gets none.
pub(crate) fn draw(walk: &Walk<'_>) -> Vec<Chart> {
    let mut ranked: Vec<(OilGrade, Chart)> = Vec::new();
    for seen in walk.gases() {
        let grade = match seen.verdict.concern {
            Concern::Act => OilGrade::Poor,
            Concern::Watch => OilGrade::Fair,
            Concern::Good | Concern::Incomplete(_) => OilGrade::Good,
        };
        let charts = [leading_gas(&seen), figure(&seen), all_gases(&seen)];
        ranked.extend(charts.into_iter().flatten().map(|chart| (grade, chart)));
    }
    let tracks = walk.standing.of(Aspect::Quality).chain(walk.standing.of(Aspect::Paper));
    let mut results: Vec<&Graded> = tracks.map(|track| &track.result).collect();
    results.retain(|result| result.limit.is_some());
    results.sort_by_key(|result| std::cmp::Reverse(result.grade));
    let charts =
        results.iter().filter_map(|result| Some((result.grade, test_chart(result, walk)?)));
    ranked.extend(charts.take(MOST_TEST_CHARTS));
    ranked.sort_by_key(|&(grade, _)| std::cmp::Reverse(grade));
    ranked.into_iter().map(|(_, chart)| chart).collect()
}

/// `None` unless the points fall on two days or more.
fn over_time(name: &str, points: impl IntoIterator<Item = (Date, f64)>) -> Option<Series> {
    let series = Series::dated(name, points);
    (series.points.first()?.0 < series.points.last()?.0).then_some(series)
}

fn lines(series: Vec<Series>, limits: impl IntoIterator<Item = (&'static str, f64)>) -> Plot {
    let rule = |(name, value): (&str, f64)| Rule::Horizontal(value, format!("{name}: {value}"));
    let rules = limits.into_iter().filter(|(_, value)| value.is_finite()).map(rule).collect();
    Plot::Lines { series, rules, log_x: false }
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn test_chart(&Graded { test, limit, .. }: &Graded, walk: &Walk<'_>) -> Option<Chart> {
    let points = walk.past().iter().filter_map(|&(date, sample)| {
        let (_, reading) = sample.readings().find(|&(done, _)| slot(done) == slot(test))?;
        Some((date?, reading.value()))
    });
    let limits = limit.into_iter().flat_map(|limit| [("fair", limit.fair), ("poor", limit.poor)]);
    let limits = limits.filter_map(|(name, value)| Some((name, value?)));
    let plot = lines(vec![over_time("", points)?], limits);
    Some(Chart::over_time(capitalised(test.name()), test.with_unit(), plot))
}

fn gas_series(seen: &Seen<'_>, gas: Gas, name: &str) -> Option<Series> {
    let point = |analysis: &Analysis| Some((analysis.date, analysis.gases.get(gas)?));
    over_time(name, seen.analyses.iter().filter_map(point))
}

/// The gas that gives concern, with its levels.
fn leading_gas(seen: &Seen<'_>) -> Option<Chart> {
    let gas = seen.verdict.sign?.gas;
    let series = gas_series(seen, gas, "")?;
    let highest = series.points.iter().fold(0.0, |highest: f64, point| highest.max(point.1));
    let limit = seen.limits.get(gas).filter(|_| !seen.limits.equipment().switches());
    let levels =
        limit.into_iter().flat_map(|limit| [("notable", limit.notable), ("high", limit.high)]);
    // A level far above the results would flatten them.
    let plot = lines(vec![series], levels.filter(|&(_, level)| level <= 3.0 * highest));
    let chart = Chart::over_time(capitalised(gas.name()), format!("{gas} (ppm)"), plot);
    Some(chart.captioned("This is the gas that gives most concern."))
}

fn all_gases(seen: &Seen<'_>) -> Option<Chart> {
    let series: Vec<_> =
        Gas::KEY.into_iter().filter_map(|gas| gas_series(seen, gas, gas.name())).collect();
    series.first()?;
    Some(
        Chart::over_time("The five fault gases", "concentration (ppm)", lines(series, []))
            .with_log_y(),
    )
}

/// The figure that names the fault, with the path of the latest samples that are more than traces.
/// The pentagon takes the triangle's place where hydrogen or ethane leads, which that cannot see.
fn figure(seen: &Seen<'_>) -> Option<Chart> {
    let (sign, equipment) = (seen.verdict.sign?, seen.limits.equipment());
    sign.fault?;
    let is_pentagon = matches!(sign.gas, Gas::Hydrogen | Gas::Ethane)
        && equipment.liquid == Liquid::Mineral
        && pentagon::point(seen.newest()).is_some();
    let in_triangle =
        |[methane, ethylene, _]: [f64; 3]| (ethylene + methane / 2.0, methane * 0.75f64.sqrt());
    let place = |gases: &Gases| match is_pentagon {
        true => pentagon::point(gases),
        false => gases.shares(duval::CORNERS).map(in_triangle),
    };
    let is_shown = |analysis: &&Analysis| match equipment.switches() {
        true => true,
        false => name_fault(&analysis.gases, equipment).is_some(),
    };
    let latest = seen.analyses.iter().rev().filter(is_shown);
    let mut path: Vec<_> =
        latest.filter_map(|one| Some((place(&one.gases)?, one.date))).take(LONGEST_PATH).collect();
    path.reverse();
    let last = path.len().checked_sub(1)?;
    let step = |(at, ((x, y), date)): (usize, ((f64, f64), Date))| {
        let is_labelled = (at == 0 || at == last) && seen.date.is_some();
        (x, y, if is_labelled { date.to_string() } else { String::new() })
    };
    let (title, zones, labels): (_, Vec<(Zone, Vec<_>)>, Vec<_>) = if is_pentagon {
        let corner = |(gas, degrees): (Gas, f64)| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            (40.0 * cos, 40.0 * sin, gas.to_string())
        };
        let zones = pentagon::OUTLINES.map(|(zone, corners)| (zone, corners.to_vec()));
        ("Duval's pentagon", zones.into(), pentagon::AXES.map(corner).into())
    } else {
        let (title, outlines) = match equipment.switches() {
            true => ("Duval's triangle for tap changers", duval::outlines_2()),
            false => ("Duval's triangle", duval::outlines(equipment.liquid)),
        };
        let zone = |(zone, corners): duval::Outline| {
            (zone, corners.into_iter().map(in_triangle).collect())
        };
        let corner = |at: usize| {
            let (x, y) =
                in_triangle(std::array::from_fn(|gas| if gas == at { 100.0 } else { 0.0 }));
            (x, y, duval::CORNERS[at].to_string())
        };
        (title, outlines.into_iter().map(zone).collect(), (0..3).map(corner).collect())
    };
    let key: Vec<String> =
        zones.iter().map(|(zone, _)| zone.to_string().replacen(',', ":", 1)).collect();
    let zones =
        zones.into_iter().map(|(zone, corners)| (zone.code().to_owned(), corners)).collect();
    let plot =
        Plot::Zones { zones, labels, path: path.into_iter().enumerate().map(step).collect() };
    let caption =
        format!("Each sample lies nearest the gases that it has most of. {}.", key.join("; "));
    Some(Chart::new(title, "", "", plot).captioned(caption))
}
