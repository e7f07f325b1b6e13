use image::ImageFormat::{Bmp, Jpeg, Png, Tiff};
use image::{DynamicImage, ImageBuffer, Luma, Rgba, imageops};
use trafodiag_diagnosis::{History, Measured, Pipeline};
use trafodiag_thermal::{Picture, PictureOptions, Thermal};

use crate::support::{
    difference, encode, gradient, indexed_tiff, picture, read, tiff, turned_by_exif,
};

#[test]
fn every_lossless_form_gives_the_same_picture() {
    let colour = DynamicImage::from(gradient());
    let grey = DynamicImage::from(colour.to_luma8());
    for (image, formats) in [
        (colour.clone(), &[Png, Bmp, Tiff][..]),
        (colour.to_rgba8().into(), &[Png, Bmp, Tiff]),
        (colour.to_rgb16().into(), &[Png, Tiff]),
        (colour.to_rgba16().into(), &[Png, Tiff]),
        (grey.clone(), &[Png, Bmp, Tiff]),
        (grey.to_luma16().into(), &[Png, Tiff]),
        (grey.to_luma_alpha8().into(), &[Png]),
        (grey.to_luma_alpha16().into(), &[Png]),
    ] {
        let expected = if image.color().has_color() { &colour } else { &grey };
        for &format in formats {
            // The content decides, even under another format's extension.
            let found = read("a.JPG", &encode(image.clone(), format)).unwrap();
            assert_eq!(difference(&found, &picture(&expected.to_rgb8())), 0.0, "{format:?}");
        }
    }
}

#[test]
fn indexed_and_grey_with_alpha_tiffs_are_read() {
    let pixels = |file: Vec<u8>| {
        read("a.tif", &file).unwrap().resized((1, 2)).unwrap().into_raw_vec_and_offset().0
    };
    assert_eq!(pixels(indexed_tiff()), [7.0, 0.0, 248.0, 200.0, 0.0, 55.0]);
    assert_eq!(pixels(tiff(1, 2, &[7, 255, 200, 255])), [7.0, 7.0, 7.0, 200.0, 200.0, 200.0]);
}

#[test]
fn sixteen_bits_keep_their_fine_steps() {
    let counts = ImageBuffer::from_fn(2, 1, |x, _| Luma([29_500 + x as u16]));
    let levels = read("a.png", &encode(counts, Png)).unwrap().resized((1, 2)).unwrap();
    assert!(((levels[[0, 1, 0]] - levels[[0, 0, 0]]) * 257.0 - 1.0).abs() < 0.01);
}

#[test]
fn a_transparent_margin_is_not_heat() {
    let levels = |alphas: [u8; 2]| {
        let white = ImageBuffer::from_fn(2, 1, |x, _| Rgba([255, 255, 255, alphas[x as usize]]));
        let levels = read("a.png", &encode(white, Png)).unwrap().resized((1, 2)).unwrap();
        [levels[[0, 0, 0]], levels[[0, 1, 0]]]
    };
    assert_eq!(levels([0, 128]), [0.0, 255.0]);
    assert_eq!(levels([0, 0]), [255.0, 255.0]);
}

#[test]
fn exif_turns_a_picture_upright() {
    let lying = encode(imageops::rotate270(&gradient()), Jpeg);
    let found = read("a.jpg", &turned_by_exif(&lying)).unwrap();
    assert!(difference(&found, &picture(&gradient())) < 12.0);
}

#[test]
fn data_after_the_end_of_a_jpeg_is_passed_over() {
    let jpeg = encode(gradient(), Jpeg);
    let with_trailer = [&jpeg[..], b"camera's own trailer"].concat();
    assert_eq!(read("a.jpg", &with_trailer).unwrap(), read("a.jpg", &jpeg).unwrap());
}

#[test]
fn colours_are_never_reported_as_degrees() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    gradient().save(&path).unwrap();
    let thermal = Thermal::default();
    let found = thermal.inspect(&path).unwrap();
    assert_eq!((&found["width"], &found["height"]), (&24.into(), &16.into()));
    assert!(found["min_celsius"].is_null() && found["max_celsius"].is_null());

    let records = thermal.read(&path).unwrap().records;
    let history = History::alone(Measured::of(&records[0]).unwrap());
    let inspection = history.latest.value.clone().into();
    let said = thermal.diagnose_without_model(&inspection).unwrap().to_string();
    let drawn = format!("{:?}", thermal.charts(&history).unwrap());
    assert!(said.starts_with("unknown") && !said.contains('°') && !drawn.contains('°'));
}

#[test]
fn the_pixel_limit_is_checked_on_the_header() {
    let mut bmp = encode(gradient(), Bmp);
    bmp[18..26].copy_from_slice(&[30_000_u32.to_le_bytes(); 2].concat());
    let message = read("huge.bmp", &bmp).unwrap_err().to_string();
    assert!(message.contains("huge.bmp") && message.contains("30000×30000"), "{message}");

    let mut options = PictureOptions::default();
    for (limit, fits) in [(383, false), (384, true)] {
        options.read.limits.pixels = limit;
        for format in [Png, Jpeg, Bmp, Tiff] {
            assert_eq!(
                Picture::from_bytes("a", &encode(gradient(), format), &options).is_ok(),
                fits
            );
        }
    }
}

#[test]
fn arrays_that_are_no_picture_are_refused() {
    let message = Picture::from_celsius(ndarray::array![[1.0, 2.0], [f32::NAN, 3.0]]).unwrap_err();
    assert!(message.to_string().contains("NaN in row 2, column 1"));
    assert!(Picture::from_celsius(ndarray::Array2::zeros((0, 3))).is_err());
    assert!(Picture::from_colours(ndarray::Array3::zeros((2, 2, 4))).is_err());
}
