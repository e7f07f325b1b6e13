//! Simulated oil histories.
//!
//! One hidden quantity, the extent of oxidation, grows with a transformer's age at a rate of its
//! own. It lowers interfacial tension first, and raises acidity, colour and dissipation factor
//! later. Water grows with it and with the season, and lowers the breakdown voltage. Each oil has
//! its own sensitivities and each test its scatter, so the tests agree only roughly.

use std::path::{Path, PathBuf};

use jiff::ToSpan;
use jiff::civil::{Date, date};
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use trafodiag_diagnosis::{Progress, Result, Severity, create_empty_folder};
use trafodiag_io::{CsvWriter, write_atomically};
use trafodiag_learning::{Dataset, Simulator, Written};
use trafodiag_models::derive_seed;

use crate::pipeline::Oil;
use crate::sample::{BAD, GOOD, Sample};
use crate::test::Test;

/// Yearly samples of each transformer.
const YEARS: usize = 8;
const LAST_YEAR_BEGINS: Date = date(2025, 1, 1);
const GASSING_SHARE: f64 = 0.05;

/// Hydrogen, methane, ethane, ethylene and acetylene, ppm: of a sound transformer, and what a hot
/// spot, arcing and partial discharge add in a year.
const BACKGROUND: [f64; 5] = [15.0, 8.0, 6.0, 5.0, 0.05];
const FAULTS: [[f64; 5]; 3] = [
    [60.0, 150.0, 50.0, 260.0, 3.0],
    [250.0, 60.0, 10.0, 90.0, 120.0],
    [700.0, 60.0, 8.0, 0.0, 0.0],
];

fn normal(random: &mut Random, spread: f64) -> f64 {
    spread * random.sample::<f64, _>(StandardNormal)
}

fn factor(random: &mut Random, spread: f64) -> f64 {
    normal(random, spread).exp()
}

/// A transformer and its oil.
struct Design {
    kv: f64,
    new_tension: f64,
    /// How strongly oxidation shows in acidity, colour and dissipation factor.
    sensitivity: [f64; 3],
    /// Water in new oil, mg/kg. Higher classes are kept drier.
    water: f64,
}

impl Design {
    fn draw(random: &mut Random) -> Self {
        let (kv, water) = [(33.0, 10.0), (66.0, 9.0), (132.0, 7.0), (275.0, 5.0)]
            [random.gen_range(0..4_u32) as usize];
        Self {
            kv,
            new_tension: 45.0 + normal(random, 2.5),
            sensitivity: [0.35, 0.25, 0.6].map(|spread| factor(random, spread)),
            water: water * factor(random, 0.3),
        }
    }

    /// The oil's yearly samples, oldest first.
    fn history(&self, random: &mut Random) -> Vec<Sample> {
        let age = random.gen_range(YEARS as f64..45.0);
        let rate = 0.022 * factor(random, 0.55);
        let fault =
            random.gen_bool(GASSING_SHARE).then(|| FAULTS[random.gen_range(0..3_u32) as usize]);
        let (fault_years, gassiness) = (random.gen_range(1.0..4.0), factor(random, 0.5));
        let sample = |years_ago: usize| {
            let day = random.gen_range(0..365_i32);
            let mut sample =
                self.oil(rate * (age - years_ago as f64), f64::from(day) / 365.0, random);
            for (index, gas) in Test::FAULT_GASES.into_iter().enumerate() {
                let added = fault.map_or(0.0, |yearly| {
                    yearly[index] * (fault_years - years_ago as f64).max(0.0)
                });
                sample = sample.with(
                    gas,
                    ((BACKGROUND[index] + added) * gassiness * factor(random, 0.2)).round(),
                );
            }
            sample.date = Some(
                LAST_YEAR_BEGINS
                    .saturating_sub((years_ago as i32).years())
                    .saturating_add(day.days()),
            );
            sample.voltage_kv = Some(self.kv);
            sample
        };
        (0..YEARS).rev().map(sample).collect()
    }

    /// Tension crosses 30 mN/m at an `oxidation` of about 0.8. `season` is the share of the year.
    fn oil(&self, oxidation: f64, season: f64, random: &mut Random) -> Sample {
        let [acid, colour, loss] = self.sensitivity;
        let tension =
            16.0 + (self.new_tension - 16.0) * (-0.9 * oxidation).exp() + normal(random, 1.8);
        let acidity = (0.008 + 0.06 * acid * oxidation.powf(1.5)) * factor(random, 0.2);
        let colour = 0.4 + 1.9 * colour * oxidation + normal(random, 0.25);
        let dissipation = (0.2 + 2.0 * loss * oxidation.powf(1.5)) * factor(random, 0.3);
        let warmth = 1.0 - 0.2 * (std::f64::consts::TAU * season).cos();
        let water = self.water * (1.0 + 0.7 * oxidation) * warmth * factor(random, 0.2);
        let breakdown = 84.0 / (1.0 + (water / 36.0).powi(2)) + normal(random, 5.0);
        let reported = |value: f64, steps: f64| (value * steps).round().max(1.0) / steps;
        Sample::new()
            .with(Test::Tension, reported(tension.max(12.0), 10.0))
            .with(Test::Acidity, reported(acidity, 1000.0))
            .with(Test::Water, reported(water, 1.0))
            .with(Test::Colour, reported(colour.min(8.0), 2.0))
            .with(Test::BreakdownIec, reported(breakdown.max(10.0), 1.0))
            .with(Test::Dissipation90, reported(dissipation, 100.0))
    }
}

