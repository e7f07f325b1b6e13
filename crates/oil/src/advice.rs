//! What to do next.

use trafodiag_diagnosis::Severity;

use crate::grading::{Ageing, Grading};
use crate::limits::Grade;
use crate::test::Property;

/// For a diagnosis of which only the severity is known.
pub(crate) fn by_severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Good => "Sample again at the usual interval.",
        Severity::Unknown => "Measure interfacial tension, or at least acidity and colour.",
        Severity::Watch => "Sample again within three months.",
        Severity::Act => "Confirm with a fresh sample now, and plan to treat the oil.",
    }
}

/// A sentence for each thing that is wrong, the most urgent first.
pub(crate) fn advice(grading: &Grading) -> String {
    let worse = |a, b| grading.grade_of(a).max(grading.grade_of(b));
    let gas = grading.grade_of(Property::Gas);
    let wetness = worse(Property::Water, Property::Breakdown);
    let oxidation = worse(Property::Tension, Property::Acidity);
    let other = worse(Property::Dissipation, Property::Colour);
    let steps = [
        (
            gas == Grade::Poor,
            "Gassing: sample again within days for the rate, have the fault located, and consider reducing load or taking the unit out of service.",
        ),
        (
            gas == Grade::Fair || grading.earlier_gas.is_some() || grading.arcs_in_other_liquid(),
            "Repeat the gas analysis within a month to see whether the gases are rising.",
        ),
        (
            wetness == Grade::Poor,
            "Confirm with a fresh sample, then dry and filter the oil and find where water or dirt gets in.",
        ),
        (
            grading.results.iter().any(|result| {
                result.limit.is_some_and(|limit| limit.grade(result.reading) < result.grade)
            }),
            "Give the transformer's voltage: this oil may be too poor for it.",
        ),
        (oxidation == Grade::Poor, "Check for sludge, and reclaim or replace the oil."),
        (other >= Grade::Fair, "Look for contamination of the oil."),
        (
            wetness == Grade::Fair,
            "Test water and breakdown voltage again within three months, and check the breather and seals.",
        ),
        (
            oxidation == Grade::Fair || (oxidation < Grade::Fair && grading.has_low_tension()),
            "The oil is ageing: sample it more often, and check its inhibitor.",
        ),
        (
            grading.ageing == Ageing::Predicted(Severity::Watch),
            "Measure interfacial tension (IFT).",
        ),
        (
            grading.worst_grade() == Grade::Inconclusive,
            "Ask the laboratory for the value that it gave only as a bound.",
        ),
        (
            !grading.sample.is_main_tank_mineral(),
            "Judge this sample by the limits for its own liquid or compartment.",
        ),
        (
            grading.ageing == Ageing::Predicted(Severity::Good)
                && grading.worst_grade() == Grade::NotGraded,
            "Measure acidity, water and breakdown voltage: nothing here has a limit.",
        ),
        (
            grading.ageing == Ageing::Predicted(Severity::Unknown),
            "Measure interfacial tension (IFT): the model has not seen oil like this.",
        ),
        (
            !grading.sample.reservations().is_empty(),
            "Head the column that was not understood with the plain name of its test.",
        ),
    ];
    let steps: Vec<&str> =
        steps.into_iter().filter_map(|(applies, step)| applies.then_some(step)).collect();
    if steps.is_empty() { by_severity(grading.severity()).to_owned() } else { steps.join(" ") }
}
