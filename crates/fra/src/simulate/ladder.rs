//! A winding as a ladder network, and its response across 50 Ω.
//!
//! The mutual inductance of two sections falls geometrically with their distance, so the inverse of
//! the inductance matrix is tridiagonal. With the core's voltage as one more unknown the nodal
//! equations are a bordered band, and a frequency costs time in proportion to the sections.

use std::f64::consts::TAU;

use multiversion::multiversion;

use super::lanes::{Complexes, LANES};

const LOAD_OHM: f64 = 50.0;

/// A disc or a few layers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Section {
    /// Self inductance through air.
    pub henry: f64,
    /// Coefficient of coupling through air with the next section.
    pub coupling: f64,
    pub series_farad: f64,
    pub ground_farad: f64,
}

/// The branch that all sections share, referred to the whole winding.
#[derive(Clone, Copy, Debug)]
pub(super) struct Core {
    pub henry: f64,
    /// Above this, eddy currents push the flux out of the laminations.
    pub eddy_hz: f64,
    pub loss_tangent: f64,
    /// The other winding on this limb, open, which resonates with its own capacitance.
    pub other_winding: Option<OtherWinding>,
    /// The longer return path of an outer phase, which splits the first dip in two.
    pub far_limb: Option<FarLimb>,
    /// The leakage inductance to a winding that is shorted on purpose, for a short-circuit test.
    pub shorted_winding_henry: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OtherWinding {
    pub leakage_henry: f64,
    pub farad: f64,
    pub quality: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FarLimb {
    /// Its share of the magnetising inductance.
    pub share: f64,
    pub farad: f64,
}

/// A path across one section. Its inductance stands for a loop of fewer turns than the section.
#[derive(Clone, Copy, Debug)]
pub(super) struct Short {
    pub section: usize,
    pub ohm: f64,
    pub henry: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Ladder {
    pub sections: Vec<Section>,
    pub core: Core,
    /// Where the copper's resistance equals the reactance through air.
    pub copper_hz: f64,
    /// Reactance over resistance at high frequencies.
    pub quality: f64,
    pub dielectric_loss_tangent: f64,
    pub bushing_farad: f64,
    pub lead_henry: f64,
    /// 50 Ω for a network analyser's S21; near nothing where the input is measured at the terminal.
    pub source_ohm: f64,
    /// The section that begins at a joint between two coils, and has no coupling across it.
    pub joint: usize,
    pub joint_ohm: f64,
    pub short: Option<Short>,
}

/// A node's equation: its coefficients for itself, the next two nodes and the core, and its source.
#[derive(Clone, Copy, Default)]
struct Row {
    own: Complexes,
    next: Complexes,
    after_next: Complexes,
    core: Complexes,
    source: Complexes,
}

/// A section's entries in the inverse of the series impedance matrix.
#[derive(Clone, Copy, Default)]
struct Branch {
    own: Complexes,
    next: Complexes,
}

impl Ladder {
    /// The real and imaginary part of the transfer function at each frequency.
    pub fn response(&self, frequencies_hz: &[f64]) -> Vec<(f64, f64)> {
        response(self, frequencies_hz)
    }

    /// The diagonal and the next entry of each row of the inverse inductance matrix.
    fn inverse_inductances(&self) -> Vec<(f64, f64)> {
        let mut from_previous = 1.0;
        let row = |(k, section): (usize, &Section)| {
            let (coupling, next_henry) =
                self.sections.get(k + 1).map_or((0.0, 1.0), |next| (section.coupling, next.henry));
            let gain = 1.0 / (1.0 - coupling * coupling);
            let own = (from_previous + gain - 1.0) / section.henry;
            from_previous = gain;
            (own, -coupling * gain / (section.henry * next_henry).sqrt())
        };
        self.sections.iter().enumerate().map(row).collect()
    }
}

/// What one henry and one farad amount to at some frequencies.
struct PerUnit {
    hz: [f64; LANES],
    /// jω.
    lossless: Complexes,
    /// The impedance of a henry through air, with the copper's losses.
    inductor: Complexes,
    /// The admittance of a farad, with the insulation's losses.
    capacitor: Complexes,
}

#[multiversion(targets = "simd")]
fn response(ladder: &Ladder, frequencies_hz: &[f64]) -> Vec<(f64, f64)> {
    let inverse_inductances = ladder.inverse_inductances();
    let mut branches = vec![Branch::default(); ladder.sections.len() + 1];
    let mut rows = vec![Row::default(); ladder.sections.len() + 2];
    let mut response = Vec::with_capacity(frequencies_hz.len());
    for block in frequencies_hz.chunks(LANES) {
        let hz: [f64; LANES] = std::array::from_fn(|i| block[i.min(block.len() - 1)]);
        let lossless = Complexes::new(|i| (0.0, TAU * hz[i]));
        let unit = PerUnit {
            hz,
            lossless,
            inductor: lossless * Complexes::constant(1.0, -1.0 / ladder.quality)
                + TAU * ladder.copper_hz,
            capacitor: lossless * Complexes::constant(1.0, -ladder.dielectric_loss_tangent),
        };
        fill_branches(ladder, &unit, &inverse_inductances, &mut branches);
        let core = fill_rows(ladder, &unit, &branches, &mut rows);
        let transfer = solve(ladder, &unit, &mut rows, core);
        response.extend(transfer.re.into_iter().zip(transfer.im).take(block.len()));
    }
    response
}

#[inline(always)]
fn fill_branches(ladder: &Ladder, unit: &PerUnit, inverse: &[(f64, f64)], branches: &mut [Branch]) {
    let admittance = unit.inductor.inverse();
    for (branch, &(own, next)) in branches.iter_mut().zip(inverse) {
        *branch = Branch { own: admittance * own, next: admittance * next };
    }
    // Sherman–Morrison for the joint's resistance. With no coupling across it, the band stays a band.
    let Branch { own, next } = branches[ladder.joint];
    let kept = (own * ladder.joint_ohm + 1.0).inverse();
    branches[ladder.joint] = Branch { own: own * kept, next: next * kept };
    branches[ladder.joint + 1].own -= next * next * kept * ladder.joint_ohm;
}

/// Writes the winding's nodal equations, and gives the core's coefficient in its own.
#[inline(always)]
fn fill_rows(ladder: &Ladder, unit: &PerUnit, branches: &[Branch], rows: &mut [Row]) -> Complexes {
    rows.fill(Row::default());
    let turns = 1.0 / ladder.sections.len() as f64;
    let mut core = core_admittance(&ladder.core, unit);
    let mut previous = Complexes::default();
    for (k, (section, branch)) in ladder.sections.iter().zip(branches).enumerate() {
        let mut across = branch.own + unit.capacitor * section.series_farad;
        if let Some(short) = ladder.short.filter(|short| short.section == k) {
            across += (unit.inductor * short.henry + short.ohm).inverse();
        }
        let at_each_end = across + unit.capacitor * (section.ground_farad / 2.0);
        let induced = (previous + branch.own + branch.next) * turns;
        rows[k].own += at_each_end;
        rows[k].next += branch.next - across;
        rows[k].after_next -= branch.next;
        rows[k].core -= induced;
        rows[k + 1].own += at_each_end - branch.next * 2.0;
        rows[k + 1].next += branch.next;
        rows[k + 1].core += induced;
        core += induced * turns;
        previous = branch.next;
    }
    core
}

#[inline(always)]
fn core_admittance(core: &Core, unit: &PerUnit) -> Complexes {
    // √(1 + jf/fe), the usual approximation for a laminated core.
    let eddy = Complexes::new(|i| {
        let ratio = unit.hz[i] / core.eddy_hz;
        let re = (0.5 + 0.5 * (1.0 + ratio * ratio).sqrt()).sqrt();
        (re, ratio / (2.0 * re))
    });
    let lossy = Complexes::constant(1.0, core.loss_tangent);
    let mut admittance = eddy * lossy * (unit.lossless * core.henry).inverse();
    if let Some(FarLimb { share, farad }) = core.far_limb {
        let far = (admittance * (1.0 / share) + unit.capacitor * farad).inverse();
        admittance = (admittance.inverse() * (1.0 - share) + far).inverse();
    }
    if let Some(OtherWinding { leakage_henry, farad, quality }) = core.other_winding {
        let reactance = unit.lossless * leakage_henry + (unit.capacitor * farad).inverse();
        admittance += (reactance + (leakage_henry / farad).sqrt() / quality).inverse();
    }
    if let Some(henry) = core.shorted_winding_henry {
        admittance += (unit.inductor * henry).inverse();
    }
    admittance
}

/// Connects the instrument and eliminates every unknown but the far terminal's voltage.
#[inline(always)]
fn solve(ladder: &Ladder, unit: &PerUnit, rows: &mut [Row], mut core: Complexes) -> Complexes {
    let last = ladder.sections.len();
    let (lead, bushing) =
        (unit.lossless * ladder.lead_henry, unit.capacitor * ladder.bushing_farad);
    let (source, load) = ((lead + ladder.source_ohm).inverse(), (lead + LOAD_OHM).inverse());
    rows[0].own += source + bushing;
    rows[0].source = source;
    rows[last].own += load + bushing;

    let mut core_source = Complexes::default();
    for k in 0..last {
        let row = rows[k];
        let pivot = row.own.inverse();
        let [by_next, by_after, by_core] =
            [row.next * pivot, row.after_next * pivot, row.core * pivot];
        rows[k + 1].own -= by_next * row.next;
        rows[k + 1].next -= by_next * row.after_next;
        rows[k + 1].core -= by_next * row.core;
        rows[k + 1].source -= by_next * row.source;
        rows[k + 2].own -= by_after * row.after_next;
        rows[k + 2].core -= by_after * row.core;
        rows[k + 2].source -= by_after * row.source;
        core -= by_core * row.core;
        core_source -= by_core * row.source;
    }
    let end = rows[last];
    let determinant = end.own * core - end.core * end.core;
    let volts = (end.source * core - end.core * core_source) * determinant.inverse();
    volts * load * (LOAD_OHM + ladder.source_ohm)
}

#[cfg(test)]
mod tests;
