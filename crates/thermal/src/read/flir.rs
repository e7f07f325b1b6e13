//! The radiometric data in a FLIR JPEG: an "FFF" file spread over APP1 segments, laid out as
//! ExifTool's FLIR tag tables describe it.

use image::ColorType;
use image::metadata::Orientation;
use ndarray::Array2;
use trafodiag_io::Limits;

use super::bitmap::Bitmap;
use super::calibration::{Calibration, ZERO_CELSIUS};
use super::decode::{self, check_size};
use super::taken::Taken;
use crate::picture::Picture;
use crate::radiometry::{Overrides, Radiometry};
use trafodiag_diagnosis::{Error, Result};

const RAW_DATA: u16 = 0x01;
const CAMERA_INFO: u16 = 0x20;
const DIRECTORY_ENTRY: usize = 32;
const RAW_HEADER: usize = 32;

/// The temperatures in a JPEG with these APP1 segments, unless it holds none.
pub(super) fn read(
    segments: &[&[u8]],
    orientation: Orientation,
    overrides: &Overrides,
    limits: &Limits,
) -> Result<Option<Picture>> {
    let Some(file) = join(segments)? else { return Ok(None) };
    let Some(raw) = record(&file, RAW_DATA)? else { return Ok(None) };
    let camera = record(&file, CAMERA_INFO)?.ok_or_else(|| damaged("no calibration"))?;
    let (calibration, mut scene) = (calibration(camera)?, scene(camera)?);
    let mut doubts = scene.settle(overrides)?;
    let celsius = calibration
        .temperatures(&counts(raw, orientation, limits)?, &scene, &mut doubts)
        .ok_or_else(|| damaged("a calibration that gives no temperatures"))?;
    let picture = Picture::from_celsius(celsius)?.measured_with(scene, doubts);
    Ok(Some(Taken::stamp(taken(camera), picture)))
}

/// The camera keeps seconds since 1970 in universal time, and the minutes that its zone is behind.
fn taken(camera: Fields) -> Option<Taken> {
    let behind = i16::from_le_bytes(camera.little_endian(0x38C).ok()?);
    let seconds = camera.size(0x384).ok()? as i64 - 60 * i64::from(behind);
    let moment = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::from_second(seconds).ok()?);
    Taken::new(moment.date(), Some(moment.time()))
}

fn damaged(what: &str) -> Error {
    Error::unsuitable(format!("FLIR data with {what}"), "the file as the camera saved it")
}

fn join(segments: &[&[u8]]) -> Result<Option<Vec<u8>>> {
    let mut parts: Vec<_> = segments
        .iter()
        .filter_map(|segment| match segment {
            [b'F', b'L', b'I', b'R', 0, _, index, last, part @ ..] => Some((*index, *last, part)),
            _ => None,
        })
        .collect();
    parts.sort_by_key(|part| part.0);
    let Some(&(_, last, _)) = parts.first() else { return Ok(None) };
    if !parts.iter().map(|part| part.0).eq(0..=last) {
        return Err(damaged("a segment missing"));
    }
    Ok(Some(parts.iter().map(|part| part.2).collect::<Vec<_>>().concat()))
}

/// Bytes, and the order of the numbers in them.
#[derive(Clone, Copy)]
struct Fields<'a> {
    bytes: &'a [u8],
    big_endian: bool,
}

impl<'a> Fields<'a> {
    fn slice(&self, start: usize, length: usize) -> Result<&'a [u8]> {
        let slice = self.bytes.get(start..).and_then(|rest| rest.get(..length));
        slice.ok_or_else(|| damaged("a record cut short"))
    }

    fn little_endian<const N: usize>(&self, at: usize) -> Result<[u8; N]> {
        let bytes = self.slice(at, N)?;
        Ok(std::array::from_fn(|i| bytes[if self.big_endian { N - 1 - i } else { i }]))
    }

    fn short(&self, at: usize) -> Result<u16> {
        self.little_endian(at).map(u16::from_le_bytes)
    }

    fn size(&self, at: usize) -> Result<usize> {
        Ok(u32::from_le_bytes(self.little_endian(at)?) as usize)
    }

    fn float(&self, at: usize) -> Result<f64> {
        Ok(f32::from_le_bytes(self.little_endian(at)?).into())
    }

    fn celsius(&self, at: usize) -> Result<f64> {
        Ok(self.float(at)? - ZERO_CELSIUS)
    }
}

