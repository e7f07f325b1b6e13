//! Rebuilds the built-in model from the simulator alone.
//!
//!     cargo run -p trafodiag-fra --example rebuild_model

use trafodiag_fra::Fra;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Fra::train_built_in(true)?;
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/model/fra.model");
    trafodiag_io::write_atomically(path, &model.to_bytes()?)?;
    println!("{}", model.card());
    Ok(())
}
