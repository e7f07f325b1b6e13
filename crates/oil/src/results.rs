//! A sample's results, packed so that a million samples fit in memory.

use crate::reading::Reading;
use crate::test::Test;

const _: () = assert!(Test::COUNT <= u32::BITS as usize);

/// At most one result of each test. The masks have a bit for each of [`Test::ALL`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Results {
    done: u32,
    below: u32,
    above: u32,
    values: Box<[f64]>,
}

impl Results {
    pub fn get(&self, test: Test) -> Option<Reading> {
        let bit = 1 << test as u32;
        let value = || self.values[(self.done & (bit - 1)).count_ones() as usize];
        (self.done & bit != 0).then(|| self.reading(bit, value()))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Test, Reading)> + Clone {
        let mut left = self.done;
        self.values.iter().map(move |&value| {
            let index = left.trailing_zeros();
            left &= left - 1;
            (Test::ALL[index as usize], self.reading(1 << index, value))
        })
    }

    fn reading(&self, bit: u32, value: f64) -> Reading {
        match (self.below & bit, self.above & bit) {
            (0, 0) => Reading::Exactly(value),
            (_, 0) => Reading::Below(value),
            _ => Reading::Above(value),
        }
    }
}

/// Of two results of one test, the worse is kept, and a possible one before an impossible one.
impl FromIterator<(Test, Reading)> for Results {
    fn from_iter<I: IntoIterator<Item = (Test, Reading)>>(readings: I) -> Self {
        let (mut results, mut values) = (Self::default(), [0.0; Test::COUNT]);
        for (test, reading) in readings {
            let (bit, kept) = (1 << test as u32, &mut values[test as usize]);
            let weight = |value: f64| (test.possible().contains(&value), test.badness(value));
            if results.done & bit == 0 || weight(reading.value()) > weight(*kept) {
                *kept = reading.value();
                let mark = |mask: u32, is: bool| if is { mask | bit } else { mask & !bit };
                results.done |= bit;
                results.below = mark(results.below, matches!(reading, Reading::Below(_)));
                results.above = mark(results.above, matches!(reading, Reading::Above(_)));
            }
        }
        let mut count = 0;
        for index in (0..Test::COUNT).filter(|index| results.done >> index & 1 == 1) {
            values[count] = values[index];
            count += 1;
        }
        Self { values: values[..count].into(), ..results }
    }
}
