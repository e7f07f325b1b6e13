//! Trains a fan model, with and without examples of faults, and diagnoses clips that it has not heard.
//!
//! `cargo run --release --example fan [SET CLIP...]`; without arguments the fans are simulated.

use std::path::PathBuf;

use trafodiag::diagnosis::{Example, Model, Simulator, TrainOptions};
use trafodiag::dsp::{Waveform, noise};
use trafodiag::fan::{Fan, Recipe};
use trafodiag::io::Recording;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (fan, recipe, options) = (Fan::default(), Recipe::default(), TrainOptions::default());

    // A set is a folder with a subfolder per class. Training also cross-validates it.
    let set = match paths.first() {
        Some(folder) => fan.read_set(folder)?,
        None => fan.simulated_set(Fan::PRACTICE_COUNT, 1),
    };
    let model = Model::train(&fan, &recipe, &set, &options)?;
    println!("{}\n", model.card());

    if let [_, clips @ ..] = paths.as_slice() {
        for path in clips {
            let clip = Recording::read(path, &fan.input)?.waveform;
            println!("{}\n{}\n", path.display(), model.diagnose(&clip)?);
        }
        return Ok(());
    }

    let unit = 7;
    let faulty = fan.simulate("malfunction", unit, 101)?;
    println!("A faulty fan that the model never heard\n{}\n", model.diagnose(&faulty)?);

    // Most owners have only recordings of a healthy fan. Those are enough to notice a change.
    let healthy = (0..20).map(|take| {
        let fan = fan.clone();
        Example::lazy("normal", move || fan.simulate("normal", unit, take))
            .in_group(format!("day {}", take / 4))
    });
    let baseline = Model::train(&fan, &recipe, &healthy.collect(), &options)?;
    println!("The same clip against its own healthy sound\n{}\n", baseline.diagnose(&faulty)?);

    // A sound with no fan in it is never good.
    let hiss = noise::white(80_000, 1).into_iter().map(|sample| 0.01 * sample).collect();
    println!("Hiss alone\n{}", baseline.diagnose(&Waveform::new(hiss, 16_000.0)?)?);
    Ok(())
}
