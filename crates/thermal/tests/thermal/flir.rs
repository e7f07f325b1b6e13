use image::{ImageBuffer, ImageFormat, Luma};
use ndarray::Array2;
use trafodiag_diagnosis::Severity;
use trafodiag_thermal::{Inspection, Overrides, Picture, PictureOptions, Thermal};

use crate::support::{difference, encode, figure, gradient, read, turned_by_exif, with_app1};

const WIDTH: u16 = 12;
const HEIGHT: u16 = 9;
const PLANCK: (f64, f64, f64, i32) = (15_000.0, 0.0125, 1400.0, -6000);

#[derive(Clone, Copy, Debug)]
pub enum Storage {
    LittleEndian,
    BigEndian,
    Png,
    SwappedPng,
}

/// A FLIR camera before a surface of emissivity 0.9 that reflects 10 °C, with no air between.
#[derive(Clone, Copy)]
pub struct Shot {
    pub storage: Storage,
    /// What the operator typed.
    pub emissivity: f32,
    pub reflected_celsius: f32,
    pub range_celsius: f32,
    /// The clock: seconds since 1970 in universal time, and the zone.
    pub seconds: u32,
    pub minutes_behind: i16,
}

pub const SHOT: Shot = Shot {
    storage: Storage::LittleEndian,
    emissivity: 0.9,
    reflected_celsius: 10.0,
    range_celsius: 120.0,
    seconds: 0,
    minutes_behind: 0,
};

fn surface() -> Picture {
    let shape = (HEIGHT.into(), WIDTH.into());
    Picture::from_celsius(Array2::from_shape_fn(shape, |(y, x)| {
        20.0 + 3.0 * y as f32 + 0.3 * x as f32
    }))
    .unwrap()
}

impl Shot {
    fn ordered<const N: usize>(self, mut little_endian: [u8; N]) -> [u8; N] {
        if matches!(self.storage, Storage::BigEndian) {
            little_endian.reverse();
        }
        little_endian
    }

    fn raw_record(self) -> Vec<u8> {
        let (r1, r2, b, o) = PLANCK;
        let signal = |celsius: f32| r1 / r2 / (b / (f64::from(celsius) + 273.15)).exp_m1();
        let count =
            |celsius| (0.9 * signal(celsius) + 0.1 * signal(10.0) - f64::from(o)).round() as u16;
        let counts = surface().celsius().unwrap().mapv(count);
        let png = |store: fn(u16) -> u16| {
            let pixel = |x, y| Luma([store(counts[[y as usize, x as usize]])]);
            encode(ImageBuffer::from_fn(WIDTH.into(), HEIGHT.into(), pixel), ImageFormat::Png)
        };
        let mut record = [2, WIDTH, HEIGHT].map(|short| self.ordered(short.to_le_bytes())).concat();
        record.resize(32, 0);
        record.extend(match self.storage {
            Storage::Png => png(|count| count),
            Storage::SwappedPng => png(u16::swap_bytes),
            _ => counts.iter().flat_map(|count| self.ordered(count.to_le_bytes())).collect(),
        });
        record
    }

    fn camera_record(self) -> Vec<u8> {
        let mut record = vec![0; 0x390];
        record[0x384..0x388].copy_from_slice(&self.ordered(self.seconds.to_le_bytes()));
        record[0x38C..0x38E].copy_from_slice(&self.ordered(self.minutes_behind.to_le_bytes()));
        record[..2].copy_from_slice(&self.ordered([2, 0]));
        record[0x308..0x30C].copy_from_slice(&self.ordered(PLANCK.3.to_le_bytes()));
        for (at, value) in [
            (0x20, self.emissivity),
            (0x28, self.reflected_celsius + 273.15),
            (0x2C, 293.15),
            (0x30, 293.15),
            (0x34, 1.0),
            (0x3C, 0.5),
            (0x58, PLANCK.0 as f32),
            (0x5C, PLANCK.2 as f32),
            (0x60, 1.0),
            (0x80, 1.9),
            (0x90, self.range_celsius + 273.15),
            (0x30C, PLANCK.1 as f32),
        ] {
            record[at..at + 4].copy_from_slice(&self.ordered(value.to_le_bytes()));
        }
        record
    }

