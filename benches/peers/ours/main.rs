//! Our side of `benches/peers/run`: `ours WORKLOAD FOLDER` reads the inputs in the folder, prints
//! the time in milliseconds, and leaves its answers beside the inputs.

mod cnn;
mod fra;
mod job;
mod laboratory;
mod models;
mod recipes;
mod signals;
mod thermal;

use job::{Job, Result};

/// A workload's name and its code.
type Workload = (&'static str, fn(&Job) -> Result);

fn main() -> Result {
    let [name, folder] = <[String; 2]>::try_from(std::env::args().skip(1).collect::<Vec<_>>())
        .map_err(|_| "usage: ours WORKLOAD FOLDER")?;
    let areas = [
        signals::WORKLOADS,
        models::WORKLOADS,
        cnn::WORKLOADS,
        thermal::WORKLOADS,
        fra::WORKLOADS,
        laboratory::WORKLOADS,
        recipes::WORKLOADS,
    ];
    let (_, workload) = areas
        .concat()
        .into_iter()
        .find(|(known, _)| *known == name)
        .ok_or(format!("no workload is called {name}"))?;
    // With one thread, all work then stays on this one, as the peer's does.
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global()?;
    workload(&Job::open(folder.into())?)
}
