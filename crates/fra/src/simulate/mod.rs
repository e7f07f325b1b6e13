//! Pairs of sweeps from a ladder network, in each of the six classes.

mod design;
mod draw;
mod fault;
mod instrument;
mod ladder;
mod response;

use std::path::Path;

use trafodiag_diagnosis::Result;
use trafodiag_features::fra::{Band, Extremum, resonances};
use trafodiag_learning::{Simulator, Written};
use trafodiag_models::{derive_seed, quantile};

use crate::comparison::Comparison;
use crate::condition::Condition;
use crate::pair::SweepPair;
use crate::screening::Flaw;
use crate::settings::Fra;
use crate::statistics::{difference, rms};
use crate::sweep::decibels;
use draw::Draw;
use instrument::Instrument;
use ladder::Ladder;

/// A fault must change some fifth of the trace below 1 MHz by this much, in dB rms. A smaller one
/// is lost in what repeating a test gives, and calling it a fault would only teach noise.
const VISIBLE_DB: f64 = 0.5;
/// A winding that passes less than this over half its range could not be measured.
const MEASURABLE_DB: f64 = -90.0;
/// How many faults are tried on a winding before it is given up as one that hides this class.
const ATTEMPTS: usize = 8;
const PROBE_POINTS: usize = 120;

impl SweepPair {
    /// A healthy winding's sweep, and a later one in this condition, each with an instrument's
    /// noise. `design_seed` draws the winding, and `seed` the fault, the grids and the noise.
    ///
    /// Only faults that change the sweep by at least 0.5 dB rms over a fifth of its range are drawn.
    /// A winding that shows none of this class, as a shorted one shows no remanence, is replaced.
    pub fn simulate(condition: Condition, design_seed: u64, seed: u64) -> Result<Self> {
        let mut draw = Draw::new(seed);
        let first_grid = instrument::grid(&mut draw);
        let second_grid =
            if draw.chance(0.7) { first_grid.clone() } else { instrument::grid(&mut draw) };
        let top_hz = first_grid[first_grid.len() - 1].min(second_grid[second_grid.len() - 1]);
        let probe_hz = trafodiag_features::logarithmic_edges(
            first_grid[0].max(second_grid[0]),
            top_hz.min(1e6),
            PROBE_POINTS - 1,
        );

        let mut design = 0;
        let (healthy, mut changed, weak_db) = loop {
            let healthy = design::winding(&mut Draw::new(derive_seed(design_seed, design)));
            let db = magnitudes_db(&healthy, &probe_hz);
            if quantile(&mut db.clone(), 0.5) > MEASURABLE_DB
                && let Some(changed) =
                    visibly_changed(condition, &healthy, &probe_hz, &db, &mut draw)
            {
                break (healthy, changed, quantile(&mut db.clone(), 0.1));
            }
            design += 1;
        };
        fault::repeat(condition, &mut changed, &mut draw);
        let instrument = Instrument::draw(&mut draw, weak_db);
        let reference = instrument.measure(&healthy, first_grid, &mut draw)?;
        Self::new(reference, instrument.measure(&changed, second_grid, &mut draw)?)
    }
}

fn magnitudes_db(ladder: &Ladder, hz: &[f64]) -> Vec<f64> {
    ladder.response(hz).into_iter().map(|ratio| decibels(ratio.norm_sqr().sqrt())).collect()
}

fn visibly_changed(
    condition: Condition,
    healthy: &Ladder,
    hz: &[f64],
    healthy_db: &[f64],
    draw: &mut Draw,
) -> Option<Ladder> {
    if condition == Condition::Healthy {
        return Some(healthy.clone());
    }
    let dip = resonances(healthy_db, 2.0).find(|turn| turn.kind == Extremum::Dip);
    let dip = dip.map_or(hz.len() - 1, |turn| turn.point);
    // The depth of a dip overstates the impedance where two paths cancel.
    let reactance_ohm = std::f64::consts::TAU * hz[dip] * healthy.core.henry;
    let dip_ohm = (100.0 * 10_f64.powf(-healthy_db[dip] / 20.0)).min(3.0 * reactance_ohm);
    (0..ATTEMPTS).find_map(|_| {
        let mut changed = healthy.clone();
        fault::apply(condition, &mut changed, dip_ohm, draw);
        let change = difference(&magnitudes_db(&changed, hz), healthy_db);
        change.windows(PROBE_POINTS / 5).any(|fifth| rms(fifth) > VISIBLE_DB).then_some(changed)
    })
}

impl Simulator for Fra {
    const CLASSES: &'static [&'static str] = &Condition::LABELS;
    const PRACTICE_COUNT: usize = 600;

    fn simulate(&self, label: &str, unit_seed: u64, seed: u64) -> Result<SweepPair> {
        let condition = Condition::from_label(label).ok_or_else(|| Self::unknown_class(label))?;
        SweepPair::simulate(condition, unit_seed, seed)
    }

    /// Some simulated sweeps are short or noisy, as real ones are. A unit that is to show its state
    /// gets one that starts at the core's frequencies and can be judged in every band.
    fn write_unit(&self, folder: &Path, label: &str, seed: u64) -> Result<()> {
        let (mut design_seed, mut attempt) = (seed, 0);
        loop {
            let pair = self.simulate(label, design_seed, derive_seed(seed, attempt))?;
            let comparison = Comparison::of(&pair)?;
            let is_whole = Band::ALL.iter().all(|&band| comparison.shortfall(band).is_none());
            if is_whole
                && comparison.range_hz().0 < 100.0
                && Flaw::in_measuring(&pair.overlap).is_none()
            {
                return self.write(&pair, &folder.join("today")).map(drop);
            }
            attempt += 1;
            design_seed = derive_seed(design_seed, attempt);
        }
    }

    fn write(&self, pair: &SweepPair, stem: &Path) -> Result<Written> {
        let [file, reference] = [".csv", "-reference.csv"].map(|ending| {
            let mut path = stem.to_owned();
            path.as_mut_os_string().push(ending);
            path
        });
        pair.trace().write_csv(&file)?;
        pair.reference().write_csv(&reference)?;
        Ok(Written { file, reference: Some(reference) })
    }
}