/// `count` simulated samples of a fleet: eight yearly ones of each transformer, with oil tests and
/// gases. One transformer in twenty develops a fault.
pub fn simulate_fleet(count: usize, seed: u64) -> Vec<Sample> {
    let unit = |index: usize| {
        let mut random = Random::seed_from_u64(derive_seed(seed, index as u64));
        let name: std::sync::Arc<str> = format!("T{:03}", index + 1).into();
        let mut history = Design::draw(&mut random).history(&mut random);
        history.iter_mut().for_each(|sample| sample.unit = Some(name.clone()));
        history
    };
    (0..count.div_ceil(YEARS)).flat_map(unit).take(count).collect()
}

impl Oil {
    /// A history whose newest sample is bad, or is good in every test.
    fn history_ending(label: &str, unit_seed: u64, seed: u64) -> Result<Vec<Sample>> {
        if !Self::CLASSES.contains(&label) {
            return Err(Self::unknown_class(label));
        }
        let (mut designs, mut random) =
            (Random::seed_from_u64(unit_seed), Random::seed_from_u64(derive_seed(seed, 0)));
        let (standard, mut design) = (Self::default(), Design::draw(&mut designs));
        let fits = |history: &Vec<Sample>| match label {
            GOOD => standard.diagnose_history(history).severity == Severity::Good,
            _ => history[YEARS - 1].measured_bad() == Some(true),
        };
        loop {
            let mut histories = std::iter::repeat_with(|| design.history(&mut random)).take(100);
            if let Some(history) = histories.find(fits) {
                return Ok(history);
            }
            // A design may be too wet ever to be good.
            design = Design::draw(&mut designs);
        }
    }
}

fn write_table(samples: &[Sample], path: PathBuf) -> Result<PathBuf> {
    let tests: Vec<Test> = Test::ALL
        .into_iter()
        .filter(|&test| samples.iter().any(|sample| sample.value(test).is_some()))
        .collect();
    let mut csv = CsvWriter::new(Vec::new());
    let headers = ["unit", "date", "voltage (kV)", "source"].map(str::to_owned);
    headers
        .into_iter()
        .chain(tests.iter().copied().map(Test::with_unit))
        .try_for_each(|header| csv.text(&header))?;
    csv.end_row()?;
    for sample in samples {
        csv.text(sample.unit.as_deref().unwrap_or_default())?;
        csv.text(&sample.date.map(|date| date.to_string()).unwrap_or_default())?;
        csv.number(sample.voltage_kv.unwrap_or(f64::NAN))?;
        csv.text("simulated")?;
        tests.iter().try_for_each(|&test| csv.number(sample.value(test).unwrap_or(f64::NAN)))?;
        csv.end_row()?;
    }
    write_atomically(&path, &csv.finish()?)?;
    Ok(path)
}

impl Simulator for Oil {
    const CLASSES: &'static [&'static str] = &[GOOD, BAD];
    const PRACTICE_COUNT: usize = 800;

    fn simulate(&self, label: &str, unit_seed: u64, seed: u64) -> Result<Sample> {
        Ok(Self::history_ending(label, unit_seed, seed)?.swap_remove(YEARS - 1))
    }

    fn write(&self, sample: &Sample, stem: &Path) -> Result<Written> {
        Ok(Written {
            file: write_table(std::slice::from_ref(sample), stem.with_extension("csv"))?,
            reference: None,
        })
    }

    fn simulated_set(&self, count: usize, seed: u64) -> Dataset<Sample> {
        Dataset {
            simulated: true,
            ..simulate_fleet(count, seed).into_iter().filter_map(Sample::into_example).collect()
        }
    }

    fn write_set(
        &self,
        folder: &Path,
        count: usize,
        seed: u64,
        _progress: &Progress,
    ) -> Result<PathBuf> {
        create_empty_folder(folder)?;
        write_table(&simulate_fleet(count, seed), folder.join("oil.csv"))
    }

    fn write_unit(&self, folder: &Path, label: &str, seed: u64) -> Result<()> {
        write_table(&Self::history_ending(label, seed, seed)?, folder.join("laboratory.csv"))
            .map(drop)
    }
}
