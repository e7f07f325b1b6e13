//! The windows in which a long record is searched.

use std::ops::Range;

/// The most samples in a window.
pub(crate) const WINDOW_LIMIT: usize = 1 << 20;

/// Two cycles of 50 Hz mains, so that a window holds every phase at which a source fires, or at low
/// rates enough samples for steady statistics.
pub(crate) fn longest_window(rate_hz: f64) -> usize {
    ((0.04 * rate_hz) as usize).clamp(1 << 15, WINDOW_LIMIT)
}

/// Evenly spaced windows from end to end that overlap by at least half, so that any short burst lies
/// well inside one. A record that is little longer than a window is taken whole.
pub(crate) fn windows(len: usize, window: usize) -> Vec<Range<usize>> {
    let window = if len <= window + window / 4 { len } else { window };
    let (slack, hops) = (len - window, (2 * (len - window)).div_ceil(window));
    let start = |index: usize| (index as u128 * slack as u128 / hops.max(1) as u128) as usize;
    (0..=hops).map(|index| start(index)..start(index) + window).collect()
}
