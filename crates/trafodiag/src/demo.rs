//! A simulated fleet with years of history, from training to assessment.

use std::fmt::Write;
use std::path::Path;

use jiff::ToSpan;
use trafodiag_models::derive_seed;

use crate::diagnosis::{
    AssessOptions, Assessment, Date, Error, Model, Progress, Result, Simulator, TrainOptions,
    assess, create_empty_folder, today,
};
use crate::{Discharge, Fan, Fra, Thermal, assessors};

/// How a unit's oil develops.
#[derive(Clone, Copy, PartialEq)]
enum Story {
    Sound,
    /// A hot joint has made more and more ethylene for two years.
    Gassing,
    /// Acetylene appeared after a trip a few days ago.
    Tripped,
    /// The oil has been turning acid for years.
    Ageing,
    /// It has not been sampled for six years.
    Forgotten,
}

/// Each transformer's site, name, voltage in kV, rating in MVA, year, and the story of its oil.
const FLEET: [(&str, &str, u32, u32, u32, Story); 14] = [
    ("Harbour", "T1", 132, 60, 2004, Story::Sound),
    ("Harbour", "T2", 132, 60, 2004, Story::Sound),
    ("Harbour", "T3", 66, 25, 1998, Story::Sound),
    ("Hillside", "T1", 220, 150, 1991, Story::Tripped),
    ("Hillside", "T2", 220, 150, 1993, Story::Sound),
    ("Mill Road", "T1", 66, 20, 1979, Story::Ageing),
    ("Mill Road", "T2", 66, 20, 2011, Story::Sound),
    ("Northgate", "T1", 132, 90, 2008, Story::Gassing),
    ("Northgate", "T2", 132, 90, 2008, Story::Sound),
    ("Quarry", "T1", 33, 10, 1986, Story::Forgotten),
    ("Quarry", "T2", 33, 10, 2015, Story::Sound),
    ("Riverside", "T1", 400, 315, 2012, Story::Sound),
    ("Riverside", "T2", 400, 315, 2012, Story::Sound),
    ("Riverside", "T3", 132, 45, 2001, Story::Sound),
];

/// Visits on site: the unit's place in [`FLEET`], how many days ago, and its state. Harbour T2's fan was repaired.
type Visits = &'static [(usize, i32, &'static str)];
const FANS: Visits = &[
    (0, 40, "normal"),
    (1, 430, "malfunction"),
    (1, 40, "normal"),
    (11, 75, "normal"),
    (13, 12, "malfunction"),
];
const DISCHARGES: Visits = &[(0, 40, "none"), (4, 120, "none"), (12, 75, "none")];
const PICTURES: Visits = &[(0, 40, "healthy"), (3, 2, "short-66"), (8, 90, "healthy")];
const SWEEPS: Visits =
    &[(0, 700, "healthy"), (3, 1100, "healthy"), (3, 1, "short-circuit"), (4, 1100, "healthy")];

/// The demo shows what has changed in so many days.
const SINCE_DAYS: i32 = 365;

fn ago(days: i32) -> Date {
    today().saturating_sub(days.days())
}

/// Writes one kind's measurements, and a model unless one is built in.
fn prepare<S: Simulator>(
    root: &Path,
    visits: Visits,
    seed: u64,
    progress: &Progress,
) -> Result<()> {
    let (simulator, training_seed, fleet_seed) =
        (S::default(), derive_seed(seed, 0), derive_seed(seed, 1));
    for &(unit, days, state) in visits {
        let (site, name, ..) = FLEET[unit];
        let folder = root.join(site).join(name).join(S::KIND).join(ago(days).to_string());
        create_empty_folder(&folder)?;
        simulator.write_unit(&folder, state, derive_seed(fleet_seed, unit as u64))?;
    }
    if S::BUILT_IN.is_some() {
        return Ok(());
    }
    let options =
        TrainOptions { seed, folds: 3, progress: progress.clone(), ..TrainOptions::default() };
    let set = simulator.simulated_set(S::PRACTICE_COUNT, training_seed);
    Model::train(&simulator, &S::Recipe::default(), &set, &options)?
        .save(root.join(format!("{}.model", S::KIND)))
}

