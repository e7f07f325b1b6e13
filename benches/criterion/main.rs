//! Benchmarks of every hot path: `cargo bench --bench criterion [FILTER]`.

use std::time::Duration;

use criterion::Criterion;

mod assessment;
mod discharge;
mod fan;
mod fra;
mod io;
mod models;
mod oil;
mod optim;
mod signals;
mod thermal;

fn main() {
    let brief = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = brief.configure_from_args();
    signals::benches(&mut criterion);
    io::benches(&mut criterion);
    optim::benches(&mut criterion);
    models::benches(&mut criterion);
    fan::benches(&mut criterion);
    discharge::benches(&mut criterion);
    thermal::benches(&mut criterion);
    fra::benches(&mut criterion);
    oil::benches(&mut criterion);
    assessment::benches(&mut criterion);
    criterion.final_summary();
}
