mod process;

use std::f64::consts::{SQRT_2, TAU};

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use self::process::{GaussianProcess, Kernel};
use crate::error::{Error, within};
use crate::search::{Search, Trial};
use crate::space::{Domain, Point, Space};

/// Random positions at which the expected improvement is first looked at.
const SCATTERED: usize = 256;
/// How many of the most promising positions are then refined, and with how many neighbours each.
const LEADERS: usize = 4;
const NEIGHBOURS: usize = 24;
/// The spread of those neighbours in each round of refining, as a share of every range.
const SPREADS: [f64; 6] = [0.2, 0.1, 0.05, 0.02, 0.01, 0.003];

/// Bayesian search: a Gaussian process (Matérn 5/2, a length scale per parameter) learns the
/// scores so far, and the next point is the one with the highest expected improvement.
///
/// It suits closures that cost far more than a millisecond. Its own work per point grows with the
/// cube of the number of points so far. The [crate's page](crate) has an example.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BayesianSearch {
    /// How often the closure is called; fewer times if the space runs out of new points.
    pub evaluations: usize,
    /// How many of those are spread over the space, as a Latin hypercube, before the process leads.
    pub initial: usize,
}

impl Default for BayesianSearch {
    /// Thirty evaluations.
    fn default() -> Self {
        Self::new(30)
    }
}

impl BayesianSearch {
    /// A search of so many evaluations, of which a third, but 2 to 10, are initial.
    pub fn new(evaluations: usize) -> Self {
        Self { evaluations, initial: (evaluations / 3).clamp(2, 10) }
    }

    /// Calls `objective` on one point after another, never twice on the same.
    ///
    /// # Errors
    /// When the space is not valid, `evaluations` is 0 or above a million, or `objective` fails or
    /// is not finite.
    pub fn maximise<E: From<Error>>(
        &self,
        space: &Space,
        seed: u64,
        mut objective: impl FnMut(&Point) -> Result<f64, E>,
    ) -> Result<Search, E> {
        space.check()?;
        within("evaluations", self.evaluations as f64, 0.0, 1e6)?;
        let domains: Vec<&Domain> = space.domains().collect();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut planned =
            latin_hypercube(&domains, self.initial.max(1).min(self.evaluations), &mut rng);
        let mut kernel = Kernel::new(domains.iter().map(|d| matches!(d, Domain::Categorical(_))));
        let (mut visited, mut trials) = (Vec::new(), Vec::<Trial>::new());

        while trials.len() < self.evaluations {
            let position = match planned.pop() {
                Some(position) if visited.contains(&position) => continue,
                Some(position) => position,
                None => {
                    let scores: Vec<f64> = trials.iter().map(|trial| trial.score).collect();
                    let process = GaussianProcess::fit(&mut kernel, &visited, &scores)?;
                    match most_promising(&process, &domains, &visited, &mut rng) {
                        Some(position) => position,
                        None => break,
                    }
                }
            };
            let point = space.point(&position);
            let score = objective(&point)?;
            trials.push(Trial::new(point, score)?);
            visited.push(position);
        }
        Ok(Search::new(trials)?)
    }
}

/// `count` positions that take each of `count` equal slices of every range once.
fn latin_hypercube(
    domains: &[&Domain],
    count: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<Vec<f64>> {
    let mut positions = vec![Vec::new(); count];
    for domain in domains {
        positions.shuffle(rng);
        for (slice, position) in positions.iter_mut().enumerate() {
            position.push(domain.snap((slice as f64 + rng.r#gen::<f64>()) / count as f64));
        }
    }
    positions
}

/// The unvisited position with the highest expected improvement that a shrinking search finds.
fn most_promising(
    process: &GaussianProcess,
    domains: &[&Domain],
    visited: &[Vec<f64>],
    rng: &mut Xoshiro256PlusPlus,
) -> Option<Vec<f64>> {
    let (incumbent, to_beat) = process.best();
    let keep_best = |leaders: &mut Vec<(f64, Vec<f64>)>, mut candidates: Vec<Vec<f64>>| {
        candidates.retain(|candidate| !visited.contains(candidate));
        let gains = process.predict(&candidates).into_iter();
        let gains = gains.map(|(mean, deviation)| expected_improvement(mean - to_beat, deviation));
        leaders.extend(gains.zip(candidates));
        leaders.sort_by(|a, b| b.0.total_cmp(&a.0));
        leaders.dedup_by(|a, b| a.1 == b.1);
        leaders.truncate(LEADERS);
    };
    let mut leaders = Vec::new();
    keep_best(&mut leaders, latin_hypercube(domains, SCATTERED, rng));
    for spread in SPREADS {
        let centres = leaders.iter().map(|(_, position)| position.as_slice()).chain([incumbent]);
        let candidates = centres
            .flat_map(|centre| std::iter::repeat_n(centre, NEIGHBOURS))
            .map(|centre| neighbour(centre, domains, spread, rng))
            .collect();
        keep_best(&mut leaders, candidates);
    }
    leaders.into_iter().next().map(|(_, position)| position)
}

fn neighbour(
    centre: &[f64],
    domains: &[&Domain],
    spread: f64,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<f64> {
    let step = |(&unit, domain): (&f64, &&Domain)| {
        domain.snap(match domain {
            Domain::Categorical(_) if rng.gen_bool(spread) => rng.r#gen(),
            Domain::Categorical(_) => unit,
            _ => unit + spread * rng.sample::<f64, _>(StandardNormal),
        })
    };
    centre.iter().zip(domains).map(step).collect()
}

/// E[max(0, X)] for a normal X with mean `lead`.
fn expected_improvement(lead: f64, deviation: f64) -> f64 {
    let z = lead / deviation;
    lead * 0.5 * libm::erfc(-z / SQRT_2) + deviation * (-0.5 * z * z).exp() / TAU.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expected_improvement_equals_its_integral() {
        for (lead, deviation) in [(0.0, 1.0), (-1.5, 0.7), (2.0, 0.3)] {
            let density = |x: f64| (-0.5 * ((x - lead) / deviation).powi(2)).exp() / deviation;
            let steps = (0..100_000).map(|step| (f64::from(step) + 0.5) * 1e-4);
            let integral = steps.map(|x| x * density(x) * 1e-4).sum::<f64>() / TAU.sqrt();
            assert!((expected_improvement(lead, deviation) - integral).abs() < 1e-7);
        }
    }
}
