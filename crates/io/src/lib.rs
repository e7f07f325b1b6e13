//! Readers for tables, waveforms and lists of labelled files, as instruments and spreadsheets
//! save them.
//!
//! An ordinary file gives the same result as a clean one. An ambiguous one gets an error that
//! names the line and the value, and carries the [`Setting`] that settles it.
//!
//! - [`Table`] reads delimited text and workbooks. [`Table::records`] finds named columns under
//!   titles, and [`Table::block`] finds a block of numbers under or beside an instrument's notes.
//! - With the feature `audio`, `Recording` reads sound files and oscilloscope exports whole, and
//!   `WaveformStream` reads long ones piece by piece.
//! - [`walk`], [`list_files`] and [`LabelledFiles`] find measurements in folders. [`fold_name`] and
//!   [`date_in_name`] read what their names say.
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

mod dated_name;
mod error;
mod folder;
mod formats;
mod labels;
mod months;
mod names;
mod options;
mod read;
mod setting;
mod table;
mod units;
mod walk;
#[cfg(feature = "audio")]
mod waveform;
mod write;

pub use dated_name::{DatePrecision, DatedName, date_in_name};
pub use error::{Error, Place, Result, quoted};
pub use folder::{list_files, list_own_files};
pub use formats::{TABLE_EXTENSIONS, has_extension, unread_format};
pub use jiff::civil::Date;
pub use labels::{LabelledFile, LabelledFiles};
pub use names::{fold_name, name_words, natural_order, plain_letters};
pub use options::{DateOrder, Decimal, Encoding, Limits, ReadOptions};
pub use read::{read_bytes, read_text};
pub use setting::Setting;
pub use table::{
    Block, Cell, Column, LabValue, Matrix, NamedValue, Notation, Records, Row, Table,
    holds_numbers, split_header,
};
pub use units::{Quantity, Unit};
pub use walk::{Entry, EntryKind, walk};
#[cfg(feature = "audio")]
pub use waveform::{
    Recording, RecordingSummary, WAVEFORM_EXTENSIONS, WaveformOptions, WaveformStream, write_wav,
};
pub use write::{CsvWriter, write_atomically};
