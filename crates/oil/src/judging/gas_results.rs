//! A sample's results as the concentrations that the rules for gases take.

use trafodiag_gas::{Gas, GasLimits, Gases};

use super::grading::results;
use crate::reading::Reading;
use crate::sample::Sample;
use crate::test::Test;
use crate::test_set::TestSet;

/// The gas that a test measures.
fn gas_of(test: Test) -> Option<Gas> {
    Some(match test {
        Test::Hydrogen => Gas::Hydrogen,
        Test::Methane => Gas::Methane,
        Test::Ethane => Gas::Ethane,
        Test::Ethylene => Gas::Ethylene,
        Test::Acetylene => Gas::Acetylene,
        Test::CarbonMonoxide => Gas::CarbonMonoxide,
        Test::CarbonDioxide => Gas::CarbonDioxide,
        Test::Oxygen => Gas::Oxygen,
        Test::Nitrogen => Gas::Nitrogen,
        _ => return None,
    })
}

/// Whether a reading proves that its gas is too low to matter by its level.
pub(crate) fn is_low(test: Test, reading: Reading, limits: &GasLimits) -> bool {
    const LOW_OXIDES: [(Test, f64); 2] = [(Test::CarbonMonoxide, 1e3), (Test::CarbonDioxide, 1e4)];
    let key = gas_of(test).and_then(|gas| limits.get(gas)).map(|limit| limit.notable);
    let oxide = LOW_OXIDES.into_iter().find(|&(oxide, _)| oxide == test).map(|(_, ppm)| ppm);
    key.or(oxide).is_none_or(|level| reading.span()[1] <= level)
}

/// Whether a bound on a key gas leaves a fault possible. Some laboratories detect acetylene only
/// from a few ppm, which is enough to find an arc.
pub(crate) fn leaves_a_fault_possible(test: Test, reading: Reading, limits: &GasLimits) -> bool {
    let Some(limit) = gas_of(test).and_then(|gas| limits.get(gas)) else { return false };
    match reading {
        Reading::Exactly(_) => false,
        Reading::Below(ppm) if test == Test::Acetylene => ppm > limit.serious_level,
        Reading::Below(ppm) => ppm > limit.notable,
        Reading::Above(ppm) => ppm < limit.notable,
    }
}

/// A sample's gases. `known` holds the last result of each before that day: a bound counts only
/// as far as it proves a change from that.
pub(crate) fn gases_of(sample: &Sample, known: &Gases, limits: &GasLimits) -> Gases {
    let (mut gases, passes) = (Gases::new(), |test, reading| is_low(test, reading, limits));
    for (test, reading) in results(sample, TestSet::GASES, &passes) {
        let Some(gas) = gas_of(test) else { continue };
        let before = || known.get(gas).unwrap_or(0.0);
        let ppm = match reading {
            Reading::Exactly(ppm) => ppm,
            _ if leaves_a_fault_possible(test, reading, limits) => continue,
            Reading::Below(_) if is_low(test, reading, limits) => 0.0,
            Reading::Below(ppm) => before().min(ppm),
            Reading::Above(ppm) if ppm >= before() => ppm.next_up(),
            Reading::Above(_) => continue,
        };
        gases.set(gas, ppm);
    }
    gases
}
