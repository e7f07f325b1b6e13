//! A ladder network's response across 50 Ω.
//!
//! The mutual inductance of two sections falls geometrically with their distance, so the inverse of
//! the inductance matrix is tridiagonal. With the core's voltage as one more unknown the nodal
//! equations are a bordered band. One pass along the winding writes and eliminates them, for a
//! block of frequencies at once so that it runs as vector code.

use std::f64::consts::TAU;

use multiversion::multiversion;
use num_complex::Complex64;

use super::ladder::{Core, FarLimb, Ladder, OtherWinding, Section};

const LOAD_OHM: f64 = 50.0;
const BLOCK: usize = 40;

/// A complex number for each frequency of a block.
#[derive(Clone, Copy)]
struct Block {
    re: [f64; BLOCK],
    im: [f64; BLOCK],
}

impl Block {
    const ZERO: Self = Self { re: [0.0; BLOCK], im: [0.0; BLOCK] };

    #[inline(always)]
    fn get(&self, i: usize) -> Complex64 {
        Complex64::new(self.re[i], self.im[i])
    }

    #[inline(always)]
    fn set(&mut self, i: usize, value: Complex64) {
        (self.re[i], self.im[i]) = (value.re, value.im);
    }
}

/// What is left of an equation: its coefficients for its own unknown and for the core's, and its source.
#[derive(Clone, Copy)]
struct Equation {
    own: Block,
    core: Block,
    source: Block,
}

/// The equations that the pass has reached, and the admittances that sections are multiples of.
struct Front {
    node: Equation,
    next_node: Equation,
    /// The coefficient between those two nodes.
    link: Block,
    core: Equation,
    per_henry: Block,
    /// `per_henry`, with the joint's resistance in series.
    through_joint: Block,
    per_farad: Block,
    short: Block,
}

/// A section's entries in the inverse of the series impedance matrix, as multiples of
/// [`Front::per_henry`] and [`Front::through_joint`].
#[derive(Clone, Copy, Default)]
struct Branch {
    own: [f64; 2],
    next: [f64; 2],
}

impl Ladder {
    /// The transfer function at each frequency.
    pub fn response(&self, frequencies_hz: &[f64]) -> Vec<Complex64> {
        let branches = self.branches();
        let of_block = |hz: &[f64]| {
            let padded = std::array::from_fn(|i| hz[i.min(hz.len() - 1)]);
            let (transfer, count) = (solve(self, &branches, &padded), hz.len());
            (0..count).map(move |i| transfer.get(i))
        };
        frequencies_hz.chunks(BLOCK).flat_map(of_block).collect()
    }

    fn branches(&self) -> Vec<Branch> {
        let mut from_previous = 1.0;
        let of_section = |(k, section): (usize, &Section)| {
            let (coupling, next_henry) =
                self.sections.get(k + 1).map_or((0.0, 1.0), |next| (section.coupling, next.henry));
            let gain = 1.0 / (1.0 - coupling * coupling);
            let own = (std::mem::replace(&mut from_previous, gain) + gain - 1.0) / section.henry;
            let next = -coupling * gain / (section.henry * next_henry).sqrt();
            Branch { own: [own, 0.0], next: [next, 0.0] }
        };
        let mut branches: Vec<Branch> = self.sections.iter().enumerate().map(of_section).collect();
        // Sherman–Morrison for the joint's resistance. With no coupling across it, the band stays one.
        let Branch { own: [own, _], next: [next, _] } = branches[self.joint];
        branches[self.joint] = Branch { own: [0.0, own], next: [0.0, next] };
        if let Some(after) = branches.get_mut(self.joint + 1) {
            after.own = [after.own[0] - next * next / own, next * next / own];
        }
        branches
    }
}

#[multiversion(targets = "simd")]
fn solve(ladder: &Ladder, branches: &[Branch], hz: &[f64; BLOCK]) -> Block {
    let mut front = Front::new(ladder, branches[ladder.joint].own[1], hz);
    let (turns, mut previous) = (1.0 / branches.len() as f64, Branch::default());
    for (k, (section, branch)) in ladder.sections.iter().zip(branches).enumerate() {
        let induced =
            [0, 1].map(|of| (previous.next[of] + branch.own[of] + branch.next[of]) * turns);
        let shorted = f64::from(ladder.short.is_some_and(|short| short.section == k));
        front.pass(*section, *branch, induced, turns, shorted);
        previous = *branch;
    }
    let mut transfer = Block::ZERO;
    for (i, &hz) in hz.iter().enumerate() {
        let Front { node, core, per_farad, .. } = &front;
        let load = Complex64::new(LOAD_OHM, TAU * hz * ladder.lead_henry).inv();
        let own = node.own.get(i) + load + per_farad.get(i) * ladder.bushing_farad;
        let by_core = node.core.get(i) / core.own.get(i);
        let volts = (node.source.get(i) - by_core * core.source.get(i))
            / (own - by_core * node.core.get(i));
        transfer.set(i, volts * load * (LOAD_OHM + ladder.source_ohm));
    }
    transfer
}

