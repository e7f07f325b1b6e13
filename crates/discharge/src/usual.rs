//! How loud and how bursty the records of a harmless class are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use trafodiag_learning::FeatureTable;
use trafodiag_models::quantile;

use crate::burst::BURST_DB;
use crate::features::{loudness_db, prominence_db};

/// Coupling a sensor anew changes its level by up to about 6 dB, and the background drifts too.
const MARGIN_DB: f64 = 10.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Usual {
    /// The level of the quietest and of the loudest record, strays aside, in dB.
    loudness_db: [f64; 2],
    /// Whether most windows have a burst.
    pub has_bursts: bool,
}

impl Usual {
    /// `None` if the table has no row of the class.
    pub fn of(table: &FeatureTable, class: usize) -> Option<Self> {
        let mut of_examples: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
        let (mut windows, mut bursty) = (0, 0);
        for row in (0..table.labels.len()).filter(|&row| table.labels[row] == class) {
            let features = table.features.row(row);
            of_examples.entry(table.examples[row]).or_default().push(loudness_db(features));
            windows += 1;
            bursty += usize::from(prominence_db(features) >= BURST_DB);
        }
        let mut levels: Vec<f64> = of_examples.values_mut().map(|own| quantile(own, 0.5)).collect();
        levels.sort_by(f64::total_cmp);
        // One record at another gain must not widen the range for all.
        let strays = if levels.len() < 3 { 0 } else { levels.len().div_ceil(20) };
        let kept = &levels[strays..levels.len() - strays];
        Some(Self {
            loudness_db: [*kept.first()?, *kept.last()?],
            has_bursts: 2 * bursty > windows,
        })
    }

    /// By how many dB the loudest of these windows lies above the usual levels, or else the
    /// quietest below them (negative), if that is more than the margin.
    pub fn loudness_beyond(&self, windows_db: impl Iterator<Item = f64>) -> Option<f64> {
        let [low, high] = self.loudness_db;
        let (above, below) = windows_db.fold((0.0, 0.0), |(above, below), db| {
            (f64::max(above, db - high), f64::min(below, db - low))
        });
        [above, below].into_iter().find(|excess| excess.abs() > MARGIN_DB)
    }
}
