//! The laboratory tests, their units and what is physically possible for each.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// One laboratory test of the oil.
///
/// Breakdown voltages by different methods, and dissipation factors at different temperatures,
/// are different quantities, so each is a test of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// Interfacial tension (IFT) against water, mN/m.
    Tension,
    /// Acidity (neutralisation number), mg KOH/g.
    Acidity,
    /// Water content, mg/kg.
    Water,
    /// Colour on the ASTM D1500 scale, 0 to 8.
    Colour,
    /// Breakdown voltage by IEC 60156 (2.5 mm gap), kV.
    BreakdownIec,
    /// Breakdown voltage by a method that is not stated, kV. Graded as IEC 60156.
    Breakdown,
    /// Breakdown voltage by ASTM D877, kV.
    BreakdownD877,
    /// Breakdown voltage by an ASTM method whose gap is not stated, kV.
    BreakdownAstm,
    /// Breakdown voltage by ASTM D1816 with a 1 mm gap, kV.
    BreakdownD1816Gap1,
    /// Breakdown voltage by ASTM D1816 with a 2 mm gap, kV.
    BreakdownD1816Gap2,
    /// Dissipation (or power) factor at a temperature that is not stated, %.
    Dissipation,
    /// Dissipation (or power) factor at 25 °C, %.
    Dissipation25,
    /// Dissipation (or power) factor at 90 °C, %.
    Dissipation90,
    /// Dissipation (or power) factor at 100 °C, %.
    Dissipation100,
    /// Dissolved hydrogen, H2, ppm by volume.
    Hydrogen,
    /// Dissolved methane, CH4, ppm by volume.
    Methane,
    /// Dissolved ethane, C2H6, ppm by volume.
    Ethane,
    /// Dissolved ethylene, C2H4, ppm by volume.
    Ethylene,
    /// Dissolved acetylene, C2H2, ppm by volume.
    Acetylene,
    /// Dissolved carbon monoxide, CO, ppm by volume.
    CarbonMonoxide,
    /// Dissolved carbon dioxide, CO2, ppm by volume.
    CarbonDioxide,
    /// Dissolved oxygen, O2, ppm by volume.
    Oxygen,
    /// Dissolved nitrogen, N2, ppm by volume.
    Nitrogen,
    /// 2-furfural (2-FAL), ppm by weight.
    Furfural,
    /// All furanic compounds together, ppm by weight.
    TotalFurans,
    /// The paper's degree of polymerisation, as measured.
    Polymerisation,
    /// The temperature of the oil when it was sampled, °C.
    OilTemperature,
}

/// What a test measures, whatever its method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Tension,
    Acidity,
    Water,
    Colour,
    Breakdown,
    Dissipation,
    Gas,
    Furans,
    Polymerisation,
    Temperature,
}

impl Property {
    /// The five from which the paper predicts interfacial tension, in its order.
    pub const PREDICTORS: [Self; 5] =
        [Self::Acidity, Self::Water, Self::Dissipation, Self::Colour, Self::Breakdown];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tension => "interfacial tension",
            Self::Acidity => "acidity",
            Self::Water => "water",
            Self::Colour => "colour",
            Self::Breakdown => "breakdown voltage",
            Self::Dissipation => "dissipation factor",
            Self::Gas => "dissolved gases",
            Self::Furans => "furans",
            Self::Polymerisation => "degree of polymerisation",
            Self::Temperature => "oil temperature",
        }
    }

    pub fn tests(self) -> impl Iterator<Item = Test> + Clone {
        Test::ALL.into_iter().filter(move |test| test.property() == self)
    }
}

impl Test {
    pub(crate) const COUNT: usize = 27;

    /// Every test, in the order of reports.
    pub const ALL: [Self; Self::COUNT] = [
        Self::Tension,
        Self::Acidity,
        Self::Water,
        Self::Colour,
        Self::BreakdownIec,
        Self::Breakdown,
        Self::BreakdownD877,
        Self::BreakdownAstm,
        Self::BreakdownD1816Gap1,
        Self::BreakdownD1816Gap2,
        Self::Dissipation,
        Self::Dissipation25,
        Self::Dissipation90,
        Self::Dissipation100,
        Self::Hydrogen,
        Self::Methane,
        Self::Ethane,
        Self::Ethylene,
        Self::Acetylene,
        Self::CarbonMonoxide,
        Self::CarbonDioxide,
        Self::Oxygen,
        Self::Nitrogen,
        Self::Furfural,
        Self::TotalFurans,
        Self::Polymerisation,
        Self::OilTemperature,
    ];

    /// The gases that faults make from the oil, which are the core tests of a gas analysis.
    pub const FAULT_GASES: [Self; 5] =
        [Self::Hydrogen, Self::Methane, Self::Ethane, Self::Ethylene, Self::Acetylene];

