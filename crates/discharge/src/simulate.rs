//! Simulated records: one cycle of the mains at 1 MHz, from a resonant sensor on the tank.
//!
//! Every source is noise in a band, times an envelope. A discharge's envelope is damped bursts that
//! are locked to the mains. The sensor, the path to it and the background differ between units.

use std::f64::consts::TAU;
use std::ops::Range;
use std::path::Path;

use rand::{Rng, RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use trafodiag_diagnosis::Result;
use trafodiag_dsp::{Waveform, noise};
use trafodiag_learning::{Simulator, Written};

use crate::settings::Discharge;

const RATE_HZ: f64 = 1e6;
const SAMPLES: usize = 20_000;

/// What stays the same from one record of a transformer to the next.
struct Unit {
    mains_hz: f64,
    sensor_hz: f64,
    /// Oil and steel weaken what lies above this.
    path_corner_hz: f64,
    /// The background rises towards frequencies below this.
    rumble_hz: f64,
    /// Scales the frequencies of all its sources.
    pitch: f64,
    noise_volts: f64,
}

impl Unit {
    fn draw(seed: u64) -> Self {
        let mut random = Random::seed_from_u64(seed);
        Self {
            mains_hz: if random.gen_bool(0.7) { 50.0 } else { 60.0 },
            sensor_hz: random.gen_range(120e3..180e3),
            path_corner_hz: random.gen_range(150e3..400e3),
            rumble_hz: random.gen_range(5e3..15e3),
            pitch: random.gen_range(0.85..1.15),
            noise_volts: 10f64.powf(random.gen_range(-3.5..-2.5)),
        }
    }

    /// The gain from a source to the sensor's output.
    fn hearing(&self, hz: f64) -> f64 {
        (0.4 + resonance(hz, self.sensor_hz, 3.0)) / (1.0 + (hz / self.path_corner_hz).powi(2))
    }
}

/// The amplitude response of a band-pass resonator, which is 1 at its centre.
fn resonance(hz: f64, centre_hz: f64, quality: f64) -> f64 {
    (1.0 + (quality * (hz / centre_hz - centre_hz / hz)).powi(2)).sqrt().recip()
}

/// How a source's amplitude runs over time.
enum Envelope {
    /// Up to `most` bursts in each of these stretches of the mains cycle, in degrees.
    Bursts { phases: &'static [Range<f64>], most: usize, decay_seconds: f64 },
    /// Steady, with a ripple: at twice the mains frequency when no frequency is given.
    Ripple { hz: Option<Range<f64>>, depth: f64 },
}

struct Source {
    centre_hz: Range<f64>,
    quality: f64,
    /// The envelope's top over the background.
    level_db: Range<f64>,
    envelope: Envelope,
}

impl Source {
    fn of(label: &str) -> Result<Option<Self>> {
        let bursts = |phases, most, decay_seconds| Envelope::Bursts { phases, most, decay_seconds };
        let ripple = |hz, depth| Envelope::Ripple { hz, depth };
        let (centre_hz, quality, level_db, envelope) = match label {
            "none" => return Ok(None),
            // Equal electrodes fire at both voltage peaks; a needle over a plate mostly at one.
            "needle-needle" => (
                130e3..260e3,
                1.0,
                14.0..32.0,
                bursts(const { &[70.0..110.0, 250.0..290.0] }, 2, 150e-6),
            ),
            "needle-plate" => (
                90e3..180e3,
                1.0,
                14.0..32.0,
                bursts(const { &[245.0..270.0, 270.0..295.0] }, 1, 200e-6),
            ),
            // Along pressboard, discharges fire while the voltage rises, and are slower.
            "surface" => (
                50e3..120e3,
                1.0,
                14.0..32.0,
                bursts(const { &[10.0..90.0, 190.0..270.0] }, 5, 300e-6),
            ),
            "core" => (15e3..40e3, 3.0, 4.0..20.0, ripple(None, 0.9)),
            "oil-flow" => (20e3..60e3, 0.7, 0.0..16.0, ripple(Some(10.0..40.0), 0.2)),
            "fans" => (6e3..18e3, 2.0, 2.0..18.0, ripple(Some(80.0..200.0), 0.4)),
            "pumps" => (25e3..70e3, 1.8, 2.0..18.0, ripple(Some(140.0..350.0), 0.5)),
            _ => return Err(Discharge::unknown_class(label)),
        };
        Ok(Some(Self { centre_hz, quality, level_db, envelope }))
    }

    /// Its sound, in units of the background's RMS.
    fn sound(self, unit: &Unit, random: &mut Random) -> impl Iterator<Item = f32> + use<> {
        let centre_hz = unit.pitch * random.gen_range(self.centre_hz);
        let spectrum = |hz| resonance(hz, centre_hz, self.quality) * unit.hearing(hz);
        let carrier = noise::coloured(SAMPLES, RATE_HZ, spectrum, random.next_u64());
        let gain = 10f64.powf(random.gen_range(self.level_db) / 20.0);
        let envelope = self.envelope.draw(unit.mains_hz, random);
        carrier
            .into_iter()
            .zip(envelope)
            .map(move |(carrier, envelope)| carrier * (gain * envelope) as f32)
    }
}

impl Envelope {
    fn draw(self, mains_hz: f64, random: &mut Random) -> Vec<f64> {
        let start_turn: f64 = random.gen_range(0.0..1.0);
        match self {
            Self::Ripple { hz, depth } => {
                let step = hz.map_or(2.0 * mains_hz, |hz| random.gen_range(hz)) / RATE_HZ;
                let wave = |n: usize| 0.5 + 0.5 * (TAU * (start_turn + step * n as f64)).sin();
                (0..SAMPLES).map(|n| 1.0 - depth * wave(n)).collect()
            }
            Self::Bursts { phases, most, decay_seconds } => {
                let mut envelope = vec![0.0; SAMPLES];
                let decay = RATE_HZ * decay_seconds * random.gen_range(0.7..1.4);
                for phase in phases {
                    for _ in 0..random.gen_range(1..=most) {
                        let turn = (start_turn + random.gen_range(phase.clone()) / 360.0).fract();
                        let (onset, height) =
                            ((turn * RATE_HZ / mains_hz) as usize, random.gen_range(0.4..1.0));
                        for (n, value) in
                            envelope[onset..].iter_mut().take(8 * decay as usize).enumerate()
                        {
                            // The fast wave through the steel arrives first, then the one through the oil.
                            *value +=
                                height * (n as f64 / 20.0).min(1.0) * (-(n as f64) / decay).exp();
                        }
                    }
                }
                envelope
            }
        }
    }
}

impl Simulator for Discharge {
    const CLASSES: &'static [&'static str] =
        &["none", "needle-needle", "needle-plate", "surface", "core", "oil-flow", "fans", "pumps"];
    const PRACTICE_COUNT: usize = 480;

    fn simulate(&self, label: &str, unit_seed: u64, seed: u64) -> Result<Waveform> {
        let (unit, mut random) = (Unit::draw(unit_seed), Random::seed_from_u64(seed));
        let background = |hz: f64| 0.15 + 0.3 * unit.hearing(hz) + unit.rumble_hz / (hz + 10e3);
        let mut samples = noise::coloured(SAMPLES, RATE_HZ, background, random.next_u64());
        if let Some(source) = Source::of(label)? {
            let sound = source.sound(&unit, &mut random);
            samples.iter_mut().zip(sound).for_each(|(sample, sound)| *sample += sound);
        }
        samples.iter_mut().for_each(|sample| *sample *= unit.noise_volts as f32);
        Ok(Waveform::new(samples, RATE_HZ)?)
    }

    #[cfg(feature = "files")]
    fn write(&self, record: &Waveform, stem: &Path) -> Result<Written> {
        let file = stem.with_added_extension("wav");
        trafodiag_io::write_wav(&file, record)?;
        Ok(Written { file, reference: None })
    }

    #[cfg(not(feature = "files"))]
    fn write(&self, _: &Waveform, _: &Path) -> Result<Written> {
        Err(trafodiag_diagnosis::Error::unsuitable("a build without files", "the feature `files`"))
    }
}
