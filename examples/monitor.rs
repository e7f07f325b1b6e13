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

    // The monitor has a thread of its own. It gets 40 s of health and 20 s of a fault, in 16-bit buffers.
    let rate_hz = model.extractor().rate_hz();
    let (sender, buffers) = std::sync::mpsc::channel::<Vec<i16>>();
    let mut monitor = Monitor::new(model, rate_hz)?;
    let listening = std::thread::spawn(move || -> trafodiag::diagnosis::Result<()> {
        for buffer in buffers {
            show(monitor.push(&buffer)?);
        }
        // Then 15 s are lost. Saying so keeps the times of later windows true.
        show(monitor.skip(15 * rate_hz as u64)?);
        monitor.finish().map(show)
    });
    for take in 100..115 {
        let clip = fan.simulate(if take < 110 { "normal" } else { "malfunction" }, unit, take)?;
        for buffer in clip.samples().chunks(1024) {
            sender.send(buffer.iter().map(|sample| (sample * 32_768.0) as i16).collect())?;
        }
    }
    drop(sender);
    Ok(listening.join().expect("the monitor does not panic")?)
}

fn show(windows: Vec<MonitoredWindow>) {
    for MonitoredWindow { start_seconds, diagnosis, alarm, .. } in windows {
        let alarm = if alarm { "ALARM" } else { "" };
        println!("{start_seconds:6.0} s  {:8} {:12} {alarm}", diagnosis.severity, diagnosis.label);
    }
}
