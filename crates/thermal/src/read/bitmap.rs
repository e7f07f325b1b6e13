//! Decoded pixels, and the picture that they make.
//!
//! The `image` crate only decodes. Its conversions are not used, so that a build need not optimise
//! it or the colour management that it brings.

use image::ColorType;
use image::metadata::Orientation;
use ndarray::{Array2, Array3};
use trafodiag_diagnosis::{Error, Result};

use crate::picture::Picture;

/// Pixels as a decoder gives them: row after row, with 16-bit samples in this machine's byte order.
pub(super) struct Bitmap {
    width: usize,
    height: usize,
    colour: ColorType,
    bytes: Vec<u8>,
}

impl Bitmap {
    /// `None` unless `bytes` holds exactly so many pixels.
    pub fn new((width, height): (u32, u32), colour: ColorType, bytes: Vec<u8>) -> Option<Self> {
        let (width, height) = (width as usize, height as usize);
        let size = width.checked_mul(height)?.checked_mul(colour.bytes_per_pixel().into())?;
        (bytes.len() == size).then_some(Self { width, height, colour, bytes })
    }

    /// As [`Bitmap::new`], from 16-bit samples.
    pub fn of_words(size: (u32, u32), colour: ColorType, words: &[u16]) -> Option<Self> {
        Self::new(size, colour, words.iter().flat_map(|word| word.to_ne_bytes()).collect())
    }

    fn pixel_size(&self) -> usize {
        self.colour.bytes_per_pixel().into()
    }

    /// Turns and mirrors the pixels as the file's `orientation` asks.
    pub fn upright(self, orientation: Orientation) -> Self {
        // Whether rows become columns, and whether the stored rows and columns are read backwards.
        let (transposed, bottom_up, right_to_left) = match orientation {
            Orientation::NoTransforms => return self,
            Orientation::FlipHorizontal => (false, false, true),
            Orientation::FlipVertical => (false, true, false),
            Orientation::Rotate180 => (false, true, true),
            Orientation::Rotate90FlipH => (true, false, false),
            Orientation::Rotate270 => (true, false, true),
            Orientation::Rotate90 => (true, true, false),
            Orientation::Rotate270FlipH => (true, true, true),
        };
        let (width, height) =
            if transposed { (self.height, self.width) } else { (self.width, self.height) };
        let (size, mut bytes) = (self.pixel_size(), Vec::with_capacity(self.bytes.len()));
        for y in 0..height {
            for x in 0..width {
                let (row, column) = if transposed { (x, y) } else { (y, x) };
                let row = if bottom_up { self.height - 1 - row } else { row };
                let column = if right_to_left { self.width - 1 - column } else { column };
                bytes.extend_from_slice(&self.bytes[(row * self.width + column) * size..][..size]);
            }
        }
        Self { width, height, bytes, ..self }
    }

    /// The samples of a picture that is plain 16-bit grey.
    pub fn counts(&self) -> Option<Array2<u16>> {
        (self.colour == ColorType::L16).then(|| self.first_words())
    }

    fn first_words(&self) -> Array2<u16> {
        let words = self.bytes.chunks_exact(self.pixel_size()).map(|pixel| word(pixel, 0));
        Array2::from_shape_vec((self.height, self.width), words.collect())
            .expect("there is a word for each pixel")
    }

    pub fn into_picture(mut self) -> Result<Picture> {
        self.blacken_clear_pixels();
        let pixels = self.bytes.chunks_exact(self.pixel_size());
        let colours: Vec<u8> = match self.colour {
            ColorType::Rgb8 => self.bytes,
            ColorType::Rgba8 => joined(pixels.map(|pixel| [pixel[0], pixel[1], pixel[2]])),
            ColorType::L8 | ColorType::La8 => joined(pixels.map(|pixel| [pixel[0]; 3])),
            ColorType::Rgb16 | ColorType::Rgba16 => {
                let rounded = |word: u16| ((u32::from(word) + 128) / 257) as u8;
                joined(pixels.map(|pixel| [0, 1, 2].map(|channel| rounded(word(pixel, channel)))))
            }
            // Cameras use a sliver of the 16-bit range, which 8 bits would flatten.
            ColorType::L16 | ColorType::La16 => {
                return Picture::from_grey(self.first_words().mapv(|word| f32::from(word) / 257.0));
            }
            _ => {
                return Err(Error::unsuitable(
                    "a picture of floating-point values in no stated unit",
                    "8 or 16 bits; export temperatures as CSV instead",
                ));
            }
        };
        let colours = Array3::from_shape_vec((self.height, self.width, 3), colours);
        Picture::from_colours(colours.expect("there are three bytes for each pixel"))
    }

    /// The colour of a wholly transparent pixel is arbitrary, often white, and must not read as heat.
    /// Nothing changes when all are transparent, since some programs leave the alpha channel at zero.
    fn blacken_clear_pixels(&mut self) {
        let size = self.pixel_size();
        let alpha = size - size / usize::from(self.colour.channel_count());
        let is_clear = |pixel: &[u8]| pixel[alpha] | pixel[size - 1] == 0;
        if self.colour.has_alpha() && !self.bytes.chunks_exact(size).all(is_clear) {
            let pixels = self.bytes.chunks_exact_mut(size);
            pixels.filter(|pixel| is_clear(pixel)).for_each(|pixel| pixel.fill(0));
        }
    }
}

fn word(pixel: &[u8], channel: usize) -> u16 {
    u16::from_ne_bytes([pixel[2 * channel], pixel[2 * channel + 1]])
}

fn joined(pixels: impl Iterator<Item = [u8; 3]>) -> Vec<u8> {
    Vec::from_iter(pixels).into_flattened()
}

#[cfg(test)]
mod tests {
    use image::{DynamicImage, ImageBuffer, Rgb};

    use super::*;

    #[test]
    fn every_orientation_and_the_rounding_to_bytes_are_those_of_the_image_crate() {
        let sample = |x: u32, y: u32| Rgb([x * 9001, y * 12_345, 128 + x + y].map(|v| v as u16));
        let stored = DynamicImage::from(ImageBuffer::from_fn(7, 5, sample));
        for orientation in (1..=8).map(|code| Orientation::from_exif(code).unwrap()) {
            let mut expected = stored.clone();
            expected.apply_orientation(orientation);
            let shape = (expected.height() as usize, expected.width() as usize, 3);
            let expected = Array3::from_shape_vec(shape, expected.into_rgb8().into_raw()).unwrap();
            let bitmap = Bitmap::new((7, 5), stored.color(), stored.as_bytes().to_vec()).unwrap();
            assert_eq!(
                bitmap.upright(orientation).into_picture().unwrap(),
                Picture::from_colours(expected).unwrap(),
                "{orientation:?}"
            );
        }
    }
}
