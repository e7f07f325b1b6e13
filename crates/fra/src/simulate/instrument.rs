//! Analysers: their frequency grids and their noise.

use num_complex::Complex64;
use trafodiag_diagnosis::Result;
use trafodiag_features::logarithmic_edges;

use super::draw::Draw;
use super::ladder::Ladder;
use crate::sweep::{Sweep, polar};

/// The frequencies of one sweep, in Hz.
pub(super) fn grid(draw: &mut Draw) -> Vec<f64> {
    if draw.chance(0.05) {
        let step_khz = draw.one_of(&[1, 2]);
        return (1..=1000).step_by(step_khz).map(|khz| 1e3 * f64::from(khz)).collect();
    }
    let usual = draw.chance(0.9);
    let from = if usual { draw.one_of(&[5.0, 10.0, 20.0, 20.0]) } else { draw.log(50.0, 1e3) };
    let to = if usual { draw.one_of(&[1e6, 2e6, 2e6, 2e6]) } else { draw.log(400e3, 2e6) };
    let points = ((to / from).log10() * draw.log(40.0, 200.0)) as usize;
    logarithmic_edges(from, to, points - 1)
}

pub(super) struct Instrument {
    /// The standard deviation of the noise that is always there, as a ratio of voltages.
    floor: f64,
    /// Above this the receiver's bandwidth, and so the floor, grows.
    widening_hz: f64,
    /// How many floors the mains adds around its first and third harmonic.
    hum: f64,
    /// The standard deviation of the noise that grows with the signal, as a share of it.
    jitter: f64,
    records_phase: bool,
}

impl Instrument {
    /// An instrument whose floor lies at least 30 dB under a signal of `weak_db`.
    pub fn draw(draw: &mut Draw, weak_db: f64) -> Self {
        Self {
            floor: 10_f64.powf(draw.uniform(-135.0, -100.0).min(weak_db - 30.0) / 20.0),
            widening_hz: draw.log(10e3, 10e6),
            hum: draw.log(0.1, 10.0),
            jitter: draw.log(1e-4, 0.03),
            records_phase: draw.chance(0.6),
        }
    }

    pub fn measure(&self, ladder: &Ladder, grid_hz: Vec<f64>, draw: &mut Draw) -> Result<Sweep> {
        let calibration = draw.log(1e-4, 0.01);
        let gain = draw.wobble(calibration);
        let read = |(&hz, Complex64 { re, im }): (&f64, Complex64)| {
            let hums = (48.0..62.0).contains(&hz) || (148.0..182.0).contains(&hz);
            let floor = self.floor * if hums { 1.0 + self.hum } else { 1.0 };
            let steady = floor * floor * (1.0 + hz / self.widening_hz);
            let noise = (steady + self.jitter * self.jitter * (re * re + im * im)).sqrt();
            polar(gain * re + noise * draw.normal(), gain * im + noise * draw.normal())
        };
        let (db, degrees) = grid_hz.iter().zip(ladder.response(&grid_hz)).map(read).unzip();
        Sweep::new(grid_hz, db, self.records_phase.then_some(degrees))
    }
}
