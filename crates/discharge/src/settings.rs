//! The settings of a run.

use crate::sensor::Sensor;

/// The discharge pipeline, with the settings of a run.
#[derive(Clone, Debug, Default)]
pub struct Discharge {
    /// How files are read: the channel, and the rate of those that state none.
    #[cfg(feature = "files")]
    pub input: trafodiag_io::WaveformOptions,
    /// The sensor that made the records. A model remembers the one it was trained with, so at
    /// diagnosis this is only needed for another.
    pub sensor: Option<Sensor>,
}
