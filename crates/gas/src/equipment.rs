//! What a sample was taken from, which chooses the rules.

/// An insulating liquid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Liquid {
    /// Mineral oil.
    #[default]
    Mineral,
    /// A natural ester. The figures are those of soy, which makes ethane with no fault.
    NaturalEster,
    /// A synthetic ester.
    SyntheticEster,
    /// Silicone liquid.
    Silicone,
}

/// The part of a transformer that holds the liquid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Vessel {
    /// The main tank.
    #[default]
    Tank,
    /// An oil-impregnated bushing.
    Bushing,
    /// An on-load tap changer or its diverter, which may arc by design.
    TapChanger,
    /// A tap selector in a compartment of its own, which breaks no current.
    Selector,
    /// The gas-collecting (Buchholz) relay.
    Relay,
}

/// A liquid in a vessel. The default is mineral oil in a main tank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Equipment {
    /// The liquid.
    pub liquid: Liquid,
    /// Where it is.
    pub vessel: Vessel,
}

impl Equipment {
    /// Whether this is a compartment with switching contacts in it.
    pub fn switches(self) -> bool {
        matches!(self.vessel, Vessel::TapChanger | Vessel::Selector)
    }
}
