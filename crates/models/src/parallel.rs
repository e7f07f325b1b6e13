//! Loops on all threads.
//!
//! Each use of rayon's iterators compiles its scheduler again, which would be a tenth of this crate's code.
//! These share one copy. Only boosting, whose many short passes must find their rows in the same
//! core's cache each time, uses the iterators themselves.

use std::sync::{Mutex, PoisonError};

/// Calls `work` on every item. A thread that is free takes the next, so each should be worth a lock.
pub(crate) fn for_each<I: ExactSizeIterator + Send>(items: I, work: impl Fn(I::Item) + Sync) {
    let (threads, items) = (items.len().min(rayon::current_num_threads()), Mutex::new(items));
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    on_threads(threads, &|| std::iter::from_fn(next).for_each(&work));
}

/// What `work` gives for each item, in their order.
pub(crate) fn map<I: ExactSizeIterator + Send, T: Send>(
    items: I,
    work: impl Fn(I::Item) -> T + Sync,
) -> Vec<T> {
    let mut results: Vec<Option<T>> = (0..items.len()).map(|_| None).collect();
    for_each(items.zip(&mut results), |(item, result)| *result = Some(work(item)));
    results.into_iter().flatten().collect()
}

/// As [`map`]. The error is that of the first item to have one, whichever thread met it.
pub(crate) fn try_map<I: ExactSizeIterator + Send, T: Send, E: Send>(
    items: I,
    work: impl Fn(I::Item) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    map(items, work).into_iter().collect()
}

fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    if threads <= 1 {
        return work();
    }
    rayon::join(|| on_threads(threads / 2, work), || on_threads(threads - threads / 2, work));
}
