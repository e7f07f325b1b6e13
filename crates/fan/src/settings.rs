//! The settings of a run.

#[cfg(feature = "files")]
use std::path::Path;
use std::sync::Arc;

use trafodiag_dsp::Waveform;
#[cfg(feature = "files")]
use {
    crate::files, trafodiag_diagnosis::Result, trafodiag_io::WaveformOptions,
    trafodiag_learning::Dataset,
};

/// Cooling fan faults from sound. The fields are the settings of a run, which no model remembers.
#[derive(Clone, Debug, Default)]
pub struct Fan {
    /// How files are read: the channel, the rate of files that state none, and limits.
    #[cfg(feature = "files")]
    pub input: WaveformOptions,
    /// Recordings of weather and other noise without the fan, to mix into training clips. With none,
    /// synthetic rain and wind are used. Silent ones are passed over, and only silence is refused.
    pub noise: Arc<[Waveform]>,
}

#[cfg(feature = "files")]
impl Fan {
    /// Takes [`Fan::noise`] from the first channel of a sound file, or of each one in a folder.
    pub fn with_noise_from(self, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { noise: files::read_noise(path.as_ref(), &self.input)?.into(), ..self })
    }

    /// Reads a labelled set: a folder with a subfolder per class, or with a `labels.csv`.
    pub fn read_set(&self, path: &Path) -> Result<Dataset<Waveform>> {
        files::read_set(path, &self.input)
    }
}
