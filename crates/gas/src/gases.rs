//! The gases, and one laboratory analysis of them.

use std::fmt;

use jiff::civil::Date;

/// A gas that laboratories measure in an insulating liquid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gas {
    /// H2, from every kind of fault, and nearly alone from partial discharge.
    Hydrogen,
    /// CH4, from overheating.
    Methane,
    /// C2H6, from mild overheating.
    Ethane,
    /// C2H4, from overheating above about 300 °C.
    Ethylene,
    /// C2H2, from arcs and the hottest spots.
    Acetylene,
    /// CO, from paper.
    CarbonMonoxide,
    /// CO2, from paper.
    CarbonDioxide,
    /// O2, from the air.
    Oxygen,
    /// N2, from the air or a blanket.
    Nitrogen,
}

impl Gas {
    /// The five that faults make from the liquid, from the coolest fault's to the hottest's.
    pub const KEY: [Self; 5] =
        [Self::Hydrogen, Self::Methane, Self::Ethane, Self::Ethylene, Self::Acetylene];

    /// The key gases and the two from paper, which are those that the standards limit.
    pub const LIMITED: [Self; 7] = {
        let [h2, ch4, c2h6, c2h4, c2h2] = Self::KEY;
        [h2, ch4, c2h6, c2h4, c2h2, Self::CarbonMonoxide, Self::CarbonDioxide]
    };

    /// The name in words, such as `acetylene`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// The chemical formula, such as `C2H2`.
    pub fn formula(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Hydrogen => ("hydrogen", "H2"),
            Self::Methane => ("methane", "CH4"),
            Self::Ethane => ("ethane", "C2H6"),
            Self::Ethylene => ("ethylene", "C2H4"),
            Self::Acetylene => ("acetylene", "C2H2"),
            Self::CarbonMonoxide => ("carbon monoxide", "CO"),
            Self::CarbonDioxide => ("carbon dioxide", "CO2"),
            Self::Oxygen => ("oxygen", "O2"),
            Self::Nitrogen => ("nitrogen", "N2"),
        }
    }

    /// Whether it takes an arc or a very hot spot to make this gas.
    pub(crate) fn is_hot(self) -> bool {
        matches!(self, Self::Ethylene | Self::Acetylene)
    }
}

impl fmt::Display for Gas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Concentrations in ppm by volume (µl/l). Any gas may be missing, which is not the same as 0.
///
/// ```
/// use trafodiag_gas::{Gas, Gases};
///
/// let gases = Gases::new().with(Gas::Hydrogen, 40.0).with(Gas::Methane, -1.0);
/// assert_eq!(gases.get(Gas::Hydrogen), Some(40.0));
/// assert_eq!(gases.get(Gas::Methane), None, "no concentration is negative");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Gases([f64; 9]);

impl Gases {
    /// No gas measured yet.
    #[inline]
    pub const fn new() -> Self {
        Self([f64::NAN; 9])
    }

    /// Hydrogen, methane, ethane, ethylene and acetylene, in the order of [`Gas::KEY`].
    #[inline(always)]
    pub fn of([h2, ch4, c2h6, c2h4, c2h2]: [f64; 5]) -> Self {
        (Self::new().with(Gas::Hydrogen, h2).with(Gas::Methane, ch4).with(Gas::Ethane, c2h6))
            .with(Gas::Ethylene, c2h4)
            .with(Gas::Acetylene, c2h2)
    }

    /// Sets one gas. A value outside 0 to a million ppm leaves it missing, and so never `good`.
    #[must_use]
    #[inline(always)]
    pub fn with(mut self, gas: Gas, ppm: f64) -> Self {
        self.set(gas, ppm);
        self
    }

    /// The same in place.
    #[inline(always)]
    pub fn set(&mut self, gas: Gas, ppm: f64) {
        self.0[gas as usize] = if (0.0..=1e6).contains(&ppm) { ppm.abs() } else { f64::NAN };
    }

    /// The concentration of `gas`, if it was measured.
    #[inline]
    pub fn get(&self, gas: Gas) -> Option<f64> {
        Some(self.0[gas as usize]).filter(|ppm| !ppm.is_nan())
    }

    /// Those of [`Gas::KEY`] that were measured, with their concentrations.
    #[inline]
    pub fn key(&self) -> impl Iterator<Item = (Gas, f64)> + Clone {
        Gas::KEY.into_iter().filter_map(|gas| Some((gas, self.get(gas)?)))
    }

    /// How much each gas has risen since `earlier`, with falls set to 0. This is the gas that a
    /// new fault has added to the old. A gas that `earlier` lacks counts in full.
    #[must_use]
    pub fn rise_since(&self, earlier: &Self) -> Self {
        let rise = |now: f64, then: f64| if now < then { 0.0 } else { now - then.max(0.0) };
        Self(std::array::from_fn(|gas| rise(self.0[gas], earlier.0[gas])))
    }

    /// The higher of the two values of each gas.
    #[must_use]
    #[inline]
    pub fn highest(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|gas| self.0[gas].max(other.0[gas])))
    }

    /// Each of `gases` as a percentage of their sum. `None` if one is missing or all are 0.
    pub fn shares<const N: usize>(&self, gases: [Gas; N]) -> Option<[f64; N]> {
        Some(self.shares_or_nan(gases))
            .filter(|shares| shares.first().is_some_and(|share| !share.is_nan()))
    }

    /// The same with NaN for `None`, which fails every comparison and so needs no branch.
    #[inline(always)]
    pub(crate) fn shares_or_nan<const N: usize>(&self, gases: [Gas; N]) -> [f64; N] {
        let ppm = gases.map(|gas| self.0[gas as usize]);
        let sum: f64 = ppm.iter().sum();
        ppm.map(|ppm| 100.0 * ppm / sum)
    }

    /// `above` over `below`, which is infinite if only `below` is 0. `None` if either is missing
    /// or both are 0.
    #[inline]
    pub fn ratio(&self, above: Gas, below: Gas) -> Option<f64> {
        Some(self.ratio_or_nan(above, below)).filter(|ratio| !ratio.is_nan())
    }

    /// The same with NaN for `None`.
    #[inline(always)]
    pub(crate) fn ratio_or_nan(&self, above: Gas, below: Gas) -> f64 {
        self.0[above as usize] / self.0[below as usize]
    }
}

impl Default for Gases {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Gases {
    fn eq(&self, other: &Self) -> bool {
        self.0.map(f64::to_bits) == other.0.map(f64::to_bits)
    }
}

impl FromIterator<(Gas, f64)> for Gases {
    fn from_iter<I: IntoIterator<Item = (Gas, f64)>>(values: I) -> Self {
        let mut gases = Self::new();
        values.into_iter().for_each(|(gas, ppm)| gases.set(gas, ppm));
        gases
    }
}

/// The gases in one sample, with the day on which it was taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Analysis {
    /// The day of sampling.
    pub date: Date,
    /// What the laboratory found.
    pub gases: Gases,
}

impl Analysis {
    /// The analysis of a sample taken on `date`.
    pub fn new(date: Date, gases: Gases) -> Self {
        Self { date, gases }
    }
}
