//! Fits the built-in model, and writes it to this crate's `oil.model`.
//!
//! ```text
//! cargo run -p trafodiag-oil --example fit_built_in -- $TRAFODIAG_SHARED/data/oil/utility.csv
//! ```

use std::path::PathBuf;

use trafodiag_learning::{Model, TrainOptions};
use trafodiag_oil::{Oil, Recipe};

const SOURCE: &str =
    "one utility's laboratory results, from github.com/CheungBOBOBO/TransformerAssessement";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let table = PathBuf::from(std::env::args_os().nth(1).ok_or("name the utility's table")?);
    let oil = Oil::default();
    let mut set = oil.read_set(&table)?;
    set.source = Some(SOURCE.to_owned());
    let model = Model::train(&oil, &Recipe::default(), &set, &TrainOptions::default())?;
    trafodiag_io::write_atomically(
        concat!(env!("CARGO_MANIFEST_DIR"), "/oil.model"),
        &model.to_bytes()?,
    )?;
    println!("{}\n{}", model.card().trained_on(), model.card().validation());
    Ok(())
}
