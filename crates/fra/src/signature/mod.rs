//! The default recipe's features: what physics says each class does to a trace.
//!
//! Places are counted from the reference's own first anti-resonance, so that one model serves
//! windings of every size.

mod inductive;
mod profile;
mod resonant;

use profile::Emit;
pub(crate) use profile::{Profile, STEPS_PER_DECADE, smooth};

use trafodiag_diagnosis::Result;

use crate::overlap::{Overlap, REPEATABLE_HZ};

pub(crate) fn values(profile: &Profile) -> Result<Vec<f64>> {
    let mut values = Vec::new();
    describe(profile, &mut |_, value| values.push(value))?;
    Ok(values)
}

pub(crate) fn names() -> Vec<String> {
    let flat = Overlap {
        hz: vec![1e3, 1e6],
        reference_db: vec![0.0; 2],
        trace_db: vec![0.0; 2],
        phase_change_deg: None,
    };
    let mut names = Vec::new();
    Profile::of(&flat, REPEATABLE_HZ)
        .and_then(|profile| describe(&profile, &mut |name, _| names.push(name.to_string())))
        .expect("flat traces are valid");
    names
}

fn describe(profile: &Profile, emit: Emit<'_>) -> Result<()> {
    inductive::describe(profile, emit);
    resonant::describe(profile, emit)
}
