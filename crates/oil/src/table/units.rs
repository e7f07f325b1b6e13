//! The units in which laboratories report each test.

use trafodiag_io::{Quantity, Unit};

use crate::test::{Property, Test};

/// Defines the quantities, and lists their spellings so that headers can be searched for them.
macro_rules! quantities {
    ($($name:ident $what:literal: $([$($spelling:literal),+] = $scale:literal),+;)+) => {
        $(pub(super) const $name: Quantity = Quantity::new($what, &[$(Unit::new(&[$($spelling),+], $scale)),+]);)+
        pub(super) const UNIT_SPELLINGS: &[&str] = &[$($($($spelling),+),+),+, "°C", "deg C", "°F", "deg F"];
    };
}

quantities! {
    TENSION "interfacial tension":
        ["mN/m", "mN m-1", "mN per m", "mJ/m2", "mJ/m²"] = 1.0,
        ["dyn/cm", "dyne/cm", "dynes/cm", "dyn cm-1", "dyn per cm", "dynes per cm", "dyn", "dyne", "dynes", "dinas/cm", "dina/cm"] = 1.0,
        ["N/m"] = 1e3;
    ACIDITY "acidity":
        ["mg KOH/g", "mg KOH/gm", "mg KOH/gr", "mg KOH g-1", "mg KOH per g", "mg of KOH/g", "mg/g",
            "mg KOH", "KOH/g", "g KOH/kg", "mg KOH/g oil", "mg KOH/g Öl"] = 1.0,
        ["mg KOH/100 g"] = 1e-2,
        ["mg KOH/kg", "µg KOH/g"] = 1e-3;
    WATER "water":
        ["mg/kg", "mg kg-1", "mg per kg", "µg/g", "g/t"] = 1.0,
        ["ppm", "ppmw", "ppm wt", "ppm w/w", "ppm by weight"] = 1.0,
        ["wt%", "% wt", "% w/w"] = 1e4;
    COLOUR "colour":
        ["units"] = 1.0;
    VOLTAGE "voltage":
        ["kV", "kV rms", "kilovolts"] = 1.0,
        ["V", "volts"] = 1e-3;
    DISSIPATION "dissipation factor":
        ["%", "pct", "percent"] = 1.0,
        ["abs", "absolute", "pu", "fraction"] = 100.0,
        ["‰"] = 0.1;
    FURANS "furans":
        ["ppm", "mg/kg", "ppmw", "µg/g", "mg/l"] = 1.0,
        ["ppb", "µg/kg", "ng/g", "µg/l"] = 1e-3;
    GAS "dissolved gas":
        ["ppm", "ppmv", "ppm v/v", "ppm by volume"] = 1.0,
        ["µl/l", "µl per l", "µmol/mol"] = 1.0,
        ["ml/l"] = 1e3,
        ["vol%", "% vol", "% v/v", "% by volume"] = 1e4;
    POWER "power":
        ["MVA"] = 1.0,
        ["kVA"] = 1e-3;
}

pub(super) const FRACTION: Unit = Unit::new(&["fraction"], 100.0);
pub(super) const PPB: Unit = Unit::new(&["ppb"], 1e-3);

pub(super) fn quantity(test: Test) -> &'static Quantity {
    match test.property() {
        Property::Tension => &TENSION,
        Property::Acidity => &ACIDITY,
        Property::Water => &WATER,
        Property::Furans => &FURANS,
        Property::Temperature => &Quantity::TEMPERATURE,
        Property::Colour | Property::Polymerisation => &COLOUR,
        Property::Breakdown => &VOLTAGE,
        Property::Dissipation => &DISSIPATION,
        Property::Gas => &GAS,
    }
}
