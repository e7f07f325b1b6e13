//! Reports from long work, and the way to stop it.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use crate::error::{Error, ErrorKind, Result};

type Callback = dyn Fn(&str, usize, usize) -> ControlFlow<()> + Send + Sync;

/// Where long work says how far it is. The default says nothing.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Callback>>);

impl Progress {
    /// Calls `callback(task, done, total)`, from any thread.
    pub fn new(callback: impl Fn(&str, usize, usize) + Send + Sync + 'static) -> Self {
        Self::cancellable(move |task, done, total| {
            callback(task, done, total);
            ControlFlow::Continue(())
        })
    }

    /// The same, and the work ends with [`ErrorKind::Cancelled`] soon after the callback breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use trafodiag_diagnosis::{ErrorKind, Progress};
    ///
    /// let impatient = Progress::cancellable(|_, done, _| match done {
    ///     0..10 => ControlFlow::Continue(()),
    ///     _ => ControlFlow::Break(()),
    /// });
    /// assert_eq!(impatient.map("squaring", 1000, |n| n * n).unwrap_err().kind(), ErrorKind::Cancelled);
    /// ```
    pub fn cancellable(
        callback: impl Fn(&str, usize, usize) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Some(Arc::new(callback)))
    }

    /// Says that `done` of the `total` steps of `task` are done. It fails if the work is to stop.
    pub fn report(&self, task: &str, done: usize, total: usize) -> Result<()> {
        match self.0.as_ref().map(|callback| callback(task, done, total)) {
            Some(ControlFlow::Break(())) => {
                Err(Error::new(ErrorKind::Cancelled, format!("cancelled during: {task}")))
            }
            _ => Ok(()),
        }
    }

    /// Runs `step` for `0..total` on all threads, reporting each, and keeps the order. It fails
    /// only if the work is to stop.
    pub fn map<T: Send>(
        &self,
        task: &str,
        total: usize,
        step: impl Fn(usize) -> T + Send + Sync,
    ) -> Result<Vec<T>> {
        self.map_nested(task, total, |index, _| step(index))
    }

    /// The same for steps that are long work themselves. Each is given a progress that can be
    /// cancelled like the whole, and that reports only how far the whole is.
    pub fn map_nested<T: Send>(
        &self,
        task: &str,
        total: usize,
        step: impl Fn(usize, &Self) -> T + Send + Sync,
    ) -> Result<Vec<T>> {
        let slots = Slots::new(total);
        self.each(task, total, &|index, inner| slots.fill(index, step(index, inner)))?;
        Ok(slots.into_values())
    }

    fn each(&self, task: &str, total: usize, step: &(dyn Fn(usize, &Self) + Sync)) -> Result<()> {
        let done = Arc::new(AtomicUsize::new(0));
        let inner = self.0.clone().map_or_else(Self::default, |callback| {
            let (task, done) = (task.to_owned(), Arc::clone(&done));
            Self::cancellable(move |_, _, _| callback(&task, done.load(Ordering::Relaxed), total))
        });
        self.report(task, 0, total)?;
        let counted = |index| {
            step(index, &inner);
            self.report(task, done.fetch_add(1, Ordering::Relaxed) + 1, total)
        };
        // Small shares, so that no thread is left alone with a long last one.
        (0..total).into_par_iter().with_max_len(1 + total / 256).try_for_each(counted)
    }
}

/// Runs `step` for `0..total` on all threads, and keeps the order. It is for steps of a microsecond
/// or more, and costs far less to compile than a parallel iterator of its own.
pub fn on_all_threads<T: Send>(total: usize, step: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    let slots = Slots::new(total);
    // Nothing cancels work that reports to nobody.
    drop(Progress::default().each("", total, &|index, _| slots.fill(index, step(index))));
    slots.into_values()
}

/// Results that arrive in any order. With these, rayon's machinery is compiled once, and not again
/// for each type of result.
struct Slots<T>(Vec<Mutex<Option<T>>>);

impl<T> Slots<T> {
    fn new(total: usize) -> Self {
        Self(std::iter::repeat_with(Mutex::default).take(total).collect())
    }

    fn fill(&self, index: usize, value: T) {
        *self.0[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(value);
    }

    fn into_values(self) -> Vec<T> {
        let value =
            |slot: Mutex<Option<T>>| slot.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.0.into_iter().filter_map(value).collect()
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Progress")
    }
}
