//! The next action.

use trafodiag_diagnosis::{ANOMALY, Diagnosis, Severity};

use crate::source::Mechanical;

pub(crate) fn advise(diagnosis: &Diagnosis) -> &'static str {
    match (diagnosis.severity, Mechanical::named(&diagnosis.label)) {
        (Severity::Good, _) => {
            "No discharge is heard at this sensor. Repeat at the next inspection; a source deep in a \
             winding may be inaudible."
        }
        (Severity::Unknown, _) => {
            "A discharge cannot be ruled out. Check the sensor, its coupling and the gain, record \
             again, and test the oil for dissolved gases if the result stays unclear."
        }
        (Severity::Act, _) => {
            "Confirm the discharge by dissolved gases and an electrical or UHF measurement, and \
             locate it with several sensors."
        }
        _ if diagnosis.label == ANOMALY => {
            "The sound has changed since the healthy records. Record again at the same spot, and \
             test the oil for dissolved gases if the change or any bursts remain."
        }
        (_, Some(_)) if !diagnosis.familiar => {
            "The source is unlike those the model knows, so a discharge cannot be ruled out. Record \
             again with fans and pumps stopped, and test the oil for dissolved gases."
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
        (_, None) => {
            "A discharge is possible. Record again for longer and at other spots on the tank, and \
             test the oil for dissolved gases."
        }
    }
}
