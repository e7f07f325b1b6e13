//! The levels and rises from which each gas gives concern.

use crate::equipment::{Equipment, Liquid, Vessel};
use crate::gases::Gas;
use crate::iec;

/// The share of a result by which a laboratory's repeat may differ. Only a rise beyond it counts.
pub(crate) const REPEATABILITY: f64 = 0.15;

/// What one gas is held to. Everything is in ppm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GasLimit {
    /// Above this level a first sample, or a rise of [`step`](Self::step), is `watch`.
    pub notable: f64,
    /// Above this level it takes a year without gassing to be `good` again.
    pub typical: f64,
    /// Above this level even steady old gas stays `watch`.
    pub lasting: f64,
    /// Above this level a first sample is `act`.
    pub high: f64,
    /// The least rise that counts. Twice this counts at any level.
    pub step: f64,
    /// A rise of more than this is `act`, if it ends above [`serious_level`](Self::serious_level).
    pub serious_rise: f64,
    /// See [`serious_rise`](Self::serious_rise).
    pub serious_level: f64,
}

const fn limit(ppm: [f64; 7]) -> GasLimit {
    let [notable, typical, lasting, high, step, serious_rise, serious_level] = ppm;
    GasLimit { notable, typical, lasting, high, step, serious_rise, serious_level }
}

/// For mineral oil in a tank. The notable levels and the steps are near IEEE C57.104's tables 1
/// to 3, and the typical levels and serious rises are IEC 60599's, but stricter for the gases of
/// hot faults.
const MINERAL: [GasLimit; 5] = [
    limit([90.0, 150.0, 300.0, 1500.0, 40.0, 132.0, 300.0]),
    limit([60.0, 130.0, 260.0, 650.0, 30.0, 120.0, 130.0]),
    limit([50.0, 90.0, 270.0, 900.0, 15.0, 90.0, 180.0]),
    limit([50.0, 60.0, 120.0, 280.0, 10.0, 100.0, 100.0]),
    limit([2.0, 2.0, 2.0, 20.0, 1.5, 4.0, 7.0]),
];

/// What the five key gases of some equipment are held to. [`Equipment::limits`] makes them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GasLimits {
    equipment: Equipment,
    limits: [GasLimit; 5],
}

impl Equipment {
    /// Our limits for this equipment. A tap changer is judged by its gases' shares instead.
    pub fn limits(self) -> GasLimits {
        let is_usual = self.liquid == Liquid::Mineral && self.vessel != Vessel::Bushing;
        let limits = Gas::KEY.map(|gas| match iec::upper_typical_level(self, gas) {
            Some(typical) if !is_usual => self.limit_around(gas, typical),
            _ => MINERAL[gas as usize],
        });
        GasLimits { equipment: self, limits }
    }

    /// Mineral oil's limit, moved to another typical level.
    fn limit_around(self, gas: Gas, typical: f64) -> GasLimit {
        let usual = MINERAL[gas as usize];
        let is_acetylene = gas == Gas::Acetylene;
        let typical = if is_acetylene { typical.max(usual.typical) } else { typical };
        // What a liquid makes by itself may also rise freely, but no liquid makes acetylene.
        let own = if typical > usual.typical && !is_acetylene { typical } else { 0.0 };
        // A bushing holds little oil and fails violently, so it gets no room above that.
        let least_high = if self.vessel == Vessel::Bushing { 0.0 } else { usual.high };
        GasLimit {
            notable: typical,
            typical,
            lasting: if is_acetylene { typical } else { 2.0 * typical },
            high: least_high.max(2.0 * typical),
            step: usual.step.max(own / 2.0),
            serious_rise: usual.serious_rise.max(own),
            serious_level: usual.serious_level.max(typical).max(2.0 * own),
        }
    }
}

impl GasLimits {
    /// What these limits are for.
    #[inline]
    pub fn equipment(&self) -> Equipment {
        self.equipment
    }

    /// The limit of `gas`, if it is one of [`Gas::KEY`].
    #[inline]
    pub fn get(&self, gas: Gas) -> Option<&GasLimit> {
        self.limits.get(gas as usize)
    }

    /// The same, to change it.
    ///
    /// ```
    /// use trafodiag_gas::{Concern, Equipment, Gas, Gases, iec, judge_alone};
    ///
    /// // This tank shares its oil with a tap changer.
    /// let mut limits = Equipment::default().limits();
    /// let [watch, act] = iec::COMMUNICATING_ACETYLENE;
    /// limits.get_mut(Gas::Acetylene).unwrap().set_levels(watch, act);
    /// let gases = Gases::of([12.0, 6.0, 3.0, 9.0, 35.0]);
    /// assert_eq!(judge_alone(&limits, &gases).concern, Concern::Good);
    /// ```
    pub fn get_mut(&mut self, gas: Gas) -> Option<&mut GasLimit> {
        self.limits.get_mut(gas as usize)
    }

    /// Each key gas with its limit.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Gas, &GasLimit)> {
        Gas::KEY.into_iter().zip(&self.limits)
    }
}

impl GasLimit {
    /// Replaces the levels: `watch` above the first and `act` above the second, in ppm. Rises
    /// count as before, but one that ends under the first level is at most `watch`.
    pub fn set_levels(&mut self, watch: f64, act: f64) {
        (self.notable, self.typical, self.lasting, self.high) = (watch, watch, watch, act);
        self.serious_level = watch;
    }
}
