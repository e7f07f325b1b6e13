//! Loops on all threads.
//!
//! Each use of rayon's iterators compiles its scheduler again. These loops share one copy of it.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// Calls `work` on every item. The items are shared out by halves, so in loops that follow one another
/// the same item mostly goes to the same thread, and finds its data in that core's cache.
pub fn for_each<I: ExactSizeIterator<Item: Send>>(items: I, work: impl Fn(I::Item) + Sync) {
    let mut slots = Vec::with_capacity(items.len());
    for item in items {
        slots.push(Mutex::new(Some(item)));
    }
    by_halves(0..slots.len(), &|index| {
        let item = slots[index].lock().unwrap_or_else(PoisonError::into_inner).take();
        work(item.expect("each index comes once"));
    });
}

/// What `work` gives for each item, in their order.
pub fn map<I: ExactSizeIterator<Item: Send>, T: Send>(
    items: I,
    work: impl Fn(I::Item) -> T + Sync,
) -> Vec<T> {
    let mut results: Vec<Option<T>> = (0..items.len()).map(|_| None).collect();
    for_each(items.zip(&mut results), |(item, result)| *result = Some(work(item)));
    results.into_iter().flatten().collect()
}

/// As [`map`]. The error is that of the first item to have one, whichever thread met it.
pub fn try_map<I: ExactSizeIterator<Item: Send>, T: Send, E: Send>(
    items: I,
    work: impl Fn(I::Item) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    map(items, work).into_iter().collect()
}

fn by_halves(indices: Range<usize>, work: &(dyn Fn(usize) + Sync)) {
    if indices.len() <= 1 || rayon::current_num_threads() == 1 {
        return indices.for_each(work);
    }
    let middle = indices.start.midpoint(indices.end);
    rayon::join(|| by_halves(indices.start..middle, work), || by_halves(middle..indices.end, work));
}
