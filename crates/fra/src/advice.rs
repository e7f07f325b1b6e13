//! What to do next.

use trafodiag_diagnosis::{Diagnosis, Severity};

use crate::{Condition, DIFFERENT_SET_UP};

pub(crate) fn advise(diagnosis: &Diagnosis) -> &'static str {
    match (Condition::from_label(&diagnosis.label.to_lowercase()), diagnosis.severity) {
        (_, Severity::Good) => "No action. Keep both sweeps for the next test.",
        (Some(Condition::ShortCircuit), _) => {
            "Do not energise. Confirm with turns ratio, exciting current and dissolved gas tests."
        }
        (Some(Condition::OpenCircuit), _) => {
            "Do not energise. Check the test leads and the tap position, then measure the winding \
             resistance on every tap."
        }
        (Some(Condition::Mechanical), Severity::Act) => {
            "Repeat with the leads and earthing checked. If the change stays, measure the leakage \
             reactance and capacitances, and plan an internal inspection before energising."
        }
        (Some(Condition::SaturatedCore), _) => {
            "Demagnetise the core and repeat. If the change stays, measure the exciting current."
        }
        (Some(Condition::OilTemperature), _) => {
            "Match the reference's oil and temperature and repeat. If they were the same, treat \
             the change as deformation and measure the leakage reactance."
        }
        _ if diagnosis.label == DIFFERENT_SET_UP => {
            "Check that both sweeps are of the same winding, tap and connections, and repeat. If \
             they are, do not energise before turns ratio and exciting current tests."
        }
        _ if diagnosis.label == "unknown" => {
            "Check the leads, that the file holds the transfer function, and the winding's \
             continuity. Then repeat the sweep."
        }
        (_, Severity::Unknown) => {
            "Repeat the sweep from 20 Hz to 2 MHz with the reference's connections, and compare \
             the traces by eye."
        }
        (_, Severity::Watch) => {
            "Check the leads and earthing and repeat. If the change stays, measure the leakage \
             reactance and compare the other phases."
        }
        (_, Severity::Act) => "Confirm with other electrical tests before energising.",
    }
}

pub(crate) fn between_phases(severity: Severity) -> &'static str {
    match severity {
        Severity::Good => "The phases agree. Keep these sweeps as the reference for the next test.",
        _ => {
            "The phases cannot be shown to agree, and the cause may be in either. Compare with a \
             factory sweep or a sister unit, and measure the exciting current of each phase."
        }
    }
}
