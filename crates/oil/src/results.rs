//! A sample's results, packed so that a million samples fit in memory.

use crate::reading::Reading;
use crate::test::Test;

const _: () = assert!(Test::COUNT <= u32::BITS as usize);

/// What the digits of a short decimal are divided by. Its lowest bit says which.
const SCALES: [f64; 2] = [1e6, 1e3];

fn from_decimal(word: u32) -> f64 {
    f64::from(word >> 1) / SCALES[word as usize & 1]
}

/// The word that gives back exactly `value`, if there is one.
fn to_decimal(value: f64) -> Option<u32> {
    let is_large = value >= 2000.0;
    let digits = (value * SCALES[usize::from(is_large)] + 0.5) as u32;
    Some(digits << 1 | u32::from(is_large)).filter(|&word| from_decimal(word) == value)
}

/// At most one result of each test. The masks have a bit for each of [`Test::ALL`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Results {
    done: u32,
    below: u32,
    above: u32,
    /// A word for each value if all are short decimals, as typed results are, and otherwise two.
    words: Box<[u32]>,
}

impl Results {
    pub fn get(&self, test: Test) -> Option<Reading> {
        let bit = 1 << test as u32;
        let value = || self.value((self.done & (bit - 1)).count_ones() as usize);
        (self.done & bit != 0).then(|| self.reading(bit, value()))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Test, Reading)> + Clone {
        let mut left = self.done;
        (0..self.done.count_ones() as usize).map(move |at| {
            let index = left.trailing_zeros();
            left &= left - 1;
            (Test::ALL[index as usize], self.reading(1 << index, self.value(at)))
        })
    }

    fn value(&self, at: usize) -> f64 {
        match self.words.len() == self.done.count_ones() as usize {
            true => from_decimal(self.words[at]),
            false => f64::from_bits(
                u64::from(self.words[2 * at]) << 32 | u64::from(self.words[2 * at + 1]),
            ),
        }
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
        let (values, mut short) = (&values[..count], [0; Test::COUNT]);
        let mut fitting = values.iter().zip(&mut short);
        results.words = match fitting
            .all(|(&value, word)| to_decimal(value).map(|found| *word = found).is_some())
        {
            true => short[..count].into(),
            false => values
                .iter()
                .flat_map(|value| [32, 0].map(|shift| (value.to_bits() >> shift) as u32))
                .collect(),
        };
        results
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_comes_back_as_it_was() {
        let values =
            [0.0, 0.012, 0.1 + 0.2, 1999.999999, 2000.5, 856_148.0, 3e6, 1e300, -2.0, 1e-9];
        for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
            let given = [(Test::Water, Reading::Below(a)), (Test::Oxygen, Reading::Exactly(b))];
            let results: Results = given.into_iter().rev().collect();
            assert_eq!(results.iter().collect::<Vec<_>>(), given);
            assert_eq!(
                [Test::Oxygen, Test::Acidity].map(|test| results.get(test)),
                [Some(b.into()), None]
            );
        }
    }
}
