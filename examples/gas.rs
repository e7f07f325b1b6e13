//! Follows one transformer's dissolved gases from sample to sample, with no files and no model.
//!
//! `cargo run --example gas --no-default-features --features gas`. The figures are made up.

use trafodiag::gas::paper::Polymerisation;
use trafodiag::gas::{
    Analysis, Equipment, Gases, Liquid, Vessel, date, duval, iec, ieee, judge_alone, judge_history,
    pentagon, water,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Hydrogen, methane, ethane, ethylene and acetylene, in ppm. An arc begins in 2024, and the
    // oil is degassed after a repair.
    let history = [
        (date(2022, 5, 3), [12.0, 6.0, 5.0, 3.0, 0.0]),
        (date(2023, 5, 9), [25.0, 9.0, 4.0, 6.0, 0.4]),
        (date(2024, 5, 6), [14.0, 8.0, 6.0, 4.0, 0.0]),
        (date(2024, 5, 21), [140.0, 38.0, 8.0, 45.0, 52.0]),
        (date(2024, 6, 20), [3.0, 1.0, 1.0, 1.0, 0.0]),
        (date(2024, 11, 4), [9.0, 3.0, 2.0, 3.0, 0.5]),
    ]
    .map(|(day, ppm)| Analysis::new(day, Gases::of(ppm)));

    // The equipment chooses the limits. The default is mineral oil in a main tank.
    let verdicts = judge_history(&Equipment::default().limits(), &history);
    for (day, verdict) in &verdicts {
        let deadline = verdict.within_days.map(|days| format!(" within {days} days"));
        println!("{day}  {:?}{}: {verdict}", verdict.concern, deadline.unwrap_or_default());
    }

    // The fault is named from the rise. Each published method can be asked about that too.
    let fault = verdicts[3].1.sign.and_then(|sign| sign.fault).ok_or("no fault was named")?;
    let answers = [
        ("Duval's triangle", duval::triangle(&fault.gases, Liquid::Mineral)),
        ("Duval's pentagon", pentagon::zone(&fault.gases)),
        ("IEC 60599", iec::zone(&fault.gases)),
    ];
    println!();
    for (method, zone) in answers {
        println!("{method}: {}", zone.map_or("no answer".to_owned(), |zone| zone.to_string()));
    }
    println!("IEEE C57.104: {}", ieee::status(&history[..4], Some(22.0)).ok_or("no gases")?);

    // A diverter switch arcs by design, so the same rules would be wrong for it.
    let diverter = Equipment { vessel: Vessel::TapChanger, ..Equipment::default() };
    let arcs = Gases::of([1400.0, 280.0, 50.0, 420.0, 3300.0]);
    println!("\nA diverter with 3300 ppm of acetylene: {}", judge_alone(&diverter.limits(), &arcs));

    let degree = Polymerisation::from_furfural(1.8).ok_or("no furfural")?;
    println!("1.8 ppm of furfural: a degree of polymerisation of {degree}");
    let percent = water::relative_saturation(Liquid::Mineral, 19.0, 5.0).ok_or("no curve")?;
    println!("19 mg/kg of water at 5 °C: {percent:.0}% of saturation");
    Ok(())
}
