use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::random::seeded;

/// A way to give every class the same number of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resampling {
    /// Keeps every row, and adds rows drawn with replacement until each class is as large as the largest.
    Up,
    /// Draws without replacement as many rows of each class as the smallest has.
    Down,
}

impl Resampling {
    /// The numbers of the rows to train on, in rising order. Classes that do not occur stay absent.
    pub fn rows(self, labels: &[usize], seed: u64) -> Vec<usize> {
        let mut classes: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (row, &label) in labels.iter().enumerate() {
            classes.entry(label).or_default().push(row);
        }
        let sizes = classes.values().map(Vec::len);
        let (smallest, largest) = (sizes.clone().min().unwrap_or(0), sizes.max().unwrap_or(0));
        let mut random = seeded(seed);
        let mut rows = Vec::new();
        for members in classes.values() {
            match self {
                Self::Up => {
                    rows.extend(members);
                    rows.extend(
                        (members.len()..largest).filter_map(|_| members.choose(&mut random)),
                    );
                }
                Self::Down => rows.extend(members.choose_multiple(&mut random, smallest)),
            }
        }
        rows.sort_unstable();
        rows
    }
}
