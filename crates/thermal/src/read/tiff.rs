//! The two usual kinds of TIFF that the `image` crate leaves out: grey with alpha, and 8-bit
//! indexed colour, which suits a palette picture.

use std::io::Cursor;

use image::ColorType;
use image::metadata::Orientation;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;
use trafodiag_diagnosis::Result;
use trafodiag_io::Limits;

use super::bitmap::Bitmap;
use super::decode::{check_size, refused};

/// Values of the tag PhotometricInterpretation.
const GREY: u16 = 1;
const INDEXED: u16 = 3;
const PALETTE_SIZE: usize = 256;

/// The upright picture, unless the TIFF is of another kind.
pub(super) fn read_rare(file: &[u8], limits: &Limits) -> Result<Option<Bitmap>> {
    let mut header = Decoder::new(Cursor::new(file)).map_err(refused)?;
    let size = header.dimensions().map_err(refused)?;
    check_size(size, limits)?;
    let mut tag = |tag| header.find_tag_unsigned::<u16>(tag).ok().flatten();
    let turn = tag(Tag::Orientation).and_then(|turn| Orientation::from_exif(turn.try_into().ok()?));
    let pixels = |file: &[u8]| Decoder::new(Cursor::new(file))?.read_image();

    let bitmap = match (tag(Tag::PhotometricInterpretation), tag(Tag::SamplesPerPixel)) {
        (Some(GREY), Some(2)) => match pixels(file).map_err(refused)? {
            DecodingResult::U8(samples) => Bitmap::new(size, ColorType::La8, samples),
            DecodingResult::U16(samples) => Bitmap::of_words(size, ColorType::La16, &samples),
            _ => None,
        },
        (Some(INDEXED), None | Some(1)) => {
            let palette = header.get_tag_u16_vec(Tag::ColorMap).map_err(refused)?;
            let colour = |&index: &u8| {
                let level = |channel: usize| palette[channel * PALETTE_SIZE + usize::from(index)];
                [0, 1, 2].map(|channel| level(channel).to_be_bytes()[0])
            };
            let directory = header.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
            match pixels(&relabelled_as_grey(file, directory)).map_err(refused)? {
                DecodingResult::U8(indices) if palette.len() == 3 * PALETTE_SIZE => {
                    Bitmap::new(size, ColorType::Rgb8, indices.iter().flat_map(colour).collect())
                }
                _ => None,
            }
        }
        _ => return Ok(None),
    };
    let bitmap = bitmap.ok_or_else(|| refused("an unusual layout of a TIFF's samples"))?;
    Ok(Some(bitmap.upright(turn.unwrap_or(Orientation::NoTransforms))))
}

/// The decoder refuses indexed colour, but gives the indices when they are called grey levels.
fn relabelled_as_grey(file: &[u8], directory: usize) -> Vec<u8> {
    // The directory's entry: tag 262, of type SHORT, one value.
    let entry = |value: u16| match file {
        [b'M', ..] => [1, 6, 0, 3, 0, 0, 0, 1, 0, value as u8],
        _ => [6, 1, 3, 0, 1, 0, 0, 0, value as u8, 0],
    };
    let mut file = file.to_vec();
    let entries = file.get_mut(directory.saturating_add(2)..).unwrap_or_default();
    if let Some(found) = entries.chunks_exact_mut(12).find(|found| found[..10] == entry(INDEXED)) {
        found[..10].copy_from_slice(&entry(GREY));
    }
    file
}