    pub fn jpeg(self) -> Vec<u8> {
        let (raw, camera) = (self.raw_record(), self.camera_record());
        let header = [0x4646_4600, 0, 0, 0, 0, 100, 32, 2];
        let raw_entry = [0x01 << 16, 0, 0, 96, raw.len() as u32, 0, 0, 0];
        let camera_entry = [0x20 << 16, 0, 0, 96 + raw.len() as u32, camera.len() as u32, 0, 0, 0];
        let words = [header, raw_entry, camera_entry].into_iter().flatten();
        let file: Vec<u8> = words.flat_map(u32::to_be_bytes).chain(raw).chain(camera).collect();
        let (first, second) = file.split_at(500);
        let jpeg = encode(gradient(), ImageFormat::Jpeg);
        let jpeg = with_app1(&jpeg, &[b"FLIR\0\x01\x01\x01", second].concat());
        with_app1(&jpeg, &[b"FLIR\0\x01\0\x01", first].concat())
    }
}

#[test]
fn every_way_of_storing_counts_gives_the_surface_back() {
    for storage in [Storage::LittleEndian, Storage::BigEndian, Storage::Png, Storage::SwappedPng] {
        let found = read("a.jpg", &Shot { storage, ..SHOT }.jpeg()).unwrap();
        assert!(difference(&found, &surface()) < 0.01, "{storage:?}");
        assert_eq!((found.radiometry().unwrap().emissivity, found.doubts()), (0.9, &[][..]));
    }
}

#[test]
fn exif_turns_the_temperatures_too() {
    let spot =
        read("a.jpg", &turned_by_exif(&SHOT.jpeg())).unwrap().hot_spot(None).unwrap().unwrap();
    assert_eq!((spot.x, spot.y), (0, usize::from(WIDTH) - 1));
}

#[test]
fn absurd_parameters_are_read_shown_flagged_and_can_be_overridden() {
    let overrides =
        Overrides { emissivity: Some(0.9), reflected_celsius: Some(10.0), ..Overrides::default() };
    for (shot, parameter) in [
        (Shot { emissivity: 0.01, ..SHOT }, "emissivity"),
        (Shot { emissivity: 0.0, ..SHOT }, "emissivity"),
        (Shot { emissivity: 95.0, ..SHOT }, "emissivity"),
        (Shot { reflected_celsius: -273.15, ..SHOT }, "reflected"),
        (Shot { reflected_celsius: 1500.0, ..SHOT }, "reflected"),
    ] {
        let picture = read("a.jpg", &shot.jpeg()).unwrap();
        assert!(picture.doubts()[0].contains(parameter), "{:?}", picture.doubts());
        let inspection = Inspection { references: vec![picture.clone()], picture };
        let diagnosis = Thermal::default().diagnose_without_model(&inspection).unwrap();
        assert_ne!(diagnosis.severity, Severity::Good);
        let setting = Some(trafodiag_io::Setting::Radiometry);
        assert!(diagnosis.indications.iter().any(|doubt| doubt.setting == setting));
        assert_eq!(figure(&diagnosis, "emissivity").unwrap() as f32, shot.emissivity);

        let options = PictureOptions { overrides, ..PictureOptions::default() };
        let mended = Picture::from_bytes("a.jpg", &shot.jpeg(), &options).unwrap();
        assert!(difference(&mended, &surface()) < 0.01 && mended.doubts().is_empty());
    }
}

#[test]
fn an_impossible_override_is_refused() {
    let overrides = Overrides { emissivity: Some(95.0), ..Overrides::default() };
    let options = PictureOptions { overrides, ..PictureOptions::default() };
    let message = Picture::from_bytes("a.jpg", &SHOT.jpeg(), &options).unwrap_err().to_string();
    assert!(message.contains("found emissivity 95, but need 0.01 to 1"), "{message}");
}

#[test]
fn heat_beyond_the_cameras_range_is_flagged() {
    let picture = read("a.jpg", &Shot { range_celsius: 40.0, ..SHOT }.jpeg()).unwrap();
    assert!(picture.doubts()[0].contains("range of 40 °C"));
}

#[test]
fn a_lost_segment_is_refused_and_not_read_as_colours() {
    let mut jpeg = SHOT.jpeg();
    jpeg[6] = b'X';
    assert!(read("a.jpg", &jpeg).unwrap_err().to_string().contains("segment missing"));
}
