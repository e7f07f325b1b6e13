//! Which liquid was sampled, and from where.

use std::fmt;
use std::sync::Arc;

/// The insulating liquid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Fluid {
    /// Mineral oil, which is assumed where nothing is stated.
    #[default]
    Mineral,
    /// A vegetable oil, such as FR3.
    NaturalEster,
    /// A synthetic ester, such as Midel 7131.
    SyntheticEster,
    /// An ester that is not stated to be natural or synthetic.
    Ester,
    /// Silicone liquid.
    Silicone,
    /// Another liquid, such as an askarel.
    Other,
}

/// The body of liquid that a sample stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Compartment {
    /// The tank that holds the windings.
    #[default]
    MainTank,
    /// A tap changer's diverter switch, which arcs by design.
    Diverter,
    /// A tap changer's selector, which breaks no current.
    Selector,
    /// A tap changer of a kind that is not stated.
    TapChanger,
    /// A bushing.
    Bushing,
    /// A circuit breaker, recloser or switch, which is no transformer.
    Breaker,
    /// Something else, such as a cable box or a drum of new oil.
    Other,
}

/// Where on its compartment a sample was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplingPoint {
    /// The bottom valve.
    Bottom,
    /// A valve at half height.
    Middle,
    /// The top of the tank.
    Top,
    /// The conservator.
    Conservator,
    /// The gas (Buchholz) relay, or the gas space above the liquid.
    Relay,
}

/// How the liquid is kept from the air.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Preservation {
    /// A sealed tank, a nitrogen blanket, or a conservator with a membrane.
    Sealed,
    /// Open to the air, perhaps through a drier.
    Breathing,
}

/// What is known of the equipment that a sample came from, beside its name. Its samples share one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Apparatus {
    /// The substation or other place.
    pub site: Option<Arc<str>>,
    /// The phase, for one tank of a bank.
    pub phase: Option<Arc<str>>,
    /// The maker's serial number.
    pub serial: Option<Arc<str>>,
    /// What tells this compartment from others of its kind, such as the `H1` of a bushing.
    pub position: Option<Arc<str>>,
    /// The year in which it was made.
    pub year: Option<i16>,
    /// How its liquid is kept from the air.
    pub preservation: Option<Preservation>,
    /// Whether it is a tap changer that switches in vacuum bottles, and so makes little gas.
    pub vacuum: bool,
}

impl Compartment {
    /// Whether this is a tap changer or a part of one.
    pub fn is_tap_changer(self) -> bool {
        matches!(self, Self::Diverter | Self::Selector | Self::TapChanger)
    }
}

impl fmt::Display for Fluid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Mineral => "mineral oil",
            Self::NaturalEster => "natural ester",
            Self::SyntheticEster => "synthetic ester",
            Self::Ester => "ester",
            Self::Silicone => "silicone",
            Self::Other => "another liquid",
        })
    }
}

impl fmt::Display for Compartment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MainTank => "main tank",
            Self::Diverter => "diverter",
            Self::Selector => "selector",
            Self::TapChanger => "tap changer",
            Self::Bushing => "bushing",
            Self::Breaker => "breaker",
            Self::Other => "other compartment",
        })
    }
}

impl fmt::Display for SamplingPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bottom => "bottom",
            Self::Middle => "middle",
            Self::Top => "top",
            Self::Conservator => "conservator",
            Self::Relay => "gas relay",
        })
    }
}

impl fmt::Display for Preservation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sealed => "sealed",
            Self::Breathing => "breathing",
        })
    }
}
