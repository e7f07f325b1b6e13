//! Simulated transformers in their yard, as a camera sees them on different days.
//!
//! Nothing here shares code or constants with the product. Parts follow the load by different
//! powers, the sun warms one side, and the sky is far colder than the air.

use ndarray::Array2;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

pub type Random = Xoshiro256PlusPlus;

pub fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// What is wrong with a unit. Rises are in K.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    None,
    Terminal(usize, f32),
    Bushing(usize, f32),
    TankPatch(f32),
    /// So many radiators keep only this share of their rise.
    ColdRadiators(usize, f32),
}

/// A transformer's shape. Lengths are in widths of the frame, from its centre, with y downwards.
#[derive(Clone, Debug)]
pub struct Unit {
    half_width: f32,
    lid: f32,
    tank_height: f32,
    bushing_height: f32,
    bushing_half_width: f32,
    spacing: f32,
    radiators: usize,
    has_fins: bool,
    has_conservator: bool,
    /// The rises at full load, K, of the top oil and of a terminal over its bushing.
    oil_rise: f32,
    terminal_rise: f32,
    bushing_share: f32,
    /// The share of the rise that is lost from the top to the bottom.
    cooling: f32,
}

/// The weather, the load and the camera of one visit.
#[derive(Clone, Debug)]
pub struct Day {
    pub air: f32,
    pub load: f32,
    pub shape: (usize, usize),
    pub shift: (f32, f32),
    pub zoom: f32,
    sun: f32,
    /// How far the sky is below the air, K, and where the clouds are.
    sky: f32,
    clouds: f32,
    horizon: f32,
    turn: f32,
    noise: f32,
    stuck_pixels: usize,
}

impl Unit {
    pub fn draw(rng: &mut Random) -> Self {
        let half_width = rng.gen_range(0.18..0.33);
        Self {
            half_width,
            lid: rng.gen_range(-0.08..-0.03),
            tank_height: rng.gen_range(0.1..0.16),
            bushing_height: rng.gen_range(0.1..0.17),
            bushing_half_width: rng.gen_range(0.012..0.024),
            spacing: half_width * rng.gen_range(0.45..0.7),
            radiators: rng.gen_range(3..7),
            has_fins: rng.gen_bool(0.4),
            has_conservator: rng.gen_bool(0.5),
            oil_rise: rng.gen_range(35.0..60.0),
            terminal_rise: rng.gen_range(0.0..8.0),
            bushing_share: rng.gen_range(0.15..0.4),
            cooling: rng.gen_range(0.0..0.35),
        }
    }

    /// Where the terminal of a phase is, as `(y, x)`.
    pub fn terminal(&self, phase: usize) -> (f32, f32) {
        (self.lid - self.bushing_height, (phase as f32 - 1.0) * self.spacing)
    }

    /// The rise over the air at a place, or none where the background shows.
    fn rise(&self, y: f32, x: f32, load: f32, flaw: Flaw) -> Option<f32> {
        let oil = self.oil_rise * (0.2 + 0.8 * load * load).powf(0.8);
        let below = y - self.lid;
        if below >= 0.0 {
            let down = (below - self.tank_height - 0.012) / 0.14;
            let along = (x / self.half_width + 1.0) / 2.0 * self.radiators as f32;
            if x.abs() > self.half_width || down > 1.0 {
                return None;
            } else if below < self.tank_height {
                let distance = (below - self.tank_height / 2.0).hypot(x - 0.4 * self.half_width);
                let patch = if let Flaw::TankPatch(rise) = flaw { rise } else { 0.0 };
                let patch = patch * (-(distance / 0.03).powi(2)).exp();
                return Some(oil * (1.0 - 0.4 * self.cooling * below / self.tank_height) + patch);
            } else if down < 0.0 || (along.fract() - 0.5).abs() > 0.4 {
                return None;
            }
            let kept = match flaw {
                Flaw::ColdRadiators(count, kept) if (along as usize) < count => kept,
                _ => 1.0,
            };
            let fin = if self.has_fins && (x * 45.0).rem_euclid(1.0) < 0.4 { 0.6 } else { 1.0 };
            return Some(kept * fin * (0.9 * oil - 3.0) * (1.0 - self.cooling * down));
        }
        for phase in 0..3 {
            let (top, centre) = self.terminal(phase);
            let shed = 1.0 + 0.2 * (y * 350.0).sin();
            let is_terminal = (y - top).abs() < 0.014 && (x - centre).abs() < 0.014;
            if is_terminal || y > top && (x - centre).abs() < self.bushing_half_width * shed {
                let from_terminal = (-(y - top - 0.014).max(0.0) / 0.012).exp();
                let own = oil * self.bushing_share * (1.0 + 0.3 * below / self.bushing_height);
                let extra = match flaw {
                    Flaw::Terminal(which, rise) if which == phase => rise * from_terminal,
                    Flaw::Bushing(which, rise) if which == phase => rise,
                    _ => 0.0,
                };
                return Some(own + self.terminal_rise * load * load * from_terminal + extra);
            }
        }
        let is_conservator = (below + 0.07).hypot(x - self.half_width - 0.03) < 0.05;
        (self.has_conservator && is_conservator).then_some(0.45 * oil)
    }

