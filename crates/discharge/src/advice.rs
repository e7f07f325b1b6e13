//! The next action.

use trafodiag_diagnosis::Severity;
use trafodiag_learning::{ANOMALY, Opinion};

use crate::source::Mechanical;

pub(crate) const UNCLEAR: &str = "A discharge cannot be ruled out. Check the sensor, its coupling \
    and the gain, record again, and test the oil for dissolved gases if the result stays unclear.";
pub(crate) const POSSIBLE: &str = "A discharge is possible. Record again for longer and at other \
    spots on the tank, and test the oil for dissolved gases.";
pub(crate) const LOUDER: &str = "Record again at the gain and in the unit of the healthy records. \
    If they were the same, something new is making the sound: test the oil for dissolved gases.";
pub(crate) const QUIETER: &str = "The sensor may hear too little to find a discharge. Check its \
    coupling and cable, and record again at the gain and in the unit of the healthy records.";

/// `mechanical` is the source that the opinion names, if it is no discharge.
pub(crate) fn of_opinion(opinion: &Opinion, mechanical: Option<Mechanical>) -> &'static str {
    match (opinion.indication.severity, mechanical) {
        (Severity::Good, _) => {
            "No discharge is heard at this sensor. Repeat at the next inspection; a source deep in a \
             winding may be inaudible."
        }
        (Severity::Unknown, _) => UNCLEAR,
        (Severity::Act, _) => {
            "Confirm the discharge by dissolved gases and an electrical or UHF measurement, and \
             locate it with several sensors."
        }
        _ if opinion.classification.label == ANOMALY => {
            "The sound has changed since the healthy records. Record again at the same spot, and \
             test the oil for dissolved gases if the change or any bursts remain."
        }
        (_, Some(_)) if !opinion.classification.familiar => {
            "The source is unlike those the model knows. Record again with fans and pumps stopped."
        }
        (_, Some(Mechanical::Core)) => {
            "Compare with earlier records at the same voltage; if the sound grows, check the core's \
             clamping at the next outage."
        }
        (_, Some(Mechanical::OilFlow)) => {
            "Check that the cooling circuit's valves are fully open, and record again further from \
             the pipe joints."
        }
        (_, Some(Mechanical::Fans)) => {
            "Check the fans, and record again with them stopped: their noise can hide a discharge."
        }
        (_, Some(Mechanical::Pumps)) => {
            "Check the pumps' bearings and impellers, and record again with them stopped: their \
             noise can hide a discharge."
        }
        (_, None) => POSSIBLE,
    }
}