impl Front {
    /// The source at the first node, and the core.
    #[inline(always)]
    fn new(ladder: &Ladder, joint_per_henry: f64, hz: &[f64; BLOCK]) -> Self {
        let (zero, empty) =
            (Block::ZERO, Equation { own: Block::ZERO, core: Block::ZERO, source: Block::ZERO });
        let mut front = Self {
            node: empty,
            next_node: empty,
            link: zero,
            core: empty,
            per_henry: zero,
            through_joint: zero,
            per_farad: zero,
            short: zero,
        };
        let (short_ohm, short_henry) = ladder.short.map_or((1.0, 0.0), |s| (s.ohm, s.henry));
        for (i, &hz) in hz.iter().enumerate() {
            let inductor = TAU * Complex64::new(ladder.copper_hz + hz / ladder.quality, hz);
            let capacitor = TAU * hz * Complex64::new(ladder.dielectric_loss_tangent, 1.0);
            let source = Complex64::new(ladder.source_ohm, TAU * hz * ladder.lead_henry).inv();
            front.per_henry.set(i, inductor.inv());
            front.through_joint.set(i, (inductor + joint_per_henry * ladder.joint_ohm).inv());
            front.per_farad.set(i, capacitor);
            front.short.set(i, (inductor * short_henry + short_ohm).inv());
            front.node.own.set(i, source + capacitor * ladder.bushing_farad);
            front.node.source.set(i, source);
            front.core.own.set(i, core_admittance(&ladder.core, hz, inductor, capacitor));
        }
        front
    }

    /// Adds a section, which completes the equation of the node before it, and eliminates that node.
    #[inline(always)]
    fn pass(
        &mut self,
        section: Section,
        branch: Branch,
        induced: [f64; 2],
        turns: f64,
        shorted: f64,
    ) {
        for i in 0..BLOCK {
            let (per_henry, through_joint) = (self.per_henry.get(i), self.through_joint.get(i));
            let admittance = |[plain, joint]: [f64; 2]| per_henry * plain + through_joint * joint;
            let (mutual, induced) = (admittance(branch.next), admittance(induced));
            let across = admittance(branch.own)
                + self.per_farad.get(i) * section.series_farad
                + self.short.get(i) * shorted;
            let at_each_end = across + self.per_farad.get(i) * (section.ground_farad / 2.0);

            let pivot = (self.node.own.get(i) + at_each_end).inv();
            let (link, core) =
                (self.link.get(i) + mutual - across, self.node.core.get(i) - induced);
            let (by_link, by_mutual, by_core) = (link * pivot, mutual * pivot, core * pivot);
            let source = self.node.source.get(i);

            let next_own = self.next_node.own.get(i) + at_each_end - mutual * 2.0;
            self.node.own.set(i, next_own - by_link * link);
            self.node.core.set(i, self.next_node.core.get(i) + induced - by_link * core);
            self.node.source.set(i, self.next_node.source.get(i) - by_link * source);
            self.link.set(i, mutual + by_link * mutual);
            self.next_node.own.set(i, -by_mutual * mutual);
            self.next_node.core.set(i, by_mutual * core);
            self.next_node.source.set(i, by_mutual * source);
            self.core.own.set(i, self.core.own.get(i) + induced * turns - by_core * core);
            self.core.source.set(i, self.core.source.get(i) - by_core * source);
        }
    }
}

/// `inductor` is the impedance of a henry through air, and `capacitor` the admittance of a farad.
#[inline(always)]
fn core_admittance(core: &Core, hz: f64, inductor: Complex64, capacitor: Complex64) -> Complex64 {
    // √(1 + jf/fe), the usual approximation for a laminated core.
    let ratio = hz / core.eddy_hz;
    let re = (0.5 + 0.5 * (1.0 + ratio * ratio).sqrt()).sqrt();
    let eddy = Complex64::new(re, ratio / (2.0 * re));
    let mut admittance = eddy * Complex64::new(core.loss_tangent, -1.0) / (TAU * hz * core.henry);
    if let Some(FarLimb { share, farad }) = core.far_limb {
        let far = (admittance / share + capacitor * farad).inv();
        admittance = (admittance.inv() * (1.0 - share) + far).inv();
    }
    if let Some(OtherWinding { leakage_henry, farad, quality }) = core.other_winding {
        let coil =
            Complex64::new((leakage_henry / farad).sqrt() / quality, TAU * hz * leakage_henry);
        admittance += (coil + (capacitor * farad).inv()).inv();
    }
    if let Some(henry) = core.shorted_winding_henry {
        admittance += (inductor * henry).inv();
    }
    admittance
}

#[cfg(test)]
mod tests;
