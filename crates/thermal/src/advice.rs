//! The next action.

use trafodiag_diagnosis::Severity;

use crate::grade::HeatGrade;
use crate::heat::anomaly::{Anomaly, HeatSign};

pub(crate) const NEEDS_TEMPERATURES: &str = "Use the camera's radiometric file or a table of its temperatures, or a model trained on such palette pictures.";
pub(crate) const NEEDS_REFERENCE: &str =
    "Compare it with an earlier picture of the same view or with the other phases, or use a model.";
pub(crate) const REPEAT_THE_VIEW: &str =
    "Repeat the picture from where the reference was taken, under a like and steady load.";
pub(crate) const CHECK_THE_CAMERA: &str =
    "Check the camera's range and settings, and repeat the picture.";
pub(crate) const REDUCE_THE_LOAD: &str =
    "Reduce the load or take the part out of service, and inspect the hot spot now.";
pub(crate) const ROUTINE: &str = "No action. Repeat at the next routine inspection.";

/// What to do about an anomaly, and within how many days.
pub(crate) fn for_anomaly(anomaly: &Anomaly) -> (&'static str, u32) {
    match (anomaly.sign, anomaly.grade) {
        (HeatSign::Cold, _) => {
            ("Check the oil level, and the valves, pumps and fans of the cold part.", 30)
        }
        (HeatSign::HotTank, _) => {
            ("Check the load and the cooling against the transformer's rating.", 30)
        }
        (_, HeatGrade::MajorDefect) => (REDUCE_THE_LOAD, 1),
        (_, HeatGrade::ProbableDefect) => (
            "Plan a repair at the next opportunity, and repeat the picture until then to see whether the rise grows.",
            90,
        ),
        (_, HeatGrade::PossibleDefect | HeatGrade::Healthy) => (
            "Look again soon, from another angle to rule out a reflection, and at a higher load if possible.",
            180,
        ),
    }
}

/// What to do about a model's opinion. `is_load_cut` says that other advice already reduces the load.
pub(crate) fn for_opinion(severity: Severity, is_anomaly: bool, is_load_cut: bool) -> &'static str {
    match severity {
        Severity::Good => ROUTINE,
        Severity::Unknown => {
            "Check the camera's settings, and repeat the picture with the view, load and palette range of the model's pictures."
        }
        Severity::Watch if is_anomaly => {
            "The heat differs from the healthy pictures. Check the load and the view, and compare with a like part."
        }
        Severity::Watch => "Repeat the picture under steady load, and compare with a like part.",
        Severity::Act if is_load_cut => "For a winding, test its turns ratio and resistance.",
        Severity::Act => {
            "Reduce the load and find the cause of the heat. For a winding, test its turns ratio and resistance."
        }
    }
}
