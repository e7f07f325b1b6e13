//! An alarm that needs several windows to rise or clear.

use std::collections::VecDeque;

use trafodiag_diagnosis::Severity;

use crate::{Error, Result};

const MOST_WINDOWS: usize = 10_000;

/// Smooths the severities of successive windows, so that a passing lorry raises nothing and one
/// quiet moment clears nothing.
///
/// ```
/// use trafodiag_diagnosis::Severity::{Act, Good, Unknown};
///
/// let mut alarm = trafodiag_fan::Alarm::new(2, 2)?;
/// let states = [Good, Good, Act, Good, Act, Unknown, Good, Good].map(|window| alarm.update(window));
/// assert_eq!(states, [Unknown, Good, Good, Good, Act, Act, Act, Good]);
/// # Ok::<(), trafodiag_fan::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Alarm {
    rise: usize,
    clear: usize,
    /// The newest first.
    recent: VecDeque<Severity>,
    state: Severity,
}

impl Default for Alarm {
    fn default() -> Self {
        Self {
            rise: Self::RISE,
            clear: Self::CLEAR,
            recent: VecDeque::new(),
            state: Severity::Unknown,
        }
    }
}

impl Alarm {
    /// The default alarm rises on 3 of the last 5 windows.
    pub const RISE: usize = 3;
    /// The default alarm clears on 5 windows in a row.
    pub const CLEAR: usize = 5;

    /// The state starts as `unknown`. It rises to a severity that `rise` of the last 2 × `rise` − 1
    /// windows reach, and falls when the last `clear` windows are all below it. A window that is
    /// `unknown` never helps it fall.
    pub fn new(rise: usize, clear: usize) -> Result<Self> {
        if ![rise, clear].iter().all(|count| (1..=MOST_WINDOWS).contains(count)) {
            let found = format!("an alarm that rises on {rise} windows and clears on {clear}");
            return Err(Error::unsuitable(found, format!("1 to {MOST_WINDOWS} of each")));
        }
        Ok(Self { rise, clear, ..Self::default() })
    }

    /// Takes the next window's severity, and returns the state.
    pub fn update(&mut self, severity: Severity) -> Severity {
        let span = 2 * self.rise - 1;
        self.recent.push_front(severity);
        self.recent.truncate(span.max(self.clear));
        let reached = |level: &Severity| {
            self.recent.iter().take(span).filter(|&window| window >= level).count() >= self.rise
        };
        let last = || self.recent.iter().take(self.clear).copied();
        if let Some(level) =
            Severity::WORST_FIRST.into_iter().find(reached).filter(|&level| level > self.state)
        {
            self.state = level;
        } else if last()
            .filter(|&window| window < self.state && window != Severity::Unknown)
            .count()
            == self.clear
        {
            self.state = last().max().unwrap_or(self.state);
            // What raised the alarm must not raise it again.
            self.recent.truncate(self.clear);
        }
        self.state
    }
}
