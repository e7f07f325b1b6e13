//! Waveforms from sound files and oscilloscope exports.

mod compressed;
mod lines;
mod options;
mod pcm;
mod recording;
mod riff;
mod scope;
mod source;
mod stream;
mod timing;
mod wav;

pub use options::WaveformOptions;
pub use recording::{Recording, RecordingSummary};
pub use stream::{WAVEFORM_EXTENSIONS, WaveformStream};
pub use wav::write_wav;
