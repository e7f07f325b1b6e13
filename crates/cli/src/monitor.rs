//! `fan monitor`: a line for each window of a long recording or a live stream.

use std::io::{Write, stdin};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use trafodiag::diagnosis::Source;
use trafodiag::fan::{self, Alarm, MonitoredWindow};
use trafodiag::io::WaveformStream;

use crate::console::Console;
use crate::error::{Error, Result};
use crate::kinds::FanOptions;
use crate::show::{DIAGNOSIS_HEADING, diagnosis_row, model_notes};
use crate::tasks::MeansArgs;

#[derive(Args)]
pub struct Monitor {
    /// A recording, or - for 16-bit little-endian mono PCM at --rate on standard input
    source: PathBuf,
    /// The alarm rises when N of the last 2N-1 windows are watch or act, or a fault keeps coming back
    #[arg(long, value_name = "N", default_value_t = Alarm::RISE)]
    rise: usize,
    /// The alarm clears after N good windows in a row
    #[arg(long, value_name = "N", default_value_t = Alarm::CLEAR)]
    clear: usize,
    #[command(flatten)]
    means: MeansArgs<FanOptions>,
}

#[derive(Serialize)]
struct Line<'a> {
    input: &'a str,
    #[serde(flatten)]
    window: &'a MonitoredWindow,
}

impl Monitor {
    pub fn run(self, seed: u64, console: &mut Console) -> Result {
        let alarm =
            Alarm::new(self.rise, self.clear).map_err(|error| Error::Usage(error.to_string()))?;
        let mut stream = self.open()?;
        let model = self.means.model(seed)?;
        model_notes(console, &model);
        let monitor = fan::Monitor::new(model, stream.rate_hz())
            .map_err(|error| error.about(self.source.display()))?
            .with_alarm(alarm);
        let channel = |number| {
            let name = (stream.channel_numbers().count() > 1).then(|| format!("channel {number}"));
            let source = Source { within: name.map(Into::into), ..Source::file(&self.source) };
            (source, monitor.clone())
        };
        let mut channels: Vec<_> = stream.channel_numbers().map(channel).collect();
        if !console.json {
            console.line(format_args!("start (s)  {DIAGNOSIS_HEADING}  state"))?;
        }
        while let Some(chunks) = stream.next_chunks()? {
            for ((source, monitor), chunk) in channels.iter_mut().zip(chunks) {
                print(console, source, monitor.push(chunk))?;
            }
        }
        channels
            .into_iter()
            .try_for_each(|(source, monitor)| print(console, &source, monitor.finish()))
    }

    fn open(&self) -> Result<WaveformStream<'static>> {
        let input = &self.means.settings.input;
        if self.source != Path::new("-") {
            return Ok(WaveformStream::open(&self.source, &input.options())?);
        }
        let rate_hz = input.rate.ok_or_else(|| {
            Error::Usage("raw PCM states no sample rate: give --rate HZ".to_owned())
        })?;
        Ok(WaveformStream::from_pcm16(stdin(), rate_hz)?)
    }
}

fn print(
    console: &mut Console,
    source: &Source,
    windows: trafodiag::diagnosis::Result<Vec<MonitoredWindow>>,
) -> Result {
    for window in &windows.map_err(|error| error.about(source))? {
        if console.json {
            console.json_line(&Line { input: &source.to_string(), window })?;
        } else {
            let MonitoredWindow { start_seconds, diagnosis, state, .. } = window;
            let (row, alarm) =
                (diagnosis_row(diagnosis), if window.alarm { ": ALARM" } else { "" });
            let channel =
                source.within.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
            console.line(format_args!("{start_seconds:9.1}  {row}  {state}{alarm}{channel}"))?;
        }
        // Whoever reads the pipe is waiting for this window.
        console.out.flush()?;
    }
    Ok(())
}
