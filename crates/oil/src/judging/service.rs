//! What a part holds and how it is rated, which chooses its rules.

use jiff::civil::Date;
use trafodiag_diagnosis::Nameplate;
use trafodiag_gas::{Equipment, GasLimits, Liquid, Vessel};

use crate::limits::OilLimits;
use crate::origin::{Compartment, Fluid};
use crate::sample::Sample;
use crate::table::is_transformer_voltage;
use crate::test::Test;

/// A sample with its day, which may come from its folder's name and not from the sample itself.
pub(crate) type Entry<'a> = (Option<Date>, &'a Sample);

/// What is known of a part. What a row states comes first, then what an earlier row does, then
/// the register, and last the setting of the run.
#[derive(Clone, Copy)]
pub(crate) struct Service<'a> {
    mineral_limits: &'a OilLimits,
    pub fluid: Fluid,
    pub compartment: Compartment,
    pub kv: Option<f64>,
    pub year: Option<i16>,
    is_vacuum: bool,
}

impl<'a> Service<'a> {
    pub fn new(limits: &'a OilLimits, kv: Option<f64>, nameplate: Option<&Nameplate>) -> Self {
        let rated = nameplate.and_then(|plate| plate.voltage_kv);
        let fluid = nameplate.and_then(|plate| Fluid::named(plate.fluid.as_deref()?));
        Self {
            mineral_limits: limits,
            fluid: fluid.unwrap_or_default(),
            compartment: Compartment::MainTank,
            kv: rated.filter(|&kv| is_transformer_voltage(kv)).or(kv),
            year: nameplate.and_then(|plate| plate.year),
            is_vacuum: false,
        }
    }

    /// Takes what the samples of one day state. Where they differ the stricter is taken, so that
    /// their order does not matter.
    pub fn update(&mut self, day: &[Entry<'_>]) {
        let samples = || day.iter().map(|&(_, sample)| sample);
        let apparatus = || samples().filter_map(|sample| sample.equipment.as_deref());
        let voltages = samples().filter_map(|sample| sample.voltage_kv);
        self.kv = voltages.filter(|&kv| is_transformer_voltage(kv)).reduce(f64::max).or(self.kv);
        let fluid = samples().filter_map(|sample| sample.liquid).min_by_key(|&fluid| fluid as u8);
        self.fluid = fluid.unwrap_or(self.fluid);
        let compartment = samples().map(|sample| sample.compartment).min_by_key(|&part| part as u8);
        self.compartment = compartment.unwrap_or(self.compartment);
        self.year = apparatus().filter_map(|apparatus| apparatus.year).max().or(self.year);
        self.is_vacuum |= apparatus().any(|apparatus| apparatus.vacuum);
    }

    pub fn is_mineral_tank(&self) -> bool {
        self.fluid == Fluid::Mineral && self.compartment == Compartment::MainTank
    }

    pub fn limits(&self) -> &'a OilLimits {
        self.mineral_limits.for_service(self.fluid, self.compartment)
    }

    /// An ester of no stated kind is taken as natural, the commoner one in large transformers.
    pub fn liquid(&self) -> Option<Liquid> {
        match self.fluid {
            Fluid::Mineral => Some(Liquid::Mineral),
            Fluid::NaturalEster | Fluid::Ester => Some(Liquid::NaturalEster),
            Fluid::SyntheticEster => Some(Liquid::SyntheticEster),
            Fluid::Silicone => Some(Liquid::Silicone),
            Fluid::Other => None,
        }
    }

    /// The part as the rules for gases know it. `None` if there are no rules for it.
    pub fn equipment(&self) -> Option<Equipment> {
        let vessel = match self.compartment {
            Compartment::MainTank => Vessel::Tank,
            Compartment::Bushing => Vessel::Bushing,
            // Vacuum bottles keep their arcs from the oil.
            Compartment::Selector => Vessel::Selector,
            Compartment::Diverter | Compartment::TapChanger if self.is_vacuum => Vessel::Selector,
            Compartment::Diverter | Compartment::TapChanger => Vessel::TapChanger,
            Compartment::Breaker | Compartment::Other => return None,
        };
        Some(Equipment { liquid: self.liquid()?, vessel })
    }

    /// The limits of `equipment`'s gases, with the levels that the user has replaced.
    pub fn gas_limits(&self, equipment: Equipment) -> GasLimits {
        let mut limits = equipment.limits();
        for (test, gas) in Test::FAULT_GASES.into_iter().zip(trafodiag_gas::Gas::KEY) {
            if let Some((own, limit)) = self.limits().limit(test, self.kv).zip(limits.get_mut(gas))
            {
                let act = own.poor.unwrap_or(f64::INFINITY);
                limit.set_levels(own.fair.unwrap_or(act), act);
            }
        }
        limits
    }
}
