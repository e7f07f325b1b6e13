//! What to do next.

use trafodiag_diagnosis::{ANOMALY, Diagnosis, Severity};

use crate::veto::NO_FAN;

pub(crate) fn advise(diagnosis: &Diagnosis) -> &'static str {
    let no_fan = diagnosis.evidence.iter().any(|evidence| evidence.note == NO_FAN);
    match diagnosis.severity {
        Severity::Good => "Keep to the usual inspections.",
        _ if no_fan => {
            "Check that the fan is running. If it is, record again closer to it, out of wind and rain."
        }
        Severity::Unknown if diagnosis.probability == 0.0 => {
            "Check the microphone and that the fan is running, then record again."
        }
        Severity::Unknown => {
            "Record again from the usual place, in quiet weather. If it still sounds unfamiliar, inspect the fan."
        }
        Severity::Watch if diagnosis.label == ANOMALY => {
            "The fan does not sound as it did when healthy. Record again from the usual place, and inspect it if the change remains."
        }
        Severity::Watch => "Record again within a few days, and look at the fan on the next visit.",
        Severity::Act => {
            "Inspect the fan's bearings, blades, guard and mounting. Watch the transformer's temperature, and limit its load until cooling is restored."
        }
    }
}
