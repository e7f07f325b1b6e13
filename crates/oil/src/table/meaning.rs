//! What a column can hold.

use std::fmt;

use crate::test::Test;

/// What a column of a laboratory's table or of a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Meaning {
    /// The results of a test.
    Test(Test),
    /// The transformer's name.
    Unit,
    /// The substation, which tells transformers of the same name apart.
    Site,
    /// The maker's serial number, which is the name where there is no other.
    Serial,
    /// The phase, for one tank of a bank.
    Phase,
    /// The day of the sample.
    Date,
    /// The transformer's highest voltage.
    Voltage,
    /// The transformer's highest rated power.
    Rating,
    /// The year in which the transformer was made.
    Year,
    /// The liquid.
    Fluid,
    /// The tank, tap changer, bushing or breaker that was sampled.
    Compartment,
    /// The valve or relay at which the sample was drawn.
    SamplingPoint,
    /// How the liquid is kept from the air.
    Preservation,
    /// Who made the transformer.
    Manufacturer,
    /// Whether the unit is in service.
    InService,
    /// Whether the unit is out of service.
    OutOfService,
    /// Whether the laboratory excluded the row.
    Excluded,
    /// Free text. It counts only where it is nothing but a mark, such as `ester` or `excluded`.
    Remarks,
    /// The mark of a simulated table.
    Source,
}

impl Meaning {
    /// Every meaning but the tests, with its name, which is also its key among the headers' words.
    pub(super) const DESCRIBING: [(Self, &'static str); 18] = [
        (Self::Unit, "unit"),
        (Self::Site, "site"),
        (Self::Serial, "serial number"),
        (Self::Phase, "phase"),
        (Self::Date, "date"),
        (Self::Voltage, "voltage class"),
        (Self::Rating, "rating"),
        (Self::Year, "year made"),
        (Self::Fluid, "fluid"),
        (Self::Compartment, "compartment"),
        (Self::SamplingPoint, "sampling point"),
        (Self::Preservation, "preservation"),
        (Self::Manufacturer, "manufacturer"),
        (Self::InService, "in service"),
        (Self::OutOfService, "out of service"),
        (Self::Excluded, "excluded"),
        (Self::Remarks, "remarks"),
        (Self::Source, "source"),
    ];

    pub(super) fn all() -> impl Iterator<Item = Self> {
        Test::ALL.map(Self::Test).into_iter().chain(Self::DESCRIBING.map(|(meaning, _)| meaning))
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Test(test) => test.name(),
            _ => Self::DESCRIBING.iter().find(|entry| entry.0 == self).map_or("", |entry| entry.1),
        }
    }

    /// Whether this is a fact of the nameplate, which makes a table of names a register.
    pub(super) fn is_of_nameplate(self) -> bool {
        use Meaning::*;
        matches!(
            self,
            Voltage
                | Rating
                | Year
                | Fluid
                | Preservation
                | Manufacturer
                | InService
                | OutOfService
        )
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
