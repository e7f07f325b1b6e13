//! PNG, JPEG, BMP and TIFF.

use image::{ImageDecoder, ImageFormat};
use trafodiag_diagnosis::Result;
use trafodiag_io::Limits;

use super::decode::{decode, open, refused};
use super::taken::Taken;
use super::{flir, jpeg, tiff};
use crate::picture::Picture;
use crate::radiometry::Overrides;

/// The picture in the bytes of a file, upright and with its date.
pub(super) fn read(file: &[u8], overrides: &Overrides, limits: &Limits) -> Result<Picture> {
    let picture = pixels(file, overrides, limits)?;
    // A program that saves a radiometric file again may renew its EXIF date, but not the camera's.
    Ok(if picture.taken().is_some() {
        picture
    } else {
        Taken::stamp(Taken::of_exif(file), picture)
    })
}

fn pixels(file: &[u8], overrides: &Overrides, limits: &Limits) -> Result<Picture> {
    let segments = match image::guess_format(file) {
        Ok(ImageFormat::Jpeg) => jpeg::application_segments(file)?,
        Ok(ImageFormat::Tiff) if let Some(bitmap) = tiff::read_rare(file, limits)? => {
            return bitmap.into_picture();
        }
        _ => Vec::new(),
    };
    let mut decoder = open(file, limits)?;
    let orientation = decoder.orientation().map_err(refused)?;
    if let Some(picture) = flir::read(&segments, orientation, overrides, limits)? {
        return Ok(picture);
    }
    decode(decoder)?.upright(orientation).into_picture()
}