    /// The temperatures in °C that the camera gives.
    pub fn picture(&self, day: &Day, flaw: Flaw, rng: &mut Random) -> Array2<f32> {
        let (height, width) = day.shape;
        let at = |row: f32, column: f32| {
            let scale = width as f32 * day.zoom;
            let (v, u) =
                ((row - height as f32 / 2.0) / scale, (column - width as f32 / 2.0) / scale);
            let (y, x) = (v + day.turn * u + day.shift.0, u - day.turn * v + day.shift.1);
            let cloud =
                ((9.0 * x + day.clouds).sin() * (14.0 * y + 2.0 * day.clouds).cos()).max(0.0);
            day.air
                + match self.rise(y, x, day.load, flaw) {
                    Some(rise) => rise + day.sun.abs() * (0.5 + day.sun.signum() * x / 0.7),
                    None if y > day.horizon => day.sun.abs() * (0.6 + 0.4 * (20.0 * x).sin()),
                    None => -day.sky * (0.7 - y) * (1.0 - 0.8 * cloud),
                }
        };
        // Four samples to a pixel, a little wider apart than its own size, stand for the lens.
        let mut celsius = Array2::from_shape_fn(day.shape, |(row, column)| {
            let corners = [(0.1, 0.1), (0.1, 0.9), (0.9, 0.1), (0.9, 0.9)];
            let sum: f32 = corners.iter().map(|(v, u)| at(row as f32 + v, column as f32 + u)).sum();
            sum / 4.0 + day.noise * rng.sample::<f32, _>(StandardNormal)
        });
        for _ in 0..day.stuck_pixels {
            let level = if rng.gen_bool(0.7) { rng.gen_range(70.0..200.0) } else { -40.0 };
            celsius[[rng.gen_range(0..height), rng.gen_range(0..width)]] = level;
        }
        celsius
    }
}

impl Day {
    pub fn draw(rng: &mut Random) -> Self {
        let shapes = [(90, 120), (120, 160), (120, 160), (156, 206), (192, 256), (256, 320)];
        Self {
            air: rng.gen_range(-10.0..35.0),
            load: rng.gen_range(0.5..1.0),
            shape: shapes[rng.gen_range(0..shapes.len())],
            shift: (rng.gen_range(-0.04..0.04), rng.gen_range(-0.07..0.07)),
            zoom: rng.gen_range(0.87..1.15),
            sun: if rng.gen_bool(0.4) { rng.gen_range(-4.0..4.0) } else { 0.0 },
            sky: if rng.gen_bool(0.6) { rng.gen_range(5.0..45.0) } else { 0.0 },
            clouds: rng.gen_range(0.0..6.0),
            horizon: rng.gen_range(-0.1..0.25),
            turn: rng.gen_range(-0.03..0.03),
            noise: rng.gen_range(0.05..0.5),
            stuck_pixels: rng.gen_range(0..4),
        }
    }

    /// The same visit, with the camera held a little differently.
    pub fn again(&self, rng: &mut Random) -> Self {
        let Self { shift, zoom, turn, .. } = Self::draw(rng);
        Self { shift, zoom, turn, ..self.clone() }
    }
}