fn record(file: &[u8], kind: u16) -> Result<Option<Fields<'_>>> {
    let mut header = Fields { bytes: file, big_endian: true };
    // The format's version, 100 to 199, shows the byte order.
    header.big_endian = (100..200).contains(&header.size(0x14)?);
    let length = header.size(0x1C)?.saturating_mul(DIRECTORY_ENTRY);
    for bytes in header.slice(header.size(0x18)?, length)?.chunks(DIRECTORY_ENTRY) {
        let entry = Fields { bytes, ..header };
        if entry.short(0)? == kind {
            let bytes = header.slice(entry.size(0x0C)?, entry.size(0x10)?)?;
            // Each record begins with a small number in its own byte order.
            return Ok(Some(Fields { bytes, big_endian: bytes.first() == Some(&0) }));
        }
    }
    Ok(None)
}

fn scene(camera: Fields) -> Result<Radiometry> {
    // Rounded, so that 0.95 is shown as it was typed and not as its nearest `f32`.
    let typed = |value: f64| (value * 1e4).round() / 1e4;
    let humidity = camera.float(0x3C)?;
    Ok(Radiometry {
        emissivity: typed(camera.float(0x20)?),
        distance_metres: typed(camera.float(0x24)?),
        reflected_celsius: typed(camera.celsius(0x28)?),
        air_celsius: typed(camera.celsius(0x2C)?),
        window_celsius: typed(camera.celsius(0x30)?),
        window_transmission: typed(camera.float(0x34)?),
        // Some cameras keep a share, others a percentage.
        humidity_percent: typed(if humidity > 2.0 { humidity } else { humidity * 100.0 }),
    })
}

fn calibration(camera: Fields) -> Result<Calibration> {
    Ok(Calibration {
        r1: camera.float(0x58)?,
        b: camera.float(0x5C)?,
        f: camera.float(0x60)?,
        alpha: [camera.float(0x70)?, camera.float(0x74)?],
        beta: [camera.float(0x78)?, camera.float(0x7C)?],
        x: camera.float(0x80)?,
        highest_celsius: camera.celsius(0x90)?,
        o: i32::from_le_bytes(camera.little_endian(0x308)?).into(),
        r2: camera.float(0x30C)?,
    })
}

/// The detector's counts, which are kept either plain or as a 16-bit PNG.
fn counts(raw: Fields, orientation: Orientation, limits: &Limits) -> Result<Array2<u16>> {
    let (width, height) = (u32::from(raw.short(2)?), u32::from(raw.short(4)?));
    check_size((width, height), limits)?;
    let data = raw.bytes.get(RAW_HEADER..).unwrap_or_default();
    let pixels = width as usize * height as usize;
    let counts = if data.starts_with(b"\x89PNG") {
        let png = decode::decode(decode::open(data, limits)?)?.counts();
        let png = png.ok_or_else(|| damaged("counts that are not 16-bit"))?;
        unswapped(png.into_raw_vec_and_offset().0)
    } else if data.len() / 2 >= pixels {
        (0..pixels).map(|pixel| raw.short(RAW_HEADER + 2 * pixel)).collect::<Result<_>>()?
    } else {
        return Err(Error::unsuitable(
            "FLIR counts that are cut short or in an unknown compression",
            "plain or PNG counts; export the temperatures as CSV instead",
        ));
    };
    Bitmap::of_words((width, height), ColorType::L16, &counts)
        .and_then(|counts| counts.upright(orientation).counts())
        .ok_or_else(|| damaged("counts of the wrong size"))
}

/// Most cameras write their PNG's bytes the wrong way round, and nothing says which do. The right
/// way is the one in which neighbouring pixels are alike.
fn unswapped(counts: Vec<u16>) -> Vec<u16> {
    let roughness = |counts: &[u16]| -> u64 {
        counts.windows(2).map(|pair| u64::from(pair[0].abs_diff(pair[1]))).sum()
    };
    let swapped: Vec<u16> = counts.iter().map(|count| count.swap_bytes()).collect();
    if roughness(&swapped) <= roughness(&counts) { swapped } else { counts }
}
