//! Decoding picture files within the limits.

use std::io::Cursor;

use image::{ImageDecoder, ImageReader};
use trafodiag_diagnosis::{Error, ErrorKind, Result};
use trafodiag_io::{Limits, Setting};

use super::bitmap::Bitmap;

/// The error for a picture that its decoder refuses.
pub(super) fn refused(cause: impl std::fmt::Display) -> Error {
    let message = format!(
        "the picture is cut short, damaged or in a form that is not read ({cause}); save it again as PNG, JPEG, BMP or TIFF, or export its temperatures as CSV"
    );
    Error::new(ErrorKind::File, message)
}

/// Reads the header alone, and refuses a picture beyond the limit.
pub(super) fn open<'a>(file: &'a [u8], limits: &Limits) -> Result<impl ImageDecoder + use<'a>> {
    let mut reader =
        ImageReader::with_format(Cursor::new(file), image::guess_format(file).map_err(refused)?);
    let mut allowance = image::Limits::default();
    // Four channels of 16 bits, twice over for the decoder's own buffers.
    allowance.max_alloc = allowance.max_alloc.max(Some((limits.pixels as u64).saturating_mul(16)));
    reader.limits(allowance);
    let decoder = reader.into_decoder().map_err(refused)?;
    check_size(decoder.dimensions(), limits)?;
    Ok(decoder)
}

pub(super) fn decode(decoder: impl ImageDecoder) -> Result<Bitmap> {
    let (size, colour) = (decoder.dimensions(), decoder.color_type());
    let mut bytes = vec![0; usize::try_from(decoder.total_bytes()).map_err(refused)?];
    decoder.read_image(&mut bytes).map_err(refused)?;
    Ok(Bitmap::new(size, colour, bytes).expect("a decoder's total is that of its pixels"))
}

pub(super) fn check_size((width, height): (u32, u32), limits: &Limits) -> Result<()> {
    if u64::from(width) * u64::from(height) > limits.pixels as u64 {
        let found = format!("a picture of {width}×{height} pixels");
        return Err(Error::unsuitable(
            found,
            format!("one within the limit of {} pixels", limits.pixels),
        )
        .settled_by(Setting::Limit));
    }
    Ok(())
}
