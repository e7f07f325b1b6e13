//! Diagnoses oil with the built-in model, from values in memory and from a laboratory's table.
//!
//! `cargo run --release --example oil [TABLE]`; without a table the fleet is simulated.

use trafodiag::diagnosis::{Model, Severity};
use trafodiag::oil::{LabTable, Oil, Sample, Test, simulate_fleet};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The voltage chooses the limits, for samples that do not give their own.
    let settings = Oil { voltage_kv: Some(66.0), ..Oil::default() };
    let model = Model::<Oil>::built_in()?.with_settings(settings);
    println!("{}\n", model.card());

    // Any subset of the tests will do. Interfacial tension was not measured, so it is estimated.
    let aged =
        Sample::new().with(Test::Acidity, 0.08).with(Test::Colour, 2.5).with(Test::Water, 18.0);
    println!("Aged oil\n{}\n", model.diagnose(&aged)?);

    // A measured value beats the estimate.
    let measured = aged.with(Test::Tension, 34.0);
    println!("The same, with its tension measured\n{}\n", model.diagnose(&measured)?);

    // A history says more than its newest sample: the gases are judged by their rise.
    let gases = |day: &str, ppm: [f64; 5]| {
        let results = Test::FAULT_GASES.into_iter().zip(ppm);
        let mut sample = results.fold(Sample::new(), |sample, (gas, ppm)| sample.with(gas, ppm));
        sample.date = day.parse().ok();
        sample
    };
    let history = [
        gases("2025-03-10", [12.0, 6.0, 5.0, 3.0, 0.0]),
        gases("2025-04-02", [60.0, 15.0, 6.0, 16.0, 14.0]),
    ];
    println!("Two samples of one tank\n{}\n", model.settings().diagnose_history(&history));

    // Here each row is judged by itself. `trafodiag::diagnosis::assess` follows every unit of a table.
    let samples: Vec<Sample> = match std::env::args_os().nth(1) {
        None => simulate_fleet(160, 3),
        Some(path) => {
            let table = LabTable::read(path, &Default::default())?;
            table.notes.iter().for_each(|note| println!("note: {note}"));
            for unread in table.rows.iter().filter_map(|row| row.sample.as_ref().err()) {
                println!("not read: {}", unread.error);
            }
            table.samples().cloned().collect()
        }
    };
    let diagnoses = model.diagnose_all(&samples)?.into_iter().collect::<Result<Vec<_>, _>>()?;
    for severity in Severity::WORST_FIRST {
        let count = diagnoses.iter().filter(|diagnosis| diagnosis.severity == severity).count();
        println!("{severity:8}{count:6} samples");
    }
    if let Some((sample, worst)) =
        samples.iter().zip(&diagnoses).max_by_key(|(_, diagnosis)| diagnosis.severity)
    {
        println!(
            "\nOne of the worst, from {}\n{worst}",
            sample.unit.as_deref().unwrap_or("the table")
        );
    }
    Ok(())
}
