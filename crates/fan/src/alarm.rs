//! An alarm that needs several windows to rise or clear.

use std::collections::VecDeque;

use trafodiag_diagnosis::{Error, Result, Severity};

pub(crate) const MOST_WINDOWS: usize = 10_000;
/// A fault comes and goes if it has begun at least so many times of late.
const FEWEST_SPELLS: usize = 4;
/// Each spell that is needed adds so many windows to the time in which they are counted.
const WINDOWS_PER_SPELL: usize = 15;

/// Smooths the severities of successive windows, so that a passing lorry raises nothing and one
/// quiet moment clears nothing. A fault that keeps coming back raises it too.
///
/// ```
/// use trafodiag_diagnosis::Severity::{Act, Good, Unknown};
///
/// let mut alarm = trafodiag_fan::Alarm::new(2, 2)?;
/// let states = [Good, Good, Act, Good, Act, Unknown, Good, Good].map(|window| alarm.update(window));
/// assert_eq!(states, [Unknown, Good, Good, Good, Act, Act, Act, Good]);
/// # Ok::<(), trafodiag_diagnosis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Alarm {
    rise: usize,
    clear: usize,
    /// The newest first.
    recent: VecDeque<Severity>,
    /// The latest spells of faulty windows, the newest first.
    spells: VecDeque<Spell>,
    in_spell: bool,
    state: Severity,
}

/// Faulty windows with no good one between them.
#[derive(Clone, Copy, Debug)]
struct Spell {
    windows_since: usize,
    worst: Severity,
}

impl Default for Alarm {
    fn default() -> Self {
        Self {
            rise: Self::RISE,
            clear: Self::CLEAR,
            recent: VecDeque::new(),
            spells: VecDeque::new(),
            in_spell: false,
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
    ///
    /// It also rises, and does not fall, while a fault comes and goes: while the last 60 windows hold
    /// four separate spells of it. A `rise` above 3 asks for `rise` + 1 spells, in 15 windows for each.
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
        self.state = self.state.max(self.recurring(severity));
        self.state
    }

    /// Takes the next window's severity, and returns the one that enough recent spells reach.
    fn recurring(&mut self, severity: Severity) -> Severity {
        let needed = FEWEST_SPELLS.max(self.rise + 1);
        self.spells.iter_mut().for_each(|spell| spell.windows_since += 1);
        if severity >= Severity::Watch {
            let going_on = self.in_spell.then(|| self.spells.pop_front()).flatten();
            let worst = going_on.map_or(severity, |spell| spell.worst.max(severity));
            self.spells.push_front(Spell { windows_since: 0, worst });
        }
        if severity != Severity::Unknown {
            self.in_spell = severity != Severity::Good;
        }
        self.spells.retain(|spell| spell.windows_since < needed * WINDOWS_PER_SPELL);
        let reached = |level: &Severity| {
            self.spells.iter().filter(|spell| spell.worst >= *level).count() >= needed
        };
        Severity::WORST_FIRST.into_iter().find(reached).unwrap_or(Severity::Good)
    }
}
