//! What engineers already trust, beside the model's class, and the severity that it calls for.

use trafodiag_diagnosis::{Diagnosis, Evidence, Severity};
use trafodiag_features::fra::{Band, Extremum, Index, ResonanceShift};

use crate::overlap::REPEATABLE_HZ;
use crate::screening::Flaw;
use crate::signature::Profile;
use crate::units::{hertz, hertz_range};
use crate::{Baseline, Comparison, Result, SweepPair, advice};

/// The label of a pair that looks like two different tests, and so has no class.
pub const DIFFERENT_SET_UP: &str = "different-set-up";

/// A smooth change beyond this is more than repeating a test gives, whatever the model says.
const REPEATABLE_DB: f64 = 1.0;
/// A resonance counts as moved from here, which is three points of a usual sweep.
const MOVED_PERCENT: f64 = 3.0;
/// So it does with this change of level.
const MOVED_DB: f64 = 3.0;
const RESONANCES_SHOWN: usize = 5;
/// DL/T 911 starts at 1 kHz.
const HIGHEST_START_HZ: f64 = 1.1e3;

pub(crate) fn explain(pair: &SweepPair, usable: bool, diagnosis: &mut Diagnosis) -> Result<()> {
    let profile = Profile::of(&pair.overlap, REPEATABLE_HZ)?;
    if !usable {
        let Some(Flaw::DifferentSetUps(_)) = Flaw::of(&pair.overlap, &profile)? else {
            return Ok(());
        };
        // If the set-ups were the same after all the fault is gross, so this is more than unknown.
        (diagnosis.label, diagnosis.severity) = (DIFFERENT_SET_UP.to_owned(), Severity::Watch);
    }
    let comparison = Comparison::of(pair)?;
    grade(&comparison, diagnosis)?;
    if diagnosis.severity < Severity::Watch {
        unexplained_change(pair, profile, diagnosis)?;
    }
    bands(&comparison, diagnosis);
    diagnosis.evidence.extend(resonances(&comparison.resonance_shifts()?));
    diagnosis.evidence.extend(indices(&comparison));
    if let Some(file) = &pair.reference_file {
        diagnosis.evidence.push(Evidence::stated("reference", file.display().to_string()));
    }
    if pair.baseline() == Baseline::OtherPhase {
        let note = "another phase, not an earlier sweep, so the result is at worst watch";
        diagnosis.evidence.insert(0, Evidence::stated("compared with", note));
        diagnosis.severity = diagnosis.severity.min(Severity::Watch);
        diagnosis.action = advice::between_phases(diagnosis.severity).to_owned();
    }
    Ok(())
}

fn grade(comparison: &Comparison<'_>, diagnosis: &mut Diagnosis) -> Result<()> {
    let factors = comparison.dlt911()?;
    if factors.grade().is_abnormal() {
        diagnosis.raise(Severity::Watch);
    }
    diagnosis.evidence.push(Evidence::stated("DL/T 911 grade", factors.grade().name()));
    for (band, factor, normal) in [
        ("1–100 kHz", factors.low, "normal from 2"),
        ("100–600 kHz", factors.middle, "normal from 1"),
        ("600–1000 kHz", factors.high, "normal from 0.6"),
    ] {
        let name = format!("DL/T 911 R, {band}");
        diagnosis.evidence.push(match factor {
            Some(factor) => Evidence::measured(name, factor, "").noting(normal),
            None => Evidence::stated(name, "not measured"),
        });
    }
    Ok(())
}

/// A net under the classifier, which knows only the faults that it was shown.
fn unexplained_change(pair: &SweepPair, profile: Profile, diagnosis: &mut Diagnosis) -> Result<()> {
    // A winding of few turns has its own resonances above the range that models read.
    let winding_hz = 10.0 * profile.hz(profile.dip);
    let profile =
        if winding_hz > REPEATABLE_HZ { Profile::of(&pair.overlap, winding_hz)? } else { profile };
    let (clear_db, step) = profile.clearest_change()?;
    if clear_db > REPEATABLE_DB {
        let note = format!("near {}, more than repeating a test gives", hertz(profile.hz(step)));
        let change = Evidence::measured("unexplained change", profile.trend[step], "dB");
        diagnosis.evidence.push(change.noting(note));
        diagnosis.raise(Severity::Watch);
    }
    Ok(())
}

fn bands(comparison: &Comparison<'_>, diagnosis: &mut Diagnosis) {
    let bands = comparison.bands();
    let origin = if bands.is_adaptive() {
        "found on the reference"
    } else {
        "fixed, because the reference does not have the shape of an open-circuit sweep"
    };
    diagnosis.evidence.push(Evidence::stated("compared range", hertz_range(comparison.range_hz())));
    diagnosis.evidence.push(Evidence::stated("bands", origin));
    for (band, edge_hz) in Band::ALL.into_iter().zip(bands.edges_hz()) {
        let name = format!("{} ends at", band.name());
        diagnosis.evidence.push(Evidence::measured(name, edge_hz, "Hz"));
    }
    for band in Band::ALL.into_iter().filter(|&band| comparison.indices(band).is_none()) {
        diagnosis.evidence.push(Evidence::stated(band.name(), "not measured"));
    }
    // A fault may show only where nothing was measured.
    let starts_late = comparison.range_hz().0 > HIGHEST_START_HZ;
    if starts_late || comparison.indices(Band::Hfb).is_none() {
        let note = "a good result needs both sweeps to run from 1 kHz or less into HFB";
        diagnosis.evidence.push(Evidence::stated("short range", note));
        diagnosis.raise(Severity::Unknown);
    }
}

/// The lowest resonances that moved, since those are the surest to be matched rightly.
fn resonances(shifts: &[ResonanceShift]) -> Vec<Evidence> {
    let has_moved = |shift: &&ResonanceShift| {
        shift.percent().abs() >= MOVED_PERCENT || shift.change_db.abs() >= MOVED_DB
    };
    let describe = |shift: &ResonanceShift| {
        let kind = if shift.kind == Extremum::Dip { "anti-resonance" } else { "resonance" };
        let name = format!("{kind} at {} moved", hertz(shift.reference_hz));
        let note = format!("to {}, {:+.1} dB", hertz(shift.trace_hz), shift.change_db);
        Evidence::measured(name, shift.percent(), "%").noting(note)
    };
    let moved = shifts.iter().filter(has_moved);
    let count =
        Evidence::measured("resonances that moved", moved.clone().count() as f64, "").noting(
            format!("of {} matched, by {MOVED_PERCENT}% or {MOVED_DB} dB or more", shifts.len()),
        );
    [count].into_iter().chain(moved.take(RESONANCES_SHOWN).map(describe)).collect()
}

/// A line for each band, led by the index that the paper found best.
fn indices<'a>(comparison: &'a Comparison<'_>) -> impl Iterator<Item = Evidence> + 'a {
    Band::ALL.into_iter().filter_map(|band| {
        let indices = comparison.indices(band)?;
        let others = Index::ALL.into_iter().filter(|&index| index != Index::Csd).map(|index| {
            let value = trafodiag_diagnosis::rounded(indices.get(index));
            format!("{} {value} {}", index.name(), index.unit()).trim_end().to_owned()
        });
        let first =
            Evidence::measured(format!("{} CSD", band.name()), indices.get(Index::Csd), "dB");
        Some(first.noting(others.collect::<Vec<_>>().join(", ")))
    })
}
