//! Pictures from files.

mod flir;
mod jpeg;
mod matrix;
mod raster;
mod tiff;

use std::path::Path;

pub use matrix::TemperatureUnit;
use trafodiag_io::{ReadOptions, TABLE_EXTENSIONS, Table, read_bytes};

use crate::{Error, Overrides, Picture, Result};

pub(crate) const EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "bmp", "tif", "tiff", "csv", "tsv", "txt", "xlsx", "xlsm", "xls"];

/// Limits, and answers to what a picture's file may leave open or get wrong.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PictureOptions {
    /// The limits, and the decimal mark of a table.
    pub read: ReadOptions,
    /// The unit of a table of temperatures that states none. Without it they are taken as °C.
    pub unit: Option<TemperatureUnit>,
    /// Parameters to use in place of a radiometric file's own.
    pub overrides: Overrides,
}

impl Picture {
    /// Reads a PNG, JPEG, BMP or TIFF picture, a FLIR radiometric JPEG, or a table (text or Excel)
    /// with a temperature per pixel.
    ///
    /// # Errors
    /// When the file is cut short, damaged, ambiguous or beyond the limits.
    pub fn read(path: impl AsRef<Path>, options: &PictureOptions) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(path, &read_bytes(path, &options.read.limits)?, options)
    }

    /// Reads a file's content from memory, as [`Picture::read`] does. `name` stands for the file
    /// in messages, and its extension tells a table from a picture.
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: &[u8],
        options: &PictureOptions,
    ) -> Result<Self> {
        let name = name.as_ref();
        let extension = name.extension().unwrap_or_default();
        let picture = if TABLE_EXTENSIONS.iter().any(|table| extension.eq_ignore_ascii_case(table))
        {
            matrix::read(&Table::from_bytes(name, bytes, &options.read)?, options.unit)
        } else {
            raster::read(bytes, &options.overrides, &options.read.limits)
        };
        picture.map_err(|error| match error {
            Error::Io(_) => error,
            _ => Error::InFile { path: name.to_owned(), cause: Box::new(error) },
        })
    }
}
