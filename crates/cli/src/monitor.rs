//! `fan monitor`: a line for each window of a long recording or a live stream.

use std::io::{Write, stdin};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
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
    /// The alarm rises when N of the last 2N-1 windows are watch or act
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
        let failed = |error: trafodiag::Error| error.about(self.source.display());
        let mut monitor =
            fan::Monitor::new(model, stream.rate_hz()).map_err(failed)?.with_alarm(alarm);
        if !console.json {
            console.line(format_args!("start (s)  {DIAGNOSIS_HEADING}  state"))?;
        }
        while let Some(chunk) = stream.next_chunk()? {
            self.print(console, &monitor.push(chunk).map_err(failed)?)?;
        }
        self.print(console, &monitor.finish().map_err(failed)?)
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

    fn print(&self, console: &mut Console, windows: &[MonitoredWindow]) -> Result {
        for window in windows {
            if console.json {
                console.json_line(&Line { input: &self.source.to_string_lossy(), window })?;
            } else {
                let alarm = if window.alarm { ": ALARM" } else { "" };
                let row = diagnosis_row(&window.diagnosis);
                console.line(format_args!(
                    "{:9.1}  {row}  {}{alarm}",
                    window.start_seconds, window.state
                ))?;
            }
            // Whoever reads the pipe is waiting for this window.
            console.out.flush()?;
        }
        Ok(())
    }
}
