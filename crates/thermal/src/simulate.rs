//! The paper's bench: a small dry transformer with a share of its winding shorted.
//!
//! The winding is a fin along its height: it conducts, and loses heat to the air, so the excess
//! temperature θ obeys θ − λ²·θ″ = source. Load current heats it evenly, and the current that
//! circulates in shorted turns heats their band. The core has its own loss and takes some of the
//! winding's.

use std::path::Path;

use ndarray::Array2;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_diagnosis::{Error, Result};
use trafodiag_io::{CsvWriter, write_atomically};
use trafodiag_learning::{Simulator, Written};
use trafodiag_models::derive_seed;

use crate::picture::{Inspection, Picture};
use crate::pipeline::Thermal;

const SHAPE: (usize, usize) = (60, 80);
/// Half the width and height of the winding, and of the core, in halves of the core's height.
const WINDING: (f64, f64) = (0.55, 0.6);
const CORE: (f64, f64) = (1.15, 1.0);
/// The detector's noise, K.
const NOISE: f64 = 0.06;

/// One transformer under its load, and the camera before it.
struct Bench {
    ambient_celsius: f64,
    /// The rises, K, that the core's loss, the load and a short's current would each give alone.
    core_rise: f64,
    load_rise: f64,
    short_rise: f64,
    /// λ, in winding heights.
    spreading: f64,
    /// The core's centre, and half its height, in pixels.
    centre: (f64, f64),
    scale: f64,
}

impl Bench {
    fn draw(unit_seed: u64, rng: &mut impl Rng) -> Self {
        let mut unit = Xoshiro256PlusPlus::seed_from_u64(unit_seed);
        let insulation = unit.gen_range(0.93..1.07);
        let load: f64 = unit.gen_range(0.8..1.0) + rng.gen_range(-0.08..0.08);
        Self {
            ambient_celsius: unit.gen_range(15.0..28.0) + rng.gen_range(-3.0..3.0),
            core_rise: insulation * unit.gen_range(9.0..12.0),
            load_rise: insulation * 18.0 * load.powi(2),
            short_rise: insulation * rng.gen_range(26.0..34.0),
            spreading: unit.gen_range(0.15..0.25),
            centre: (29.5 + rng.gen_range(-2.0..2.0), 39.5 + rng.gen_range(-4.0..4.0)),
            scale: unit.gen_range(19.0..23.0),
        }
    }

    /// The rise at `height` (0 to 1) of a winding whose lowest `shorted` share is shorted: the
    /// fin's solution for a band of source between insulated ends.
    fn winding_rise(&self, height: f64, shorted: f64) -> f64 {
        let (z, band, length) =
            (height / self.spreading, shorted / self.spreading, 1.0 / self.spreading);
        let share = if z < band {
            1.0 - (length - band).sinh() * z.cosh() / length.sinh()
        } else {
            band.sinh() * (length - z).cosh() / length.sinh()
        };
        // Air that has been warmed below cools the top less.
        (self.load_rise + self.short_rise * share) * (0.92 + 0.16 * height)
    }

    /// The rise at a point `right` of the core's centre and `up` from it.
    fn rise(&self, right: f64, up: f64, shorted: f64) -> f64 {
        let beyond = |(width, height): (f64, f64)| (right.abs() - width).max(up.abs() - height);
        // Edges are blurred over a pixel, as by the lens.
        let cover = |outline| (0.5 - beyond(outline) * self.scale).clamp(0.0, 1.0);
        let winding = self.winding_rise((0.5 + up / (2.0 * WINDING.1)).clamp(0.0, 1.0), shorted);
        let core = self.core_rise + 0.25 * winding * (-beyond(WINDING).max(0.0) / 0.5).exp();
        let plume = 0.05 * core * (-beyond(CORE).max(0.0) / 0.3).exp();
        // A round winding is seen aslant towards its sides, where it emits less.
        let facing = 1.0 - 0.1 * (right / WINDING.0).clamp(-1.0, 1.0).powi(2);
        let behind = plume + (core - plume) * cover(CORE);
        behind + (winding * facing - behind) * cover(WINDING)
    }

    fn picture(&self, shorted: f64, rng: &mut impl Rng) -> Result<Picture> {
        Picture::from_celsius(Array2::from_shape_fn(SHAPE, |(y, x)| {
            let (right, up) = (x as f64 - self.centre.1, self.centre.0 - y as f64);
            let rise = self.rise(right / self.scale, up / self.scale, shorted);
            let celsius =
                self.ambient_celsius + rise + NOISE * rng.sample::<f64, _>(StandardNormal);
            ((celsius * 100.0).round() / 100.0) as f32
        }))
    }
}

/// The share of the winding that a class has shorted.
fn shorted_share(label: &str) -> Result<f64> {
    if !Thermal::CLASSES.contains(&label) {
        return Err(Thermal::unknown_class(label));
    }
    let percent = label.strip_prefix("short-").and_then(|percent| percent.parse().ok());
    Ok(percent.unwrap_or(0.0) / 100.0)
}

impl Simulator for Thermal {
    /// The number is the percentage of the turns that are shorted.
    const CLASSES: &'static [&'static str] = &[
        "healthy",
        "short-13",
        "short-26",
        "short-40",
        "short-53",
        "short-66",
        "short-80",
        "short-93",
        "short-100",
    ];
    const PRACTICE_COUNT: usize = 270;

    fn simulate(&self, label: &str, unit_seed: u64, seed: u64) -> Result<Inspection> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Ok(Bench::draw(unit_seed, &mut rng).picture(shorted_share(label)?, &mut rng)?.into())
    }

    /// Writes the picture's temperatures as a CSV matrix.
    fn write(&self, inspection: &Inspection, stem: &Path) -> Result<Written> {
        let celsius = inspection.picture.celsius();
        let celsius = celsius
            .ok_or_else(|| Error::unsuitable("a palette picture", "temperatures to write"))?;
        let mut bytes = Vec::new();
        let mut table = CsvWriter::new(&mut bytes);
        table.text("Unit: Celsius")?;
        table.end_row()?;
        for row in celsius.rows() {
            row.iter()
                .try_for_each(|&value| table.number((f64::from(value) * 100.0).round() / 100.0))?;
            table.end_row()?;
        }
        table.finish()?;
        let file = stem.with_added_extension("csv");
        write_atomically(&file, &bytes)?;
        Ok(Written { file, reference: None })
    }

    /// Writes a picture, and as its reference one of a healthy twin under the same load.
    fn write_unit(&self, folder: &Path, label: &str, seed: u64) -> Result<()> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(derive_seed(seed, 0));
        let bench = Bench::draw(seed, &mut rng);
        for (name, shorted) in [("today", shorted_share(label)?), ("reference", 0.0)] {
            self.write(&bench.picture(shorted, &mut rng)?.into(), &folder.join(name))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_winding_loses_the_heat_that_the_short_makes() {
        let mut bench = Bench::draw(1, &mut Xoshiro256PlusPlus::seed_from_u64(2));
        (bench.load_rise, bench.short_rise) = (0.0, 1.0);
        for shorted in [0.0, 0.13, 0.66, 1.0] {
            let heights = (0..1000).map(|step| (f64::from(step) + 0.5) / 1000.0);
            let lost = heights.map(|z| bench.winding_rise(z, shorted) / (0.92 + 0.16 * z));
            assert!((lost.sum::<f64>() / 1000.0 - shorted).abs() < 1e-5);
        }
    }
}
