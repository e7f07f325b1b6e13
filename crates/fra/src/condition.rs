//! The paper's six classes.

/// The state of a winding: the paper's classes A to F.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// No change beyond what repeating a test gives.
    Healthy,
    /// A sound winding on a core whose remanence differs from the reference's.
    SaturatedCore,
    /// Buckling, axial collapse, tilted conductors or changed disc spacing.
    Mechanical,
    /// Turns shorted, solidly or through a resistance.
    ShortCircuit,
    /// A loose joint or a burnt conductor.
    OpenCircuit,
    /// A sound winding in other oil, without oil, or at another temperature.
    OilTemperature,
}

impl Condition {
    /// The six classes, in the paper's order.
    pub const ALL: [Self; 6] = [
        Self::Healthy,
        Self::SaturatedCore,
        Self::Mechanical,
        Self::ShortCircuit,
        Self::OpenCircuit,
        Self::OilTemperature,
    ];

    pub(crate) const LABELS: [&'static str; 6] = [
        "healthy",
        "saturated-core",
        "mechanical",
        "short-circuit",
        "open-circuit",
        "oil-temperature",
    ];

    /// The label that diagnoses and labelled sets use, such as `short-circuit`.
    pub fn label(self) -> &'static str {
        Self::LABELS[self as usize]
    }

    /// The class that a label stands for, if it is one of the six.
    pub fn from_label(label: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|condition| condition.label() == label)
    }
}
