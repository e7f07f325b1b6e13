//! Diagnoses thermal pictures, with a model and without one.
//!
//!     cargo run --release --example thermal                         simulated pictures
//!     cargo run --release --example thermal -- PICTURE [LIKE_PART]  a FLIR JPEG or a CSV matrix

use trafodiag::diagnosis::{Model, Simulator, TrainOptions};
use trafodiag::thermal::{Inspection, Picture, Recipe, Thermal};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let thermal = Thermal::default();

    // Temperatures need no model: the hot spot is graded by its rise over a like part.
    let mut files = std::env::args_os().skip(1).map(|path| Picture::read(path, &thermal.input));
    if let Some(picture) = files.next() {
        let references = files.collect::<Result<_, _>>()?;
        let inspection = Inspection { picture: picture?, references };
        println!("{}", thermal.diagnose_without_model(&inspection)?);
        return Ok(());
    }

    // A model also names the fault. For real pictures, use `thermal.read_set(folder)`.
    let set = thermal.simulated_set(Thermal::PRACTICE_COUNT, 1);
    let model = Model::train(&thermal, &Recipe::default(), &set, &TrainOptions::default())?;
    if let Some(score) = &model.card().score {
        println!("On simulated transformers: {score}\n");
    }

    // A transformer that the model has not seen, with 40% of its turns shorted.
    let (unit, day) = (77, 5);
    let mut inspection = thermal.simulate("short-40", unit, day)?;
    println!("With the model:\n{}\n", model.diagnose(&inspection)?);

    inspection.references.push(thermal.simulate("healthy", unit, day)?.picture);
    println!("Against a healthy twin, without the model:");
    println!("{}", thermal.diagnose_without_model(&inspection)?);
    Ok(())
}
