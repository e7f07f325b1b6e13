use std::collections::{BTreeSet, HashMap};

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::error::{Error, within};
use crate::search::best_of;

/// Ant colony search for the subset of a given size with the highest fitness (the ant-cycle form
/// of Dorigo's ant system).
///
/// Each item carries pheromone τ. On each tour every ant draws distinct items with probability
/// proportional to τ^α·η^β, where η is the item's optional desirability. Then τ ← ρ·τ + Σ Q / L over
/// the ants that took the item, with L = 1 − fitness. Pheromone lies on items and not on the edges
/// between them, because a subset has no order.
///
/// ```
/// use trafodiag_optim::{AntColony, Error};
///
/// let useful = [3, 41, 77];
/// let found = AntColony::default().select(100, 3, 1, |subset| {
///     let hits = subset.iter().filter(|item| useful.contains(item)).count();
///     Ok::<_, Error>(hits as f64 / 3.0)
/// })?;
/// assert_eq!(found.subset, useful);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AntColony {
    /// Ants per tour; 30 by default.
    pub ants: usize,
    /// Tours; 100 by default.
    pub tours: usize,
    /// α, the weight of pheromone, 0 to 10; 1 by default.
    pub alpha: f64,
    /// β, the weight of desirability, 0 to 10; 1 by default.
    pub beta: f64,
    /// ρ, the share of pheromone that outlasts a tour, 0 to 1; 0.8 by default.
    pub retention: f64,
    /// Q, the deposit, against a starting pheromone of 1 on every item; 0.1 by default.
    pub deposit: f64,
    /// The least L, which keeps the deposit finite at fitness 1; 0.01 by default.
    pub least_error: f64,
    /// The share of draws that ignore pheromone, so that the colony never stops trying new items;
    /// above 0 and at most 1, 0.2 by default.
    pub exploration: f64,
    /// How many extra ants lay pheromone on the best subset so far (Dorigo's elitist strategy),
    /// without which chance drift outweighs small differences in fitness; 30 by default.
    pub elite: usize,
    /// η, a positive number per item that says how promising it is alone; none by default.
    pub desirability: Option<Vec<f64>>,
}

impl Default for AntColony {
    fn default() -> Self {
        Self {
            ants: 30,
            tours: 100,
            alpha: 1.0,
            beta: 1.0,
            retention: 0.8,
            deposit: 0.1,
            least_error: 0.01,
            exploration: 0.2,
            elite: 30,
            desirability: None,
        }
    }
}

/// What an [`AntColony`] found.
#[derive(Debug, Clone, PartialEq)]
pub struct ColonyChoice {
    /// The fittest subset, in rising order; the earliest of ties.
    pub subset: Vec<usize>,
    /// Its fitness. It is the best of many tries, so it overstates what new data will give.
    pub fitness: f64,
    /// How the search converged: an entry per tour.
    pub history: Vec<Tour>,
    /// How many distinct subsets were scored; none is scored twice.
    pub evaluations: usize,
}

/// The state of a colony after one tour.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tour {
    /// The highest fitness so far.
    pub best: f64,
    /// The mean fitness of this tour's ants.
    pub mean: f64,
}

impl AntColony {
    /// Searches for `size` of the items `0..items`. `fitness` gets a subset in rising order and
    /// gives a number from 0 to 1, such as an accuracy; a tour's subsets are scored in parallel.
    ///
    /// # Errors
    /// When a setting or a fitness is out of range, or `fitness` fails.
    pub fn select<E: From<Error> + Send>(
        &self,
        items: usize,
        size: usize,
        seed: u64,
        fitness: impl Fn(&[usize]) -> Result<f64, E> + Sync,
    ) -> Result<ColonyChoice, E> {
        self.check(items, size)?;
        // Led from inside the thread pool, so that no tour waits for a thread to wake.
        rayon::scope(|_| self.run(items, size, seed, &fitness))
    }

