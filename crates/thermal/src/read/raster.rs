//! PNG, JPEG, BMP and TIFF.

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat};
use ndarray::Array3;
use trafodiag_diagnosis::{Error, Result};
use trafodiag_io::Limits;

use super::decode::{decode, open, plane, refused};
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
        Ok(ImageFormat::Tiff) if let Some(image) = tiff::read_rare(file, limits)? => {
            return picture(image);
        }
        _ => Vec::new(),
    };
    let mut decoder = open(file, limits)?;
    let orientation = decoder.orientation().map_err(refused)?;
    if let Some(picture) = flir::read(&segments, orientation, overrides, limits)? {
        return Ok(picture);
    }
    let mut image = decode(decoder)?;
    image.apply_orientation(orientation);
    picture(image)
}

fn picture(image: DynamicImage) -> Result<Picture> {
    let shape = (image.height() as usize, image.width() as usize, 3);
    let clear = clear_pixels(&image);
    match image.color() {
        // Cameras use a sliver of the 16-bit range, which 8 bits would flatten.
        ColorType::L16 | ColorType::La16 => {
            let mut levels = plane(image.into_luma16()).mapv(|level| f32::from(level) / 257.0);
            levels
                .iter_mut()
                .zip(clear)
                .filter(|(_, clear)| *clear)
                .for_each(|(level, _)| *level = 0.0);
            Picture::from_grey(levels)
        }
        ColorType::Rgb32F | ColorType::Rgba32F => Err(Error::unsuitable(
            "a picture of floating-point values in no stated unit",
            "8 or 16 bits; export temperatures as CSV instead",
        )),
        _ => {
            let mut colours = image.into_rgb8().into_raw();
            colours
                .chunks_mut(3)
                .zip(clear)
                .filter(|(_, clear)| *clear)
                .for_each(|(pixel, _)| pixel.fill(0));
            Picture::from_colours(
                Array3::from_shape_vec(shape, colours).expect("the sizes are the image's"),
            )
        }
    }
}

/// Which pixels are wholly transparent: their colour is arbitrary, often white, and must not read
/// as heat. Empty when all are, since some programs leave the alpha channel at zero.
fn clear_pixels(image: &DynamicImage) -> Vec<bool> {
    let colour = image.color();
    if !colour.has_alpha() {
        return Vec::new();
    }
    let size = usize::from(colour.bytes_per_pixel());
    let alpha = size - size / usize::from(colour.channel_count());
    let pixels = image.as_bytes().chunks(size);
    let clear: Vec<bool> =
        pixels.map(|pixel| pixel[alpha..].iter().all(|&byte| byte == 0)).collect();
    if clear.contains(&false) { clear } else { Vec::new() }
}
