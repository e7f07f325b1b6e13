//! Sound files as records, for the kinds that listen.

use std::path::Path;

use trafodiag_dsp::Waveform;
use trafodiag_io::{Recording, WaveformOptions};

use crate::contents::Contents;
use crate::error::Result;

impl Contents<Waveform> {
    /// Reads a sound file or an oscilloscope's export.
    pub fn recording(path: &Path, options: &WaveformOptions) -> Result<Self> {
        let Recording { waveform, notes, .. } = Recording::read(path, options)?;
        Ok(Self { notes, ..Self::whole_file(path, waveform) })
    }
}
