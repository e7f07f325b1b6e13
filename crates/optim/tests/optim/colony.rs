use std::sync::atomic::{AtomicUsize, Ordering};

use trafodiag_optim::{AntColony, ColonyChoice, Error};

const USEFUL: [usize; 3] = [17, 40, 95];

fn hits(subset: &[usize]) -> Result<f64, Error> {
    Ok(subset.iter().filter(|item| USEFUL.contains(item)).count() as f64 / 3.0)
}

#[test]
fn pheromone_finds_what_blind_draws_do_not() {
    let successes = |colony: AntColony| {
        (0..20).filter(|&seed| colony.select(100, 3, seed, hits).unwrap().subset == USEFUL).count()
    };
    assert!(successes(AntColony::default()) >= 18);
    assert!(successes(AntColony { alpha: 0.0, ..AntColony::default() }) <= 2);
}

#[test]
fn history_converges_and_no_subset_is_scored_twice() {
    let calls = AtomicUsize::new(0);
    let counted = |subset: &[usize]| {
        calls.fetch_add(1, Ordering::Relaxed);
        hits(subset)
    };
    let ColonyChoice { history, fitness, evaluations, .. } =
        AntColony::default().select(100, 3, 0, counted).unwrap();
    assert_eq!((history.len(), history[99].best), (100, fitness));
    assert!(history.is_sorted_by_key(|tour| tour.best));
    assert!(history[99].mean > history[0].mean + 0.3);
    assert!(evaluations == calls.into_inner() && evaluations < 3000);
}

#[test]
fn subsets_are_distinct_and_sorted_at_every_size() {
    for size in 1..=8 {
        let check = |subset: &[usize]| {
            assert!(
                subset.len() == size && subset.is_sorted_by(|a, b| a < b) && subset[size - 1] < 8
            );
            Ok::<_, Error>(1.0)
        };
        AntColony { exploration: 1e-6, ..AntColony::default() }.select(8, size, 3, check).unwrap();
    }
}

#[test]
fn draws_follow_desirability_without_replacement() {
    // With weights 1, 2, 7, the pair {1, 2} has probability 0.2·7/8 + 0.7·2/3.
    let colony = AntColony {
        ants: 20_000,
        tours: 1,
        exploration: 1e-6,
        desirability: Some(vec![1.0, 2.0, 7.0]),
        ..AntColony::default()
    };
    let found =
        colony.select(3, 2, 0, |subset| Ok::<_, Error>(f64::from(subset == [1, 2]))).unwrap();
    assert!((found.history[0].mean - (0.175 + 1.4 / 3.0)).abs() < 0.01);
}

#[test]
fn one_thread_and_two_agree() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| AntColony::default().select(100, 3, 5, hits).unwrap())
    };
    assert_eq!(on(1), on(2));
}

#[test]
fn bad_settings_are_named() {
    let colony = AntColony::default();
    let message = colony.select(2, 3, 0, hits).unwrap_err().to_string();
    assert_eq!(message, "subset size: found 3, but need 1 to 2");
    let message = colony.select(9, 3, 0, |_| Ok::<_, Error>(97.0)).unwrap_err().to_string();
    assert_eq!(message, "fitness: found 97, but need 0 to 1");
    assert!(AntColony { ants: 0, ..colony }.select(9, 3, 0, hits).is_err());
}
