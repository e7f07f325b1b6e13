//! Pictures from files. Tables are always read, and picture files with the feature `files`.

#[cfg(feature = "files")]
mod bitmap;
#[cfg(feature = "files")]
mod calibration;
#[cfg(feature = "files")]
mod decode;
#[cfg(feature = "files")]
mod flir;
#[cfg(feature = "files")]
mod jpeg;
pub(crate) mod matrix;
#[cfg(feature = "files")]
mod raster;
mod taken;
#[cfg(feature = "files")]
mod tiff;

use std::path::Path;

use matrix::TemperatureUnit;
use trafodiag_diagnosis::{Contents, Error, Record, Result, Skipped, Source};
use trafodiag_io::{ReadOptions, TABLE_EXTENSIONS, Table, has_extension, read_bytes};

use crate::picture::Picture;
use crate::radiometry::Overrides;

pub(crate) const EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "bmp", "tif", "tiff", "csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods",
];

/// Limits, and answers to what a picture's file may leave open or get wrong.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PictureOptions {
    /// The limits, and the decimal mark and the order of dates in a table.
    pub read: ReadOptions,
    /// The unit of a table of temperatures that states none. Without it they are taken as °C.
    pub unit: Option<TemperatureUnit>,
    /// Parameters to use in place of a radiometric file's own.
    pub overrides: Overrides,
}

impl Picture {
    /// Reads a table (text or a workbook) with a temperature per pixel or, with the feature
    /// `files`, a PNG, JPEG, BMP or TIFF picture or a FLIR radiometric JPEG.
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
        let picture = if has_extension(name, TABLE_EXTENSIONS) {
            matrix::read(
                &Table::from_bytes(name, bytes, &options.read)?,
                options.unit,
                options.read.date_order,
            )
        } else {
            #[cfg(feature = "files")]
            {
                raster::read(bytes, &options.overrides, &options.read.limits)
            }
            #[cfg(not(feature = "files"))]
            Err(Error::unsuitable("a picture file", "a build with the feature `files` to read it"))
        };
        picture.map_err(|error: Error| error.about(name.display()))
    }
}

/// The pictures in a file: one, or one for each sheet of a workbook that holds numbers.
pub(crate) fn contents(path: &Path, options: &PictureOptions) -> Result<Contents<Picture>> {
    let record = |source, picture: Result<Picture>| {
        let taken = picture.as_ref().ok().and_then(Picture::taken);
        Record::new(source, picture).on(taken)
    };
    let file = Source::file(path);
    if !has_extension(path, TABLE_EXTENSIONS) {
        return Ok(vec![record(file, Ok(Picture::read(path, options)?))].into());
    }
    let sheets = Table::read_sheets(path, &options.read)?;
    let read = |sheet: &Table| {
        matrix::read(sheet, options.unit, options.read.date_order)
            .map_err(|error| error.about(path.display()))
    };
    if let [only] = &sheets[..] {
        return Ok(vec![record(file, Ok(read(only)?))].into());
    }
    let mut contents = Contents::default();
    for sheet in &sheets {
        let source = file.within(sheet.sheet().unwrap_or_default());
        match sheet.holds_numbers() {
            true => contents.records.push(record(source, read(sheet))),
            false => contents
                .skipped
                .push(Skipped::harmless(source, "the sheet holds no table of numbers")),
        }
    }
    match contents.records.is_empty() {
        true => Err(Error::unsuitable("no table of numbers", "a temperature per cell")
            .about(path.display())),
        false => Ok(contents),
    }
}
