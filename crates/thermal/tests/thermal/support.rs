//! Pictures and files to test with.

use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use trafodiag_diagnosis::{Diagnosis, Result};
use trafodiag_thermal::{Picture, PictureOptions};

pub fn read(name: &str, bytes: &[u8]) -> Result<Picture> {
    Picture::from_bytes(name, bytes, &PictureOptions::default())
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn picture(image: &RgbImage) -> Picture {
    let shape = (image.height() as usize, image.width() as usize, 3);
    Picture::from_colours(ndarray::Array3::from_shape_vec(shape, image.to_vec()).unwrap()).unwrap()
}

/// A smooth picture of 24×16 pixels that no turn or flip leaves alike.
pub fn gradient() -> RgbImage {
    RgbImage::from_fn(24, 16, |x, y| Rgb([x as u8 * 9, y as u8 * 12, 100]))
}

/// The JPEG with an APP1 segment of this content after its first marker.
pub fn with_app1(jpeg: &[u8], content: &[u8]) -> Vec<u8> {
    let length = u16::try_from(content.len() + 2).unwrap().to_be_bytes();
    [&jpeg[..2], &[0xFF, 0xE1], &length, content, &jpeg[2..]].concat()
}

/// The JPEG, marked as needing a quarter turn clockwise.
pub fn turned_by_exif(jpeg: &[u8]) -> Vec<u8> {
    with_app1(jpeg, b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0")
}

/// A TIFF of 2×1 pixels in a form that the encoder does not write, with a palette from blue to red.
pub fn tiff(interpretation: u32, samples: u32, data: &[u8; 4]) -> Vec<u8> {
    let (short, palette_at) = (3, 12 + 2 + 8 * 12 + 4);
    let entries: [[u32; 3]; 8] = [
        [256, 1, 2],
        [257, 1, 1],
        [258, 1, 8],
        [262, 1, interpretation],
        [273, 1, 8],
        [277, 1, samples],
        [279, 1, 2 * samples],
        [320, 768, palette_at],
    ];
    let words =
        entries.into_iter().flat_map(|[tag, count, value]| [tag | short << 16, count, value]);
    let directory: Vec<u8> = words.chain([0]).flat_map(u32::to_le_bytes).collect();
    let palette = (0..=255).chain([0; 256]).chain((0..=255).rev()).flat_map(|level| [level; 2]);
    [b"II*\0\x0C\0\0\0", &data[..], &[8, 0], &directory, &palette.collect::<Vec<u8>>()].concat()
}

pub fn indexed_tiff() -> Vec<u8> {
    tiff(3, 1, &[7, 200, 0, 0])
}

/// The largest difference between two pictures of one size.
pub fn difference(a: &Picture, b: &Picture) -> f32 {
    let shape = (a.height(), a.width());
    assert_eq!(shape, (b.height(), b.width()));
    (a.resized(shape).unwrap() - b.resized(shape).unwrap())
        .fold(0.0, |most, gap| gap.abs().max(most))
}

/// The figure of the evidence with this name.
pub fn figure(diagnosis: &Diagnosis, name: &str) -> Option<f64> {
    diagnosis.evidence.iter().find(|evidence| evidence.name == name)?.value
}

/// What happens to pictures between one inspection and the next.
pub type Change = fn(&RgbImage) -> Picture;

pub const CHANGES: [(&str, Change); 5] = [
    ("as taken", picture),
    ("camera moved 12 pixels", |image| {
        let moved = |x: u32, y: u32| *image.get_pixel(x.saturating_sub(12), y.saturating_sub(12));
        picture(&RgbImage::from_fn(image.width(), image.height(), moved))
    }),
    ("half the size", |image| {
        picture(&imageops::thumbnail(image, image.width() / 2, image.height() / 2))
    }),
    ("1.25 times the size", |image| {
        picture(&imageops::resize(
            image,
            image.width() * 5 / 4,
            image.height() * 5 / 4,
            FilterType::Triangle,
        ))
    }),
    ("JPEG at quality 75", |image| {
        read("a.jpg", &encode(image.clone(), ImageFormat::Jpeg)).unwrap()
    }),
];
