//! Notices a sound that changes in a window's last second.
//!
//! The signature is made of medians and means over the window, which so short a stretch hardly moves.
//! A change in the middle has been heard to pass, but one at the end may be the start of a fault.

use ndarray::{ArrayView2, Axis};
use trafodiag_models::{mean, quantile};

use crate::medians::medians;

/// The first third-octave band above about 220 Hz. Gusts move the lower ones.
const FIRST_BAND: usize = 7;
/// The last second of a healthy machine's clip seldom differs by more than this.
const LEAST_DB: f64 = 2.5;
/// In a noisy place the change must also be so many times that of a usual second.
const TIMES_USUAL: f64 = 3.0;

/// By how many dB the last second differs from the sound before it, if that is more than chance.
/// `levels_db` has a row for each frame and a column for each third of an octave.
pub(super) fn change_db(levels_db: ArrayView2<f64>, frames_per_second: usize) -> Option<f64> {
    let earlier = levels_db.nrows().checked_sub(frames_per_second)?;
    if earlier < frames_per_second {
        return None;
    }
    let (before, last) = levels_db.split_at(Axis(0), earlier);
    let usual_db = medians(before);
    let change = |second: ArrayView2<f64>| {
        let rises: Vec<f64> = medians(second).iter().zip(&usual_db).map(|(a, b)| a - b).collect();
        let rms_above = |level: f64| {
            let squares = rises[FIRST_BAND..].iter().map(|rise| (rise - level).powi(2));
            mean(&Vec::from_iter(squares)).sqrt()
        };
        // Wind changes the shape but not these bands' levels, and a change of gain does the opposite.
        rms_above(0.0).min(rms_above(mean(&rises)))
    };
    let found_db = Some(change(last)).filter(|&db| db > LEAST_DB)?;
    let seconds = before.exact_chunks((frames_per_second, before.ncols()));
    let mut others: Vec<f64> = seconds.into_iter().map(change).collect();
    (found_db > TIMES_USUAL * quantile(&mut others, 0.25)).then_some(found_db)
}
