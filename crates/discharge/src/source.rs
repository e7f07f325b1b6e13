//! What a class's label says about its source.

use trafodiag_diagnosis::Class;

/// The name of the kind, which is also the aspect of all its indications.
pub(crate) const ASPECT: &str = "discharge";

/// The paper's sources of sound that are not discharges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mechanical {
    Core,
    OilFlow,
    Fans,
    Pumps,
}

impl Mechanical {
    /// Reads `oil-flow`, `Oil flow` and `oil_flow` alike.
    pub(crate) fn named(label: &str) -> Option<Self> {
        match label.to_lowercase().replace(['-', '_', ' '], "").as_str() {
            "core" => Some(Self::Core),
            "oilflow" => Some(Self::OilFlow),
            "fans" | "fan" => Some(Self::Fans),
            "pumps" | "pump" => Some(Self::Pumps),
            _ => None,
        }
    }
}

/// A fault of any other name counts as a discharge, which is the safe side.
pub(crate) fn is_discharge(class: &Class) -> bool {
    !class.good && Mechanical::named(&class.label).is_none()
}

/// The first step's answer for a class.
pub(crate) fn first_step(class: &Class) -> &'static str {
    if is_discharge(class) { "discharge" } else { "no discharge" }
}
