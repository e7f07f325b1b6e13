//! What to do next, and by when.

use trafodiag_diagnosis::{Basis, Evidence, Fault, Indication, Severity};
use trafodiag_learning::{ANOMALY, Opinion};

use crate::veto::NO_FAN;

/// A fan that has failed costs cooling, but seldom harms the transformer at once.
const ACT_WITHIN_DAYS: u32 = 14;
const WATCH_WITHIN_DAYS: u32 = 30;

/// The opinion with the fan's `facts`, its fault, its deadline and its advice.
pub(crate) fn advised(mut opinion: Opinion, facts: Vec<Evidence>) -> Opinion {
    let is_anomaly = opinion.classification.label == ANOMALY;
    let all = || opinion.doubts.iter().chain([&opinion.indication]);
    let no_fan = all().flat_map(|one| &one.evidence).any(|evidence| evidence.note == NO_FAN);
    let Indication { severity, basis, .. } = opinion.indication;
    let action = match severity {
        _ if no_fan => {
            "Check that the fan is running. If it is, record again closer to it, out of wind and rain."
        }
        Severity::Unknown if basis == Basis::Doubt => {
            "Check the microphone and that the fan is running, then record again."
        }
        Severity::Good | Severity::Unknown => "",
        Severity::Watch if is_anomaly => {
            "The fan does not sound as it did when healthy. Record again from the usual place, and inspect it if the change remains."
        }
        Severity::Watch => "Record again within a few days, and look at the fan on the next visit.",
        Severity::Act => {
            "Inspect the fan's bearings, blades, guard and mounting. Watch the transformer's temperature, and limit its load until cooling is restored."
        }
    };
    for doubt in opinion.doubts.iter_mut().filter(|doubt| doubt.action.is_empty()) {
        doubt.action = match severity {
            Severity::Good if !no_fan => {
                "Record again from the usual place, in quiet weather. If it still sounds unfamiliar, inspect the fan."
            }
            _ => action,
        }
        .into();
    }
    let indication = &mut opinion.indication;
    if severity > Severity::Good && !action.is_empty() {
        indication.action = action.into();
    }
    if severity >= Severity::Watch {
        indication.code = indication.fault.take().map(|class| class.name().to_owned().into());
        indication.fault = Some(Fault::COOLING);
        indication.within_days =
            Some(if severity == Severity::Act { ACT_WITHIN_DAYS } else { WATCH_WITHIN_DAYS });
    }
    indication.evidence.extend(facts);
    opinion
}
