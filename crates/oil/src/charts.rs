//! A transformer's results over time, against its limits.

use trafodiag_diagnosis::{Chart, Marks, Plot, Rule, Series};

use crate::grading::{Graded, Grading};
use crate::history::year_of;
use crate::limits::Grade;
use crate::sample::Sample;
use crate::test::Test;

const MOST_CHARTS: usize = 3;

/// A chart for each of the tests that stand worst in the graded sample. Of sound gases and of
/// tests without a limit there is one only when nothing else was measured.
pub(crate) fn trends(grading: &Grading, history: &[&Sample]) -> Vec<Chart> {
    let mut results = grading.results.clone();
    let is_telling = |result: &Graded| {
        result.grade > Grade::Good || (result.limit.is_some() && !result.test.is_gas())
    };
    if results.iter().any(is_telling) {
        results.retain(is_telling);
    }
    results.sort_by_key(|result| std::cmp::Reverse(result.grade));
    results.iter().take(MOST_CHARTS).map(|result| trend(result, history)).collect()
}

fn trend(&Graded { test, limit, .. }: &Graded, history: &[&Sample]) -> Chart {
    let dated = history
        .iter()
        .filter(|sample| sample.value(test).is_some())
        .all(|sample| sample.date.is_some());
    let point = |(index, sample): (usize, &&Sample)| {
        Some((
            sample.date.filter(|_| dated).map_or(index as f64 + 1.0, year_of),
            sample.value(test)?,
        ))
    };
    let marks = if dated { Marks::LineAndPoints } else { Marks::Points };
    let series = vec![Series::new("measured", marks, history.iter().enumerate().filter_map(point))];
    let bounds = limit.into_iter().flat_map(|limit| [("fair", limit.fair), ("poor", limit.poor)]);
    let rules = bounds
        .filter_map(|(name, value)| {
            value.map(|value| Rule::Horizontal(value, format!("{name} {value}")))
        })
        .collect();
    let plot = Plot::Lines { series, rules, log_x: false };
    Chart::new(
        format!("Trend of {test}"),
        if dated { "year" } else { "sample" },
        with_unit(test),
        plot,
    )
}

/// The test's name with its unit, as an axis or a header has it.
pub(crate) fn with_unit(test: Test) -> String {
    match test.unit() {
        "" => test.name().to_owned(),
        unit => format!("{test} ({unit})"),
    }
}
