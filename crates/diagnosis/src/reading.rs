//! Measurements as they come out of files.

use std::path::Path;

use crate::Result;

/// One measurement from a file, or the reason why that row could not be read.
#[derive(Debug)]
pub struct Reading<M> {
    /// The file, and the row when it has several.
    pub name: String,
    /// The measurement.
    pub measurement: Result<M>,
    /// The transformer that the file says it is from.
    pub unit: Option<String>,
    /// The part that the file says it is from, such as a tap changer.
    pub part: Option<String>,
    /// When it was taken, in ISO 8601, so that text order is time order.
    pub date: Option<String>,
    /// Remarks on the whole file, such as unused columns. Its first reading carries them.
    pub notes: Vec<String>,
}

impl<M> Reading<M> {
    /// A reading with no unit, part or date.
    pub fn new(name: impl Into<String>, measurement: Result<M>) -> Self {
        Self {
            name: name.into(),
            measurement,
            unit: None,
            part: None,
            date: None,
            notes: Vec::new(),
        }
    }

    /// The readings of a file that holds one measurement.
    pub fn whole_file(path: &Path, measurement: M) -> Vec<Self> {
        vec![Self::new(path.display().to_string(), Ok(measurement))]
    }
}

#[cfg(feature = "audio")]
impl Reading<trafodiag_dsp::Waveform> {
    /// The readings of a sound file or an oscilloscope's export.
    pub fn recording(path: &Path, options: &trafodiag_io::WaveformOptions) -> Result<Vec<Self>> {
        let trafodiag_io::Recording { waveform, notes, .. } =
            trafodiag_io::Recording::read(path, options)?;
        Ok(vec![Self { notes, ..Self::new(path.display().to_string(), Ok(waveform)) }])
    }
}
