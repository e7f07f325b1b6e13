//! Settings of an assessment.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::civil::Date;
use trafodiag_diagnosis::Progress;
use trafodiag_io::DateOrder;

/// Settings of an assessment.
#[derive(Clone, Debug)]
pub struct AssessOptions {
    /// The day as of which the fleet is assessed; today by default. Later records are left out.
    pub as_of: Option<Date>,
    /// An earlier day, as of which each unit's previous severity is given too.
    pub since: Option<Date>,
    /// For how many years a result is current, by aspect (`gases`) or else by kind (`oil`), in
    /// place of the kind's own figure.
    pub valid_years: BTreeMap<String, f64>,
    /// How to read `01-02-2026` in the name of a file or folder. Without it only the year is taken.
    pub date_order: Option<DateOrder>,
    /// The folder of `KIND.model` files, for transformers that have none of their own.
    pub models: Option<PathBuf>,
    /// Whether findings get their pictures. Only a report needs them. In a fleet of more than
    /// twenty units, good findings get none.
    pub charts: bool,
    /// The seed for models that are trained on healthy references.
    pub seed: u64,
    /// Where progress goes. Its callback can cancel the assessment.
    pub progress: Progress,
}

impl Default for AssessOptions {
    fn default() -> Self {
        Self {
            as_of: None,
            since: None,
            valid_years: BTreeMap::new(),
            date_order: None,
            models: None,
            charts: true,
            seed: 0,
            progress: Progress::default(),
        }
    }
}
