//! A sample's results, packed so that a million samples fit in memory.

use crate::reading::Reading;
use crate::test::Test;
use crate::test_set::TestSet;

/// How many results are held without an allocation: all the gases, or the usual tests of the oil.
const FEW: usize = 9;

/// A reading whose number is a short decimal, as typed results are. From the highest bit down it
/// holds the digits, the place of their divisor in [`Packed::SCALES`], and the kind of reading.
#[derive(Clone, Copy, Debug, Default)]
struct Packed(u32);

impl Packed {
    const SCALES: [f64; 4] = [1e8, 1e6, 1e4, 1e2];

    /// `None` unless it gives back exactly `reading`.
    #[inline]
    fn new(reading: Reading) -> Option<Self> {
        let value = reading.value();
        let scale = [2.0, 200.0, 20_000.0].iter().filter(|&&from| value >= from).count();
        let digits = (value * Self::SCALES[scale] + 0.5) as u32;
        let kind = match reading {
            Reading::Exactly(_) => 0,
            Reading::Below(_) => 1,
            Reading::Above(_) => 2,
        };
        Some(Self(digits << 4 | (scale as u32) << 2 | kind)).filter(|word| word.value() == value)
    }

    #[inline]
    fn value(self) -> f64 {
        f64::from(self.0 >> 4) / Self::SCALES[self.0 as usize >> 2 & 3]
    }

    #[inline]
    fn reading(self) -> Reading {
        match self.0 & 3 {
            0 => Reading::Exactly(self.value()),
            1 => Reading::Below(self.value()),
            _ => Reading::Above(self.value()),
        }
    }
}

/// The readings, in the order of their tests.
#[derive(Clone, Debug)]
enum Readings {
    Few([Packed; FEW]),
    Many(Box<[Packed]>),
    Unpacked(Box<[Reading]>),
}

impl Default for Readings {
    fn default() -> Self {
        Self::Few(Default::default())
    }
}

/// At most one result of each test.
#[derive(Clone, Debug, Default)]
pub(crate) struct Results {
    done: TestSet,
    possible: TestSet,
    readings: Readings,
}

impl Results {
    /// The tests whose result a real sample can give.
    pub fn possible(&self) -> TestSet {
        self.possible
    }

    /// Whether all are possible values, and none is a bound.
    pub fn are_plain(&self) -> bool {
        let are_values =
            |packed: &[Packed]| packed.iter().fold(0, |all, word| all | word.0) & 3 == 0;
        self.done == self.possible
            && match &self.readings {
                Readings::Few(packed) => are_values(packed),
                Readings::Many(packed) => are_values(packed),
                Readings::Unpacked(all) => all.iter().all(|one| matches!(one, Reading::Exactly(_))),
            }
    }

    /// The results of those of `tests` that were done.
    #[inline]
    pub fn of(&self, tests: TestSet) -> impl Iterator<Item = (Test, Reading)> + Clone {
        (self.done & tests).map(move |test| (test, self.reading(test)))
    }

    /// The result of a test that was done.
    #[inline]
    pub fn reading(&self, test: Test) -> Reading {
        let at = self.done.count_before(test);
        match &self.readings {
            Readings::Few(packed) => packed[at].reading(),
            Readings::Many(packed) => packed[at].reading(),
            Readings::Unpacked(readings) => readings[at],
        }
    }
}

/// Results as they come in. Of two of one test, the worse is kept, and a possible one before an
/// impossible one.
pub(crate) struct Gathering {
    done: TestSet,
    possible: TestSet,
    readings: [Reading; Test::COUNT],
}

impl Gathering {
    #[inline]
    pub fn new(earlier: impl Iterator<Item = (Test, Reading)>) -> Self {
        let (done, possible) = Default::default();
        let mut all = Self { done, possible, readings: [Reading::Exactly(0.0); Test::COUNT] };
        earlier.for_each(|(test, reading)| all.add(test, reading));
        all
    }

    #[inline]
    pub fn add(&mut self, test: Test, reading: Reading) {
        let is_possible = test.possible().contains(&reading.value());
        let kept = &mut self.readings[test as usize];
        let is_worse = || {
            let earlier = (self.possible.has(test), test.badness(kept.value()));
            (is_possible, test.badness(reading.value())) > earlier
        };
        if !self.done.has(test) || is_worse() {
            *kept = reading;
            self.done = self.done.with(test);
            self.possible = if is_possible { self.possible.with(test) } else { self.possible };
        }
    }

    pub fn finish(&self) -> Results {
        let Self { done, possible, .. } = *self;
        let all = done.map(|test| self.readings[test as usize]);
        let (mut packed, mut count, mut is_short) = ([Packed::default(); Test::COUNT], 0, true);
        for word in all.clone().map(Packed::new) {
            is_short &= word.is_some();
            packed[count] = word.unwrap_or_default();
            count += 1;
        }
        let readings = match count {
            _ if !is_short => Readings::Unpacked(all.collect()),
            ..=FEW => Readings::Few(std::array::from_fn(|at| packed[at])),
            _ => Readings::Many(packed[..count].into()),
        };
        Results { done, possible, readings }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_comes_back_as_it_was_among_any_number_of_others() {
        let short = [0.0, 0.012, 1.999_999_99, 199.999_999, 2000.5, 856_148.0];
        let long = [0.1 + 0.2, 1_999.999_999, 3e6, 3e8, 1e300, -2.0, 1e-9];
        let kinds = [Reading::Exactly, Reading::Below, Reading::Above];
        let lasts = short.into_iter().chain(long);
        for (last, count) in lasts.flat_map(|last| (1..Test::COUNT).map(move |n| (last, n))) {
            let values = short.into_iter().cycle().take(count - 1).chain([last]);
            let readings = values.zip(kinds.iter().cycle()).map(|(value, kind)| kind(value));
            let given: Vec<_> = Test::ALL[1..].iter().copied().zip(readings).collect();
            let results = Gathering::new(given.iter().copied().rev()).finish();
            assert_eq!(results.of(TestSet::ALL).collect::<Vec<_>>(), given);
            assert_eq!(matches!(results.readings, Readings::Unpacked(_)), long.contains(&last));
        }
    }
}
