//! What each of the model's classes means, and what to do about it.

use trafodiag_diagnosis::{Classification, Fault, Indication, Severity};

use crate::condition::Condition;
use crate::limits::{CHECK_AND_REPEAT, LargestChange, WINDING};

/// The condition that a label stands for, in any letter case.
pub(crate) fn condition(label: &str) -> Option<Condition> {
    Condition::from_label(&label.to_lowercase())
}

/// The model's indication with its fault, its number, its deadline and its advice.
pub(crate) fn in_words(
    said: Indication,
    class: &Classification,
    change: &LargestChange,
) -> Indication {
    let is_certain = said.severity == Severity::Act;
    let (name, fault, days, action) = match condition(&class.label) {
        _ if said.severity == Severity::Good => {
            ("no sign of a fault", None, None, "No action. Keep both sweeps for the next test.")
        }
        Some(Condition::ShortCircuit) => (
            "shorted turns",
            Some(Fault::SHORT_CIRCUIT),
            Some(0),
            "Do not energise. Confirm with turns ratio, exciting current and dissolved gas tests.",
        ),
        Some(Condition::OpenCircuit) => (
            "a loose joint or a broken conductor",
            Some(Fault::OPEN_CIRCUIT),
            Some(0),
            "Do not energise. Check the test leads and the tap position, then measure the winding \
             resistance on every tap.",
        ),
        Some(Condition::Mechanical) if is_certain => (
            "a deformed winding",
            Some(Fault::DEFORMATION),
            Some(7),
            "Repeat with the leads and earthing checked. If the change stays, measure the leakage \
             reactance and capacitances, and plan an internal inspection before energising.",
        ),
        Some(Condition::Mechanical) => {
            ("a deformed winding", Some(Fault::DEFORMATION), None, CHECK_AND_REPEAT)
        }
        Some(Condition::SaturatedCore) => (
            "a magnetised core",
            said.fault.clone(),
            None,
            "Demagnetise the core and repeat. If the change stays, measure the exciting current.",
        ),
        Some(Condition::OilTemperature) => (
            "other oil or another temperature",
            said.fault.clone(),
            None,
            "Match the reference's oil and temperature and repeat. If they were the same, treat \
             the change as deformation and measure the leakage reactance.",
        ),
        Some(Condition::Healthy) => {
            ("a change that fits no one fault", None, None, CHECK_AND_REPEAT)
        }
        None if is_certain => (
            &*class.label,
            said.fault.clone(),
            None,
            "Confirm with other electrical tests before energising.",
        ),
        None => (&*class.label, said.fault.clone(), None, CHECK_AND_REPEAT),
    };
    let summary = format!("{name}: the trace moved by {change}");
    let within_days = days.or(said.within_days);
    let excess = Some(change.excess().max(1.0)).filter(|_| said.severity > Severity::Good);
    Indication { aspect: WINDING.into(), fault, within_days, summary, excess, ..said }
        .advising(action)
}

/// Sound phases differ too, and a difference does not say which of them is at fault.
pub(crate) fn between_phases(indication: &mut Indication) {
    indication.action = match indication.severity {
        Severity::Good => "The phases agree. Keep these sweeps as the reference for the next test.",
        _ => {
            "The phases cannot be shown to agree, and the cause may be in either. Compare with a \
             factory sweep or a sister unit, and measure the exciting current of each phase."
        }
    }
    .into();
    if indication.severity >= Severity::Watch {
        indication.summary.insert_str(0, "against the other outer phase, ");
        *indication = indication.clone().graded(Severity::Watch);
    }
}
