//! What can be said of a pair without a model: the standards' limits, and what was not measured.

use std::borrow::Cow;

use trafodiag_diagnosis::{Basis, Evidence, Fault, Indication, Result, Severity};
use trafodiag_features::fra::{Band, Dlt911};
use trafodiag_models::argmax;

use crate::comparison::{Comparison, DLT_911_BANDS};
use crate::leakage::LeakageChange;
use crate::overlap::REPEATABLE_HZ;
use crate::pair::SweepPair;
use crate::signature::Profile;
use crate::units::{hertz, hertz_range};
use crate::wording;

/// What every indication of this kind is about.
pub(crate) const WINDING: &str = "winding";
/// A smooth change beyond this is more than repeating a test gives, whatever the model says.
const REPEATABLE_DB: f64 = 1.0;
/// The changes of leakage inductance, in percent, that are to be watched and to be acted on.
const LEAKAGE_PERCENT: (f64, f64) = (2.0, 3.0);

pub(crate) const CHECK_AND_REPEAT: &str = "Check the leads and earthing and repeat. If the change \
    stays, measure the leakage reactance and compare the other phases.";
const SWEEP_AGAIN: &str = "Repeat the sweep from 20 Hz to 2 MHz with at least 100 points a decade, \
    and with a higher voltage or a narrower bandwidth where it is noisy.";

/// The grade of DL/T 911, if it has one, and its factors.
pub(crate) fn dlt911(factors: &Dlt911) -> (Option<Indication>, Vec<Evidence>) {
    let (grade, all) = (factors.grade(), [factors.low, factors.middle, factors.high]);
    let describe = |(factor, (band_hz, least)): (Option<f64>, _)| {
        let name = format!("DL/T 911 factor, {}", hertz_range(band_hz));
        match factor {
            Some(factor) => {
                Evidence::measured(name, factor, "").noting(format!("normal from {least}"))
            }
            None => Evidence::stated(name, "not graded: not measured, or outweighed by noise"),
        }
    };
    let bands = all.into_iter().zip(DLT_911_BANDS);
    let mut facts = vec![Evidence::stated("DL/T 911 grade", grade.name())];
    facts.extend(bands.clone().map(describe));
    let graded = bands.filter_map(|(factor, (band_hz, least))| Some((factor?, band_hz, least)));
    let worst = graded.min_by(|a, b| (a.0 - a.2).total_cmp(&(b.0 - b.2)));
    let indication = worst.map(|(factor, band_hz, least)| {
        let (severity, name) = match grade.is_abnormal() {
            true => (Severity::Watch, grade.name()),
            false => (Severity::Good, "normal"),
        };
        let range = hertz_range(band_hz);
        let summary = format!("{name} by DL/T 911: factor {factor:.2} from {range}, where {least} is the least that is normal");
        // The factor is the negative logarithm of what the traces do not share.
        Indication::new(WINDING, severity, Basis::Limit, summary).exceeding(10_f64.powf(least - factor))
    });
    (indication, facts)
}

/// The grade of a short-circuit test.
pub(crate) fn leakage(change: Option<LeakageChange>) -> Indication {
    let (watch, act) = LEAKAGE_PERCENT;
    let unmeasured = |cause: &str| {
        Indication::doubt(WINDING, format!("the leakage inductance could not be compared: {cause}"))
            .advising(SWEEP_AGAIN)
    };
    let Some(LeakageChange { percent, error_percent, range_hz }) = change else {
        return unmeasured("the sweeps have too few points on its slope");
    };
    let (size, margin) = (percent.abs(), 2.0 * error_percent);
    if margin > watch / 2.0 && size - margin < watch {
        return unmeasured(&format!("noise leaves it uncertain by {margin:.1}%"));
    }
    let said = |severity, meaning: &str, limit: f64| {
        let summary =
            format!("{meaning}leakage inductance {percent:+.1}%, where the limit is {limit}%");
        let note = format!("read from {}, to within {margin:.2}%", hertz_range(range_hz));
        Indication::new(WINDING, severity, Basis::Limit, summary).exceeding(size / limit).shown_by(
            [Evidence::measured("change of leakage inductance", percent, "%").noting(note)],
        )
    };
    if size > act {
        said(Severity::Act, "displaced winding: ", act)
            .of_fault(Fault::DEFORMATION)
            .within_days(0)
            .advising(
                "Do not energise. Check the tap and the shorting links, confirm with a leakage \
             reactance test, and plan an internal inspection.",
            )
    } else if size >= watch {
        said(Severity::Watch, "possibly a displaced winding: ", watch)
            .of_fault(Fault::DEFORMATION)
            .advising(
                "Check the tap and the shorting links and repeat. If the change stays, measure the \
             leakage reactance of each phase.",
            )
    } else {
        said(Severity::Good, "", watch)
    }
}

