//! Two sweeps on one grid.

use trafodiag_diagnosis::{Error, Result};
use trafodiag_features::fra::interpolate;
use trafodiag_models::quantile;

use crate::sweep::Sweep;
use crate::units::{hertz, hertz_range};

/// Above this the leads shape a trace more than the winding does, so no model looks there.
pub(crate) const REPEATABLE_HZ: f64 = 2e6;
const FEWEST_POINTS: usize = 30;

/// Both traces over the range that both cover, at the points of whichever is coarser there.
///
/// Reading the finer sweep between its points is safe. Reading the coarser one so would cut the
/// tips off its resonances, and look like a change.
#[derive(Clone, Debug)]
pub(crate) struct Overlap {
    pub hz: Vec<f64>,
    pub reference_db: Vec<f64>,
    pub trace_db: Vec<f64>,
    /// The trace's phase less the reference's, within ±180°.
    pub phase_change_deg: Option<Vec<f64>>,
}

impl Overlap {
    pub fn of(reference: &Sweep, trace: &Sweep) -> Result<Self> {
        let is_one_grid = are_equal(reference.frequencies_hz(), trace.frequencies_hz());
        let hz = match is_one_grid {
            true => trace.frequencies_hz().to_vec(),
            false => shared_grid(reference, trace),
        };
        let usable = &hz[..hz.partition_point(|&hz| hz <= REPEATABLE_HZ)];
        if usable.len() < FEWEST_POINTS || usable[usable.len() - 1] < 10.0 * usable[0] {
            return Err(too_little(reference, trace, usable.len()));
        }
        let on_grid = |sweep: &Sweep, values: &[f64]| match is_one_grid {
            true => Ok(values.to_vec()),
            false => interpolate(sweep.frequencies_hz(), values, &hz),
        };
        let reference_db = on_grid(reference, reference.magnitudes_db())?;
        let trace_db = on_grid(trace, trace.magnitudes_db())?;
        let mut phase_change_deg = None;
        if let (Some(before), Some(after)) = (reference.phases_deg(), trace.phases_deg()) {
            let before = on_grid(reference, &unwrapped(before))?;
            let after = on_grid(trace, &unwrapped(after))?;
            let change: Vec<f64> = after.iter().zip(before).map(|(a, b)| wrapped(a - b)).collect();
            phase_change_deg = same_convention(&reference_db, &trace_db, &change).then_some(change);
        }
        Ok(Self { hz, reference_db, trace_db, phase_change_deg })
    }

    pub fn range_hz(&self) -> (f64, f64) {
        (self.hz[0], self.hz[self.hz.len() - 1])
    }
}

/// Counting the differences runs as vector code, which `==` on floats does not.
fn are_equal(first: &[f64], second: &[f64]) -> bool {
    first.len() == second.len() && first.iter().zip(second).filter(|(a, b)| a != b).count() == 0
}

fn shared_grid(reference: &Sweep, trace: &Sweep) -> Vec<f64> {
    let (mut first, mut second) = (reference.frequencies_hz(), trace.frequencies_hz());
    let top = reference.range_hz().1.min(trace.range_hz().1);
    let mut grid = Vec::with_capacity(first.len().min(second.len()));
    // Stepping to the further of the two next points follows the coarser grid.
    while let (Some(a), Some(b)) = (first.first(), second.first()) {
        let hz = a.max(*b);
        if hz > top {
            break;
        }
        grid.push(hz);
        for rest in [&mut first, &mut second] {
            *rest = &rest[rest.iter().take_while(|&&passed| passed <= hz).count()..];
        }
    }
    grid
}

fn too_little(reference: &Sweep, trace: &Sweep, points: usize) -> Error {
    let [before, after] = [reference, trace].map(|sweep| hertz_range(sweep.range_hz()));
    Error::unsuitable(
        format!(
            "too little overlap between the sweep ({after}) and its reference ({before}), with \
             {points} shared points"
        ),
        format!("a decade and {FEWEST_POINTS} points in common below {}", hertz(REPEATABLE_HZ)),
    )
}

fn wrapped(degrees: f64) -> f64 {
    let turns = (degrees / 360.0 + 0.5_f64.copysign(degrees)) as i64;
    degrees - 360.0 * turns as f64
}

fn unwrapped(degrees: &[f64]) -> Vec<f64> {
    let (mut previous, mut total) = (0.0, 0.0);
    let follow = |&phase: &f64| {
        total += wrapped(phase - std::mem::replace(&mut previous, phase));
        total
    };
    degrees.iter().map(follow).collect()
}

/// Where magnitudes agree, so do phases, unless two instruments differ in sign, zero or unit.
fn same_convention(reference_db: &[f64], trace_db: &[f64], phase_change_deg: &[f64]) -> bool {
    let points = reference_db.iter().zip(trace_db).zip(phase_change_deg);
    let mut alike: Vec<f64> = points
        .filter(|((x, y), _)| (*y - *x).abs() < 0.5)
        .map(|(_, change)| change.abs())
        .collect();
    2 * alike.len() < phase_change_deg.len() || quantile(&mut alike, 0.7) < 20.0
}
