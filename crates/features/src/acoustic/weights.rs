//! Weighted sums of the bins in each band of a spectrum.

use std::array::from_fn;
use std::hint::black_box;
use std::ops::Range;

use multiversion::multiversion;

/// Bins of one band that are weighted at once.
const LANES: usize = 4;
/// Neighbouring bands, which are about equally wide, are summed side by side.
const GROUP: usize = 4;
/// Groups whose sums are finished together.
const RUN: usize = 8;

/// The weights of every band's bins.
#[derive(Debug, Clone)]
pub(super) struct BandWeights {
    groups: Vec<Group>,
    /// The steps of each group in turn.
    steps: Vec<Step>,
    /// The bins that are read, which can be more than a very short spectrum has.
    reach: usize,
}

#[derive(Debug, Clone)]
struct Group {
    first_bins: [usize; GROUP],
    steps: usize,
}

#[derive(Debug, Clone)]
#[repr(align(64))]
struct Step([[f32; LANES]; GROUP]);

impl BandWeights {
    /// `bands` lie within a spectrum of so many `bins`. `weight` takes a band and one of its bins.
    pub(super) fn new(
        bins: usize,
        bands: &[Range<usize>],
        weight: &dyn Fn(usize, usize) -> f32,
    ) -> Self {
        let mut all = Self { groups: Vec::new(), steps: Vec::new(), reach: bins };
        for first in (0..bands.len()).step_by(GROUP) {
            let own: [_; GROUP] = from_fn(|at| bands.get(first + at).cloned().unwrap_or_default());
            let steps = own.iter().map(|band| band.len().div_ceil(LANES)).max().unwrap_or(0);
            // A band at the top of the spectrum starts lower, so that all its lanes have bins.
            let first_bins = from_fn(|at| own[at].start.min(bins.saturating_sub(steps * LANES)));
            let weight = |at: usize, offset: usize| match first_bins[at] + offset {
                bin if own[at].contains(&bin) => weight(first + at, bin),
                _ => 0.0,
            };
            for step in 0..steps {
                all.steps.push(Step(from_fn(|at| from_fn(|lane| weight(at, step * LANES + lane)))));
            }
            all.groups.push(Group { first_bins, steps });
            all.reach = all.reach.max(steps * LANES);
        }
        all
    }

    /// Writes each band's sum.
    pub(super) fn sum(&self, power: &[f32], bands: &mut [f32]) {
        if power.len() >= self.reach {
            return weigh(&self.groups, &self.steps, power, bands);
        }
        weigh(&self.groups, &self.steps, &[power, &[0.0; LANES]].concat(), bands);
    }
}

#[multiversion(targets = "simd")]
fn weigh(groups: &[Group], mut steps: &[Step], power: &[f32], bands: &mut [f32]) {
    let mut lanes = [[[0.0; LANES]; GROUP]; RUN];
    for (groups, bands) in groups.chunks(RUN).zip(bands.chunks_mut(RUN * GROUP)) {
        for (group, lanes) in groups.iter().zip(&mut lanes) {
            let (count, own);
            (count, (own, steps)) = (group.steps, steps.split_at(group.steps));
            let bins = |at: usize| &power[group.first_bins[at]..].as_chunks::<LANES>().0[..count];
            let (bins, mut sums) = ([bins(0), bins(1), bins(2), bins(3)], [[0.0; LANES]; GROUP]);
            for step in 0..count {
                for at in 0..GROUP {
                    for lane in 0..LANES {
                        sums[at][lane] += own[step].0[at][lane] * bins[at][step][lane];
                    }
                }
                // Or the compiler spreads the steps over the lanes, by slow gathers.
                black_box(());
            }
            *lanes = sums;
        }
        for (band, [a, b, c, d]) in bands.iter_mut().zip(black_box(&lanes).as_flattened()) {
            *band = (a + b) + (c + d);
        }
    }
}
