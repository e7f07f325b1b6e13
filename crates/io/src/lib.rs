//! Readers for tables, waveforms and lists of labelled files, as instruments and spreadsheets
//! save them.
//!
//! An ordinary file gives the same result as a clean one. An ambiguous one gets an error that
//! names the line, the value and the option that settles it.
//!
//! - [`Table`] reads delimited text and workbooks. [`Table::records`] finds named columns under
//!   titles, and [`Table::block`] finds a block of numbers under or beside an instrument's notes.
//! - With the feature `audio`, `Recording` reads sound files and oscilloscope exports whole, and
//!   `WaveformStream` reads long ones piece by piece.
//! - [`list_files`] and [`LabelledFiles`] find measurements in folders.
//! - [`write_atomically`] and [`CsvWriter`] write without losing a file or starting a formula.
//!
//! ```
//! use trafodiag_io::{Quantity, ReadOptions, Table};
//!
//! let text = "Winding H1-H2\n\nFrequency (kHz);Gain (dB)\n0,02;-41,5\n1,5;-60,25\n";
//! let table = Table::from_bytes("sweep.csv", text.as_bytes(), &ReadOptions::default())?;
//! let block = table.block()?;
//! let [frequency, gain] = block.columns() else { panic!("two columns") };
//! assert_eq!(block.values(frequency, &Quantity::FREQUENCY)?, [20.0, 1500.0]);
//! assert_eq!(block.numbers(gain)?, [-41.5, -60.25]);
//! # Ok::<(), trafodiag_io::Error>(())
//! ```

mod error;
mod folder;
mod formats;
mod labels;
mod options;
mod read;
mod table;
mod units;
#[cfg(feature = "audio")]
mod waveform;
mod write;

pub use error::{Error, Place, Result};
pub use folder::{list_files, list_own_files};
pub use jiff::civil::Date;
pub use labels::{LabelledFile, LabelledFiles};
pub use options::{DateOrder, Decimal, Limits, ReadOptions};
pub use read::{read_bytes, read_text};
pub use table::{
    Block, Cell, Column, LabValue, Matrix, Records, Row, Setting, TABLE_EXTENSIONS, Table,
};
pub use units::{Quantity, Unit};
#[cfg(feature = "audio")]
pub use waveform::{
    Recording, RecordingSummary, WAVEFORM_EXTENSIONS, WaveformOptions, WaveformStream, write_wav,
};
pub use write::{CsvWriter, write_atomically};
