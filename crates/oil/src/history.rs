//! A transformer's results over the years.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::civil::Date;
use rayon::prelude::*;

use crate::reading::Reading;
use crate::sample::Sample;
use crate::test::Test;

/// A trend is fitted to at most this many of the latest results.
const TREND_RESULTS: usize = 5;

/// Over a shorter time, the scatter of the test would pass for a steep trend.
const SHORTEST_TREND_YEARS: f64 = 0.25;

/// One result with its day.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dated {
    pub test: Test,
    pub date: Date,
    pub reading: Reading,
}

/// The day as a year with a fraction.
pub(crate) fn year_of(date: Date) -> f64 {
    f64::from(date.year()) + f64::from(date.day_of_year() - 1) / f64::from(date.days_in_year())
}

/// The dated results of one compartment of one transformer, by test and then by day.
#[derive(Debug)]
pub(crate) struct History(Vec<Dated>);

/// Lets each dated sample see the earlier results of its transformer, for trends.
///
/// Reading a table does this; call it on samples that were put together in memory. Samples with
/// no unit's name are taken to be of one transformer.
pub fn link_histories<'a>(samples: impl IntoIterator<Item = &'a mut Sample>) {
    let mut units: HashMap<_, Vec<&mut Sample>> = HashMap::new();
    for sample in samples.into_iter().filter(|sample| sample.date.is_some()) {
        units.entry((sample.unit.clone(), sample.compartment)).or_default().push(sample);
    }
    units.into_par_iter().filter(|(_, all)| all.len() > 1).for_each(|(_, samples)| {
        let mut results = Vec::new();
        for (sample, date) in samples.iter().filter_map(|sample| Some((sample, sample.date?))) {
            results.extend(sample.readings().map(|(test, reading)| Dated { test, date, reading }));
        }
        results.sort_by_key(|result| (result.test, result.date));
        results.shrink_to_fit();
        let history = Arc::new(History(results));
        for sample in samples {
            sample.history = Some(Arc::clone(&history));
        }
    });
}

impl Sample {
    /// The transformer's results of `test` up to the day of this sample, oldest first.
    pub(crate) fn past(&self, test: Test) -> &[Dated] {
        let (Some(history), Some(date)) = (&self.history, self.date) else { return &[] };
        let start = history.0.partition_point(|result| result.test < test);
        let end = history.0.partition_point(|result| (result.test, result.date) <= (test, date));
        &history.0[start..end]
    }

    /// How fast `test` changes, in its unit a year: the least-squares slope of the transformer's
    /// latest five results up to this one. `None` if they span less than three months.
    pub fn trend(&self, test: Test) -> Option<f64> {
        let past = self.past(test);
        let latest = &past[past.len().saturating_sub(TREND_RESULTS)..];
        let (first, last) = (latest.first()?, latest.last()?);
        if year_of(last.date) - year_of(first.date) < SHORTEST_TREND_YEARS {
            return None;
        }
        let middle =
            latest.iter().map(|result| year_of(result.date)).sum::<f64>() / latest.len() as f64;
        let (mut rise, mut spread) = (0.0, 0.0);
        for result in latest {
            let years = year_of(result.date) - middle;
            rise += years * (result.reading.value() - first.reading.value());
            spread += years * years;
        }
        Some(rise / spread)
    }
}
