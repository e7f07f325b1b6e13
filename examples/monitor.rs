//! Listens to a fan as a live stream, and raises an alarm when its sound changes for long enough.
//!
//! `cargo run --release --example monitor [MODEL RECORDING]`; without arguments the fan is simulated.

use trafodiag::diagnosis::{Example, Model, Simulator, TrainOptions};
use trafodiag::fan::{Fan, Monitor, MonitoredWindow, Recipe};
use trafodiag::io::WaveformStream;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    match std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [] => simulated(),
        [model, recording] => recorded(model, recording),
        _ => Err("give a model and a recording, or nothing".into()),
    }
}

/// A file of any length is read in chunks, so memory stays constant.
fn recorded(model: &str, recording: &str) -> Result {
    let mut stream = WaveformStream::open(recording, &Fan::default().input)?;
    let mut monitor = Monitor::new(Model::load(model)?, stream.rate_hz())?;
    while let Some(chunk) = stream.next_chunk()? {
        show(monitor.push(chunk)?);
    }
    show(monitor.finish()?);
    Ok(())
}

fn simulated() -> Result {
    let (fan, unit) = (Fan::default(), 3);
    let healthy = (0..30).map(|take| {
        let day = format!("day {}", take / 5);
        Ok(Example::new("normal", fan.simulate("normal", unit, take)?).in_group(day))
    });
    let model = Model::train(
        &fan,
        &Recipe::default(),
        &healthy.collect::<Result<_>>()?,
        &TrainOptions::default(),
    )?;

    // 40 s of health, 20 s of a fault, and then the microphone dies.
    let rate_hz = model.extractor().rate_hz();
    let mut monitor = Monitor::new(model, rate_hz)?;
    for take in 100..115 {
        let clip = fan.simulate(if take < 110 { "normal" } else { "malfunction" }, unit, take)?;
        // Chunks may have any size, such as a sound card's buffer.
        for chunk in clip.samples().chunks(1024) {
            show(monitor.push(chunk)?);
        }
    }
    show(monitor.push(&vec![0.0; 15 * rate_hz as usize])?);
    show(monitor.finish()?);
    Ok(())
}

fn show(windows: Vec<MonitoredWindow>) {
    for MonitoredWindow { start_seconds, diagnosis, alarm, .. } in windows {
        let alarm = if alarm { "ALARM" } else { "" };
        println!("{start_seconds:6.0} s  {:8} {:12} {alarm}", diagnosis.severity, diagnosis.label);
    }
}
