use rand::{RngCore, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

pub(crate) type Random = Xoshiro256PlusPlus;

/// A seed of its own for the tree, fold or member numbered `index`, so that results do not depend
/// on the order in which threads take up the work.
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    let mix = |value| SplitMix64::seed_from_u64(value).next_u64();
    mix(mix(seed).wrapping_add(index))
}

pub(crate) fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}