    fn run<E: From<Error> + Send>(
        &self,
        items: usize,
        size: usize,
        seed: u64,
        fitness: impl Fn(&[usize]) -> Result<f64, E> + Sync,
    ) -> Result<ColonyChoice, E> {
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut ants: Vec<_> =
            (0..self.ants).map(|_| Xoshiro256PlusPlus::seed_from_u64(seeds.r#gen())).collect();
        let mut pheromone = vec![1.0; items];
        let mut scored = HashMap::<Vec<usize>, f64>::new();
        let (mut best, mut best_fitness) = (Vec::new(), f64::NEG_INFINITY);
        let mut history = Vec::new();

        for _ in 0..self.tours {
            let wheel = self.wheel(&pheromone);
            let subsets: Vec<_> = ants.iter_mut().map(|ant| draw(&wheel, size, ant)).collect();
            let new: BTreeSet<_> = subsets.iter().filter(|&s| !scored.contains_key(s)).collect();
            if !new.is_empty() {
                for trial in best_of(new, |subset| fitness(subset))?.trials() {
                    within("fitness", trial.score, 0.0, 1.0)?;
                    scored.insert(trial.candidate.clone(), trial.score);
                }
            }

            pheromone.iter_mut().for_each(|trail| *trail *= self.retention);
            let mut total = 0.0;
            for subset in subsets {
                let score = scored[&subset];
                total += score;
                self.lay(&mut pheromone, &subset, score, 1);
                if score > best_fitness {
                    (best, best_fitness) = (subset, score);
                }
            }
            self.lay(&mut pheromone, &best, best_fitness, self.elite);
            history.push(Tour { best: best_fitness, mean: total / self.ants as f64 });
        }
        Ok(ColonyChoice { subset: best, fitness: best_fitness, history, evaluations: scored.len() })
    }

    fn lay(&self, pheromone: &mut [f64], subset: &[usize], fitness: f64, ants: usize) {
        let amount = ants as f64 * self.deposit / (1.0 - fitness).max(self.least_error);
        subset.iter().for_each(|&item| pheromone[item] += amount);
    }

    /// The roulette wheel: item `i` owns the stretch from entry `i` to entry `i + 1`.
    fn wheel(&self, pheromone: &[f64]) -> Vec<f64> {
        let power =
            |base: f64, exponent: f64| if exponent == 1.0 { base } else { base.powf(exponent) };
        let mut wheel = Vec::with_capacity(pheromone.len() + 1);
        wheel.push(0.0);
        wheel.extend(pheromone.iter().map(|&trail| power(trail, self.alpha)));
        let weights = &mut wheel[1..];
        for (weight, &desirability) in weights.iter_mut().zip(self.desirability.iter().flatten()) {
            *weight *= power(desirability, self.beta);
        }
        let guided = (1.0 - self.exploration) / weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let (blind, mut edge) = (self.exploration / weights.len() as f64, 0.0);
        for weight in weights {
            edge += *weight * guided + blind;
            *weight = edge;
        }
        wheel
    }

    fn check(&self, items: usize, size: usize) -> crate::error::Result<()> {
        within("number of items", items as f64, 1.0, 1e8)?;
        within("subset size", size as f64, 1.0, items as f64)?;
        within("ants", self.ants as f64, 1.0, 1e6)?;
        within("elite", self.elite as f64, 0.0, 1e6)?;
        within("tours", self.tours as f64, 1.0, 1e6)?;
        within("alpha", self.alpha, 0.0, 10.0)?;
        within("beta", self.beta, 0.0, 10.0)?;
        within("retention", self.retention, 0.0, 1.0)?;
        within("deposit", self.deposit, 1e-6, 1e3)?;
        within("least error", self.least_error, 1e-6, 1.0)?;
        within("exploration", self.exploration, 1e-6, 1.0)?;
        let Some(desirability) = &self.desirability else { return Ok(()) };
        if desirability.len() != items {
            return Err(Error::invalid("number of desirabilities", desirability.len(), items));
        }
        desirability.iter().try_for_each(|&value| within("desirability", value, 1e-9, 1e9))
    }
}

/// Draws `size` distinct items, each from the wheel with the stretches already taken cut out.
fn draw(wheel: &[f64], size: usize, rng: &mut impl Rng) -> Vec<usize> {
    let items = wheel.len() - 1;
    let width = |item: usize| wheel[item + 1] - wheel[item];
    let mut taken: Vec<usize> = Vec::with_capacity(size);
    let mut remaining = wheel[items];
    while taken.len() < size {
        let mut spot = rng.r#gen::<f64>() * remaining;
        for &item in &taken {
            if spot >= wheel[item] {
                spot += width(item);
            }
        }
        let mut item = wheel[1..items].partition_point(|&edge| edge <= spot);
        // Rounding can land on the edge of a taken stretch.
        while taken.binary_search(&item).is_ok() {
            item = (item + 1) % items;
        }
        taken.insert(taken.partition_point(|&earlier| earlier < item), item);
        remaining -= width(item);
    }
    taken
}