/// The true values of the laboratory's tests, in the order of its header, so many days ago.
fn oil(story: Story, days: i32) -> [f64; 11] {
    let years = 10.0 - f64::from(days) / 365.0;
    let sound = [
        12.0,
        4.0 + 0.5 * years,
        3.0 + 0.3 * years,
        2.0 + 0.2 * years,
        0.0,
        180.0 + 12.0 * years,
        1500.0 + 90.0 * years,
        7.0,
        0.02,
        72.0,
        41.0,
    ];
    let change: &[f64] = match story {
        Story::Gassing => {
            &[22.0, 48.0, 14.0, 70.0].map(|ppm| ppm * (years - 8.0).max(0.0).powi(2) / 2.0)
        }
        Story::Tripped if days < 5 => &[140.0, 28.0, 3.0, 36.0, 47.0],
        Story::Ageing => {
            &[0.0, 0.0, 0.0, 0.0, 0.0, 9.0, 110.0, 1.1, 0.021, -1.8, -1.7].map(|step| step * years)
        }
        _ => &[],
    };
    std::array::from_fn(|test| sound[test] + change.get(test).unwrap_or(&0.0))
}

/// Writes the register, and ten years of the laboratory's results with a scatter of 4%.
fn write_tables(root: &Path, seed: u64) -> Result<()> {
    let mut register = "Substation,Transformer,Rated voltage (kV),MVA,Year\n".to_owned();
    let mut results =
        "Substation,Transformer,Date,H2,CH4,C2H6,C2H4,C2H2,CO,CO2,Water,Acidity,BDV,IFT\n"
            .to_owned();
    let mut draws = (0..).map(|draw| derive_seed(seed, draw) as f64 / u64::MAX as f64);
    for (unit, (site, name, kv, mva, year, story)) in (0..).zip(FLEET) {
        // Writing to a string cannot fail.
        writeln!(register, "{site},{name},{kv},{mva},{year}").unwrap_or_default();
        let yearly = (0..10).rev().map(|years| 365 * years + 20 + 9 * unit);
        let sampled = yearly.filter(|&days| story != Story::Forgotten || days > 6 * 365);
        for days in sampled.chain((story == Story::Tripped).then_some(2)) {
            let scattered =
                |true_value: f64| true_value * (0.96 + 0.08 * draws.next().unwrap_or(0.5));
            let values = oil(story, days)
                .map(scattered)
                .map(|value| format!("{value:.*}", if value < 1.0 { 2 } else { 0 }));
            writeln!(results, "{site},{name},{},{}", ago(days), values.join(","))
                .unwrap_or_default();
        }
    }
    let write =
        |name: &str, text: String| std::fs::write(root.join(name), text).map_err(Error::at(root));
    write("register.csv", register).and(write("laboratory.csv", results))
}

/// Simulates fourteen transformers as ordinary files in a temporary folder, trains on other
/// simulated units, and assesses the fourteen as of today. It takes some seconds.
pub fn demo(seed: u64, progress: &Progress) -> Result<Assessment> {
    let folder = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
    let root = folder.path();
    prepare::<Fan>(root, FANS, derive_seed(seed, 0), progress)?;
    prepare::<Discharge>(root, DISCHARGES, derive_seed(seed, 1), progress)?;
    prepare::<Thermal>(root, PICTURES, derive_seed(seed, 2), progress)?;
    prepare::<Fra>(root, SWEEPS, derive_seed(seed, 4), progress)?;
    write_tables(root, derive_seed(seed, 3))?;
    let options = AssessOptions {
        since: Some(ago(SINCE_DAYS)),
        seed,
        progress: progress.clone(),
        ..AssessOptions::default()
    };
    let mut assessment = Assessment { simulated: true, ..assess(root, &assessors(), &options)? };

    // The folder is about to go, and its name differs from run to run.
    let prefix = format!("{}{}", root.display(), std::path::MAIN_SEPARATOR);
    let of_findings =
        assessment.transformers.iter_mut().flat_map(|one| &mut one.findings).flat_map(|finding| {
            let notes = finding.diagnosis.evidence.iter_mut().map(|evidence| &mut evidence.note);
            notes.chain(&mut finding.inputs).chain([&mut finding.input])
        });
    let unused = assessment.unused.iter_mut().map(|one| &mut one.input);
    of_findings
        .chain(unused)
        .chain(&mut assessment.notes)
        .for_each(|text| *text = text.replace(&prefix, ""));
    Ok(assessment)
}
