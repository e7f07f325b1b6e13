//! Synthetic sounds: the weather and hum around a fan, and the parts that the simulator builds one from.

use std::f64::consts::TAU;

use rand::{Rng, RngCore, SeedableRng};
use rand_distr::{Exp1, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_dsp::{Complex32, noise};

/// A random smooth curve over 0..1: straight lines between Gaussian knots.
pub(crate) struct Curve(Vec<f64>);

impl Curve {
    pub fn at(&self, place: f64) -> f64 {
        let position = place.clamp(0.0, 1.0) * (self.0.len() - 1) as f64;
        let knot = (position as usize).min(self.0.len() - 2);
        self.0[knot] + (position - knot as f64) * (self.0[knot + 1] - self.0[knot])
    }

    /// The curve over the ten octaves from 20 Hz.
    pub fn at_hz(&self, hz: f64) -> f64 {
        self.at((hz / 20.0).log2() / 10.0)
    }
}

/// Draws a [`Curve`] of two or more knots with this standard deviation.
pub(crate) fn curve(knots: usize, deviation: f64, rng: &mut impl Rng) -> Curve {
    Curve((0..knots).map(|_| deviation * rng.sample::<f64, _>(StandardNormal)).collect())
}

pub(crate) fn amplitude(db: f64) -> f64 {
    (db * (std::f64::consts::LN_10 / 20.0)).exp()
}

/// Makes random sounds of one length and rate.
pub(crate) struct Synthesiser {
    pub len: usize,
    pub rate_hz: f64,
    pub rng: Xoshiro256PlusPlus,
}

impl Synthesiser {
    pub fn new(seconds: f64, rate_hz: f64, seed: u64) -> Self {
        Self {
            len: (seconds * rate_hz).ceil() as usize,
            rate_hz,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// Noise with an RMS of 1 whose spectrum has the shape `level_db(hz)`.
    pub fn noise(&mut self, level_db: impl Fn(f64) -> f64) -> Vec<f32> {
        // The shapes are smooth, so a coarse table spares most of their logarithms.
        let step = |hz: f64| (hz.sqrt() * 8.0) as usize;
        let table: Vec<f64> = (0..=step(self.rate_hz / 2.0))
            .map(|step| amplitude(level_db(((step as f64 + 0.5) / 8.0).powi(2).max(20.0))))
            .collect();
        noise::coloured(self.len, self.rate_hz, |hz| table[step(hz)], self.rng.next_u64())
    }

    /// Noise of a random slope, with random humps.
    pub fn coloured_noise(&mut self) -> Vec<f32> {
        let (slope, depth) = (self.rng.gen_range(-7.0..2.0), self.rng.gen_range(0.0..7.0));
        let humps = curve(11, depth, &mut self.rng);
        self.noise(|hz| slope * hz.log2() + humps.at_hz(hz))
    }

    /// A broad hiss, and single drops that ring.
    pub fn rain(&mut self) -> Vec<f32> {
        let (slope, humps) = (self.rng.gen_range(-4.0..1.0), curve(9, 3.0, &mut self.rng));
        let mut rain = self.noise(|hz| slope * hz.log2() + humps.at_hz(hz));
        let drops = self.rng.gen_range(4.0..80.0) * self.len as f64 / self.rate_hz;
        for _ in 0..drops as usize {
            let (start, size) =
                (self.rng.gen_range(0..self.len), 2.0 * self.rng.sample::<f64, _>(Exp1));
            let (hz, decay) =
                (self.rng.gen_range(1000.0..7000.0), self.rng.gen_range(0.5e-3..2.5e-3));
            self.add_ring(&mut rain[start..], size, hz, decay);
        }
        rain
    }

    /// A rumble that comes in gusts, like wind on a microphone or distant thunder.
    pub fn wind(&mut self) -> Vec<f32> {
        let (corner, order) = (self.rng.gen_range(50.0..400.0), self.rng.gen_range(2.0..5.0));
        let humps = curve(31, self.rng.gen_range(0.0..3.0), &mut self.rng);
        let mut wind = self.noise(|hz: f64| {
            humps.at_hz(hz)
                - 10.0 * ((1.0 + (hz / corner).powf(order)) * (1.0 + (30.0 / hz).powi(2))).log10()
        });
        let gusts = curve(2 + (self.len as f64 / self.rate_hz) as usize, 4.0, &mut self.rng);
        for (block, samples) in wind.chunks_mut(16).enumerate() {
            let gain = amplitude(gusts.at((block * 16) as f64 / self.len as f64)) as f32;
            samples.iter_mut().for_each(|sample| *sample *= gain);
        }
        wind
    }

    /// Adds harmonics of `hz`, the first at an RMS of `level_db`, each about `fall_db` below the one before.
    pub fn add_harmonics(
        &mut self,
        sound: &mut [f32],
        hz: f64,
        count: usize,
        level_db: f64,
        fall_db: f64,
    ) {
        for harmonic in
            (1..=count).take_while(|&harmonic| harmonic as f64 * hz < 0.45 * self.rate_hz)
        {
            let db = level_db - fall_db * (harmonic - 1) as f64 + self.rng.gen_range(-2.0..2.0);
            let (size, phase) = (2_f64.sqrt() * amplitude(db), self.rng.gen_range(0.0..TAU));
            let step = TAU * harmonic as f64 * hz / self.rate_hz;
            // sin(a + b) from one table of b, so that a block of samples needs one sine.
            let table: Vec<(f64, f64)> =
                (0..256).map(|n| (step * f64::from(n)).sin_cos()).collect();
            for (block, samples) in sound.chunks_mut(table.len()).enumerate() {
                let (sin, cos) = (phase + step * (block * table.len()) as f64).sin_cos();
                for (sample, (table_sin, table_cos)) in samples.iter_mut().zip(&table) {
                    *sample += (size * (sin * table_cos + cos * table_sin)) as f32;
                }
            }
        }
    }

    /// Adds, from the start of `sound`, a resonance that is struck once and falls by 1/e in `decay_seconds`.
    pub fn add_ring(&self, sound: &mut [f32], size: f64, hz: f64, decay_seconds: f64) {
        let samples = decay_seconds * self.rate_hz;
        let turn =
            Complex32::from_polar((-1.0 / samples).exp() as f32, (TAU * hz / self.rate_hz) as f32);
        let mut ring = Complex32::new(size as f32, 0.0);
        for sample in sound.iter_mut().take((6.0 * samples) as usize) {
            *sample += ring.im;
            ring *= turn;
        }
    }
}