/// The largest smooth change of a pair.
pub(crate) struct LargestChange {
    db: f64,
    hz: f64,
    /// How far any change stands clear of the roughness around it, in dB.
    clear_db: f64,
}

impl LargestChange {
    pub fn of(pair: &SweepPair) -> Result<Self> {
        let mut profile = match pair.is_wholly_trusted() {
            true => Cow::Borrowed(pair.profile()?),
            false => Cow::Owned(Profile::of(pair.trusted(), REPEATABLE_HZ)?),
        };
        // A winding of few turns has its own resonances above the range that models read.
        let winding_hz = 10.0 * profile.hz(profile.dip);
        if winding_hz > REPEATABLE_HZ && pair.overlap.range_hz().1 > REPEATABLE_HZ {
            profile = Cow::Owned(Profile::of(pair.trusted(), winding_hz)?);
        }
        let (clear_db, clearest) = profile.clearest_change()?;
        // Where nothing stands clear, the clearest point is only the quietest one.
        let largest = || argmax(profile.trend.iter().map(|db| db.abs()));
        let step = if clear_db > REPEATABLE_DB { clearest } else { largest() };
        Ok(Self { db: profile.trend[step], hz: profile.hz(step), clear_db })
    }

    /// Its size over that of the change which repeating a test may give.
    pub fn excess(&self) -> f64 {
        self.clear_db / REPEATABLE_DB
    }

    /// The indication for a change that is too large to be chance. It backs up the classifier, which
    /// knows only the faults that it was trained on.
    pub fn unexplained(&self) -> Option<Indication> {
        (self.excess() > 1.0).then(|| {
            let summary = format!("unexplained change of {self}, more than repeating a test gives");
            let fact = Evidence::measured("unexplained change", self.db, "dB");
            Indication::new(WINDING, Severity::Watch, Basis::Limit, summary)
                .exceeding(self.excess())
                .advising(CHECK_AND_REPEAT)
                .shown_by([fact.noting(format!("near {}", hertz(self.hz)))])
        })
    }
}

impl std::fmt::Display for LargestChange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:+.1} dB near {}", (self.db * 10.0).round() / 10.0 + 0.0, hertz(self.hz))
    }
}

/// The doubt that remains if a fault could hide in a band that was not measured well enough.
pub(crate) fn blind_bands(comparison: &Comparison<'_>) -> Option<Indication> {
    let blind = Band::ALL.map(|band| Some((wording::band(band), comparison.shortfall(band)?)));
    let mut blind = blind.into_iter().flatten();
    let (band, reason) = blind.next()?;
    let others = match blind.count() {
        0 => String::new(),
        1 => ", nor could one other band".to_owned(),
        count => format!(", nor could {count} other bands"),
    };
    let summary = format!("the {band} could not be judged{others}: {reason}");
    Some(Indication::doubt(WINDING, summary).advising(SWEEP_AGAIN))
}

/// The doubt that takes the place of a fault that poorly measured points may have imitated.
pub(crate) fn noise_or_change() -> Indication {
    let summary =
        "the traces differ, but by no more than their noise or their few points may explain";
    Indication::doubt(WINDING, summary).advising(SWEEP_AGAIN)
}