    /// The test's name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tension | Self::Acidity | Self::Water | Self::Colour => self.property().name(),
            Self::BreakdownIec => "breakdown voltage IEC 60156",
            Self::Breakdown => "breakdown voltage",
            Self::BreakdownD877 => "breakdown voltage D877",
            Self::BreakdownAstm => "breakdown voltage ASTM",
            Self::BreakdownD1816Gap1 => "breakdown voltage D1816 1 mm",
            Self::BreakdownD1816Gap2 => "breakdown voltage D1816 2 mm",
            Self::Dissipation => "dissipation factor",
            Self::Dissipation25 => "dissipation factor at 25 °C",
            Self::Dissipation90 => "dissipation factor at 90 °C",
            Self::Dissipation100 => "dissipation factor at 100 °C",
            Self::Hydrogen => "hydrogen",
            Self::Methane => "methane",
            Self::Ethane => "ethane",
            Self::Ethylene => "ethylene",
            Self::Acetylene => "acetylene",
            Self::CarbonMonoxide => "carbon monoxide",
            Self::CarbonDioxide => "carbon dioxide",
            Self::Oxygen => "oxygen",
            Self::Nitrogen => "nitrogen",
            Self::Furfural => "furfural",
            Self::TotalFurans => "total furans",
            Self::Polymerisation => "degree of polymerisation",
            Self::OilTemperature => "oil temperature",
        }
    }

    /// The unit in which values are held. Empty for colour and the degree of polymerisation.
    pub fn unit(self) -> &'static str {
        match self.property() {
            Property::Tension => "mN/m",
            Property::Acidity => "mg KOH/g",
            Property::Water => "mg/kg",
            Property::Colour | Property::Polymerisation => "",
            Property::Breakdown => "kV",
            Property::Dissipation => "%",
            Property::Gas | Property::Furans => "ppm",
            Property::Temperature => "°C",
        }
    }

    /// The name with the unit, as an axis or a header has it.
    pub(crate) fn with_unit(self) -> String {
        match self.unit() {
            "" => self.name().to_owned(),
            unit => format!("{self} ({unit})"),
        }
    }

    /// The values that a real sample can give. They are wide: the worst oil is what matters most.
    ///
    /// Where no real sample gives zero it lies outside them: laboratories write it for "not measured".
    #[inline]
    pub fn possible(self) -> RangeInclusive<f64> {
        const ABOVE_ZERO: f64 = 1e-9;
        match self.property() {
            // Sludged oil still has about 10 mN/m, and pure hydrocarbons little over 50.
            Property::Tension => 5.0..=65.0,
            Property::Acidity => ABOVE_ZERO..=10.0,
            Property::Water => ABOVE_ZERO..=20_000.0,
            Property::Colour => 0.0..=8.0,
            // Test sets stop at 100 kV.
            Property::Breakdown => ABOVE_ZERO..=120.0,
            Property::Dissipation => ABOVE_ZERO..=1000.0,
            Property::Gas => 0.0..=1e6,
            // Paper at the end of its life leaves 5 to 20 ppm.
            Property::Furans => 0.0..=100.0,
            Property::Polymerisation => 50.0..=2000.0,
            Property::Temperature => -50.0..=150.0,
        }
    }

    #[inline]
    pub(crate) fn property(self) -> Property {
        match self {
            Self::Tension => Property::Tension,
            Self::Acidity => Property::Acidity,
            Self::Water => Property::Water,
            Self::Colour => Property::Colour,
            Self::BreakdownIec
            | Self::Breakdown
            | Self::BreakdownD877
            | Self::BreakdownAstm
            | Self::BreakdownD1816Gap1
            | Self::BreakdownD1816Gap2 => Property::Breakdown,
            Self::Dissipation
            | Self::Dissipation25
            | Self::Dissipation90
            | Self::Dissipation100 => Property::Dissipation,
            Self::Hydrogen
            | Self::Methane
            | Self::Ethane
            | Self::Ethylene
            | Self::Acetylene
            | Self::CarbonMonoxide
            | Self::CarbonDioxide
            | Self::Oxygen
            | Self::Nitrogen => Property::Gas,
            Self::Furfural | Self::TotalFurans => Property::Furans,
            Self::Polymerisation => Property::Polymerisation,
            Self::OilTemperature => Property::Temperature,
        }
    }

    #[inline]
    pub(crate) fn is_gas(self) -> bool {
        self.property() == Property::Gas
    }

    /// Whether a verdict can rest on this test. Air and temperature only help to read other tests.
    pub(crate) fn is_judged(self) -> bool {
        !matches!(self, Self::OilTemperature | Self::Oxygen | Self::Nitrogen)
    }

    /// Whether `value` is worse than any possible one. Zero and less stand for "not measured".
    pub(crate) fn is_past_bad_end(self, value: f64) -> bool {
        let ends = [*self.possible().start(), *self.possible().end()];
        self.is_judged()
            && value > 0.0
            && ends.iter().all(|&end| self.badness(value) > self.badness(end))
    }

    /// How bad `value` is, on a scale that rises as the oil gets worse.
    #[inline]
    pub(crate) fn badness(self, value: f64) -> f64 {
        if matches!(
            self.property(),
            Property::Tension | Property::Breakdown | Property::Polymerisation
        ) {
            -value
        } else {
            value
        }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
