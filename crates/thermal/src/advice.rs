//! The next action.

use trafodiag_diagnosis::{ANOMALY, Diagnosis, Severity};

use crate::Grade;

pub(crate) const NEEDS_TEMPERATURES: &str = "Use the camera's radiometric file or a table of its temperatures, or a model trained on such palette pictures.";
pub(crate) const NEEDS_REFERENCE: &str =
    "Compare it with a picture of a like part under like load (--reference), or use a model.";
pub(crate) const CHECK_REFERENCE: &str = "The reference is the hotter part: inspect it, and check that both carry like load and that oil flows through this one.";
pub(crate) const CHECK_RATING: &str = "Both parts are hot: check the load and the cooling, and hold the temperature against the part's rating.";

pub(crate) fn for_grade(grade: Grade) -> &'static str {
    match grade {
        Grade::Healthy => "No action. Repeat at the next routine inspection.",
        Grade::PossibleDefect => {
            "Look again soon, from another angle to rule out a reflection, and at a higher load if possible."
        }
        Grade::ProbableDefect => {
            "Plan a repair at the next opportunity, and repeat the picture until then to see whether the rise grows."
        }
        Grade::MajorDefect => {
            "Reduce the load or take the part out of service, and inspect the hot spot now."
        }
    }
}

pub(crate) fn advise(diagnosis: &Diagnosis) -> &'static str {
    match diagnosis.severity {
        Severity::Good => for_grade(Grade::Healthy),
        Severity::Unknown => {
            "Check the camera's settings, and repeat the picture with the view, load and palette range of the pictures it is compared with."
        }
        Severity::Watch if diagnosis.label == ANOMALY => {
            "The heat differs from the healthy pictures. Check the load and the view, and compare with a like part."
        }
        Severity::Watch => "Repeat the picture under steady load, and compare with a like part.",
        Severity::Act => {
            "Reduce the load and find the cause of the heat. For a winding, test its turns ratio and resistance."
        }
    }
}
