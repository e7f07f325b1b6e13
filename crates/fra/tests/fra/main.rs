//! The FRA pipeline, from files to diagnoses.

mod built_in;
mod coverage;
mod diagnoses;
mod leakage;
mod names;
mod pairing;
mod real_data;
mod recipes;
mod tables;
mod touchstone;
mod vendors;

use std::sync::LazyLock;

use num_complex::Complex64;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_diagnosis::{Diagnosis, Result, Severity};
use trafodiag_fra::{Fra, Sweep, SweepPair};
use trafodiag_io::ReadOptions;
use trafodiag_learning::Model;

static MODEL: LazyLock<Model<Fra>> = LazyLock::new(|| Model::built_in().unwrap());

fn diagnose(reference: &Sweep, trace: &Sweep) -> Diagnosis {
    MODEL.diagnose(&SweepPair::new(reference.clone(), trace.clone()).unwrap()).unwrap()
}

#[track_caller]
fn assert_is(diagnosis: &Diagnosis, label: &str, severity: Severity) {
    assert!(diagnosis.label == label && diagnosis.severity == severity, "{diagnosis}");
}

#[track_caller]
fn assert_mentions(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "{words:?} is not in: {text}");
}

/// Reads a file of this name and content.
fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Sweep> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    Sweep::read(folder.path().join(name), &ReadOptions::default())
}

/// The sweep at the points that `keep(position, hz)` picks.
fn only(sweep: &Sweep, keep: impl Fn(usize, f64) -> bool) -> Sweep {
    let hz = sweep.frequencies_hz();
    let pick =
        |values: &[f64]| (0..hz.len()).filter(|&i| keep(i, hz[i])).map(|i| values[i]).collect();
    Sweep::new(pick(hz), pick(sweep.magnitudes_db()), sweep.phases_deg().map(pick)).unwrap()
}

/// The sweep with `change(hz, response)` in the place of each complex response.
fn mapped(sweep: &Sweep, mut change: impl FnMut(f64, Complex64) -> Complex64) -> Sweep {
    let (hz, db, degrees) =
        (sweep.frequencies_hz(), sweep.magnitudes_db(), sweep.phases_deg().unwrap());
    let point = |i: usize| {
        let new = change(
            hz[i],
            Complex64::from_polar(10_f64.powf(db[i] / 20.0), degrees[i].to_radians()),
        );
        (20.0 * new.norm().log10(), new.arg().to_degrees())
    };
    let (db, degrees) = (0..hz.len()).map(point).unzip();
    Sweep::new(hz.into(), db, Some(degrees)).unwrap()
}

/// The sweep with normal noise whose standard deviation is `size(hz, |response|)`.
fn noisy(sweep: &Sweep, seed: u64, size: impl Fn(f64, f64) -> f64) -> Sweep {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    mapped(sweep, |hz, h| {
        h + size(hz, h.norm())
            * Complex64::new(rng.sample(StandardNormal), rng.sample(StandardNormal))
    })
}

/// The sweep as a good instrument would measure it again.
fn again(sweep: &Sweep) -> Sweep {
    noisy(sweep, 0, |_, h| 1e-3 * h)
}

fn without_phase(sweep: &Sweep) -> Sweep {
    Sweep::new(sweep.frequencies_hz().into(), sweep.magnitudes_db().into(), None).unwrap()
}

/// A winding as a few lumped elements across 50 Ω, which owes nothing to the crate's simulator.
#[derive(Clone, Copy)]
struct Lumped {
    henry: f64,
    /// Across the whole winding: the core's losses, and a resistive short.
    parallel_ohm: f64,
    series_ohm: f64,
    /// The series resonances.
    resonances_hz: [f64; 4],
}

const WINDING: Lumped = Lumped {
    henry: 20.0,
    parallel_ohm: 500e3,
    series_ohm: 5.0,
    resonances_hz: [12e3, 55e3, 210e3, 750e3],
};

impl Lumped {
    fn sweep(self) -> Sweep {
        let hz: Vec<f64> = (0..=800).map(|i| 20.0 * 10_f64.powf(f64::from(i) / 160.0)).collect();
        let response = hz.iter().map(|&hz| {
            let s = Complex64::new(0.0, std::f64::consts::TAU * hz);
            let mut admittance = 1.0 / (s * self.henry) + 1.0 / self.parallel_ohm + s * 50e-12;
            for (resonance_hz, farad) in
                self.resonances_hz.into_iter().zip([6e-10, 2e-10, 8e-11, 3e-11])
            {
                let ratio = s / (std::f64::consts::TAU * resonance_hz);
                admittance += s * farad / (1.0 + ratio / 8.0 + ratio * ratio);
            }
            50.0 / (50.0 + self.series_ohm + 1.0 / admittance)
        });
        let (db, degrees) =
            response.map(|h| (20.0 * h.norm().log10(), h.arg().to_degrees())).unzip();
        Sweep::new(hz, db, Some(degrees)).unwrap()
    }
}
