//! Reports from long work.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

type Callback = dyn Fn(&str, usize, usize) + Send + Sync;

/// Where long work says how far it is. The default says nothing.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Callback>>);

impl Progress {
    /// Calls `callback(task, done, total)`, from any thread.
    pub fn new(callback: impl Fn(&str, usize, usize) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(callback)))
    }

    /// Says that `done` of the `total` steps of `task` are done.
    pub fn report(&self, task: &str, done: usize, total: usize) {
        if let Some(callback) = &self.0 {
            callback(task, done, total);
        }
    }

    /// Runs `step` for `0..total` on all threads, reporting each, and keeps the order.
    pub fn map<T: Send>(
        &self,
        task: &str,
        total: usize,
        step: impl Fn(usize) -> T + Send + Sync,
    ) -> Vec<T> {
        let done = AtomicUsize::new(0);
        self.report(task, 0, total);
        let counted = |index| {
            let result = step(index);
            self.report(task, done.fetch_add(1, Ordering::Relaxed) + 1, total);
            result
        };
        // Small shares, so that no thread is left alone with a long last one.
        (0..total).into_par_iter().with_max_len(1 + total / 256).map(counted).collect()
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Progress")
    }
}
