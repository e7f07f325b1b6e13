//! A set of tests in one word.

use std::ops::{BitAnd, Not};

use crate::test::Test;

const _: () = assert!(Test::COUNT < u32::BITS as usize);

/// Some of the tests. As an iterator it gives them in the order of [`Test::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TestSet(u32);

impl TestSet {
    pub const ALL: Self = Self((1 << Test::COUNT) - 1);
    pub const GASES: Self = Self::span(Test::Hydrogen, Test::Nitrogen);
    /// The tests of the liquid itself: tension, and those from which it is estimated.
    pub const QUALITY: Self = Self::span(Test::Tension, Test::Dissipation100);

    /// The tests from `first` to `last`, with both.
    pub const fn span(first: Test, last: Test) -> Self {
        Self((2 << last as u32) - (1 << first as u32))
    }

    pub const fn with(self, test: Test) -> Self {
        Self(self.0 | 1 << test as u32)
    }

    #[inline]
    pub fn has(self, test: Test) -> bool {
        self.0 >> test as u32 & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many of these tests come before `test`.
    #[inline]
    pub fn count_before(self, test: Test) -> usize {
        (self.0 & ((1 << test as u32) - 1)).count_ones() as usize
    }
}

impl Iterator for TestSet {
    type Item = Test;

    #[inline]
    fn next(&mut self) -> Option<Test> {
        let test = *Test::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(test)
    }
}

impl BitAnd for TestSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for TestSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ Self::ALL.0)
    }
}
