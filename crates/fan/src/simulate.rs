//! The sound of an axial fan on a transformer: air, blade-pass tones and the core's hum, and three faults.

use std::path::Path;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_diagnosis::Result;
use trafodiag_dsp::Waveform;
use trafodiag_dsp::augment::add_noise;
use trafodiag_learning::{Simulator, Written};
use trafodiag_models::derive_seed;

use crate::bands::RATE_HZ;
use crate::settings::Fan;
use crate::synthesiser::{Curve, Synthesiser, amplitude, curve};

const SECONDS: f64 = 4.0;
const CLIPS_PER_UNIT: u64 = 3;

/// One fan in its place. Levels are in dB against the noise of its air stream.
struct Design {
    mains_hz: f64,
    turns_per_second: f64,
    blades: f64,
    balls: f64,
    resonance_hz: f64,
    air_corner_hz: f64,
    place: Curve,
    blade_db: f64,
    hum_db: f64,
    gain_db: f64,
}

impl Design {
    fn draw(seed: u64) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mains_hz = if rng.r#gen() { 50.0 } else { 60.0 };
        let (pole_pairs, slip) = (f64::from(rng.gen_range(2..=3)), rng.gen_range(0.025..0.06));
        Self {
            mains_hz,
            turns_per_second: mains_hz / pole_pairs * (1.0 - slip),
            blades: f64::from(rng.gen_range(4..=7)),
            balls: f64::from(rng.gen_range(7..=10)),
            resonance_hz: rng.gen_range(2000.0..5000.0),
            air_corner_hz: rng.gen_range(300.0..600.0),
            place: curve(9, 1.5, rng),
            blade_db: rng.gen_range(-5.0..-1.0),
            hum_db: rng.gen_range(-14.0..-6.0),
            gain_db: rng.gen_range(-40.0..-28.0),
        }
    }

    fn record(&self, faulty: bool, seed: u64) -> Result<Waveform> {
        let mut synthesiser = Synthesiser::new(SECONDS, RATE_HZ, seed);
        let turns = self.turns_per_second * synthesiser.rng.gen_range(0.995..1.005);
        let mut sound = synthesiser.noise(|hz| {
            self.place.at_hz(hz) - 10.0 * (1.0 + (hz / self.air_corner_hz).powi(2)).log10()
        });
        synthesiser.add_harmonics(&mut sound, self.blades * turns, 6, self.blade_db, 3.0);
        synthesiser.add_harmonics(&mut sound, 2.0 * self.mains_hz, 5, self.hum_db, 4.0);
        // Every fan has a trace of some fault, so the classes overlap at their edges.
        let fault_db = synthesiser.rng.gen_range(if faulty { -14.0..0.0 } else { -45.0..-22.0 });
        self.add_fault(&mut synthesiser, &mut sound, turns, fault_db);
        if synthesiser.rng.gen_bool(0.3) {
            let weather =
                if synthesiser.rng.r#gen() { synthesiser.rain() } else { synthesiser.wind() };
            add_noise(&mut sound, &weather, synthesiser.rng.gen_range(12.0..30.0))?;
        }
        let gain = amplitude(self.gain_db) as f32;
        Ok(Waveform::new(sound.into_iter().map(|sample| sample * gain).collect(), RATE_HZ)?)
    }

    /// Adds a pitted bearing, a rubbing blade or a loose mounting, at an RMS of about `level_db`.
    fn add_fault(
        &self,
        synthesiser: &mut Synthesiser,
        sound: &mut [f32],
        turns: f64,
        level_db: f64,
    ) {
        let (per_second, ring_hz, decay_seconds) = match synthesiser.rng.gen_range(0..3) {
            // The balls pass a pit in the outer race about 0.4 times their number in a turn.
            0 => (0.4 * self.balls * turns, self.resonance_hz, 1e-3),
            1 => (turns, 0.6 * self.resonance_hz, 2e-3),
            _ => {
                synthesiser.add_harmonics(sound, turns, 16, level_db - 3.0, 1.0);
                (turns, 0.3 * self.resonance_hz, 3e-3)
            }
        };
        // A ring of size a has the energy a² × decay / 4.
        let size = amplitude(level_db) * (4.0 / (per_second * decay_seconds)).sqrt();
        for strike in 0..(SECONDS * per_second) as usize {
            let start =
                (strike as f64 + synthesiser.rng.gen_range(0.0..0.03)) / per_second * RATE_HZ;
            let (size, ring_hz) = (
                size * synthesiser.rng.gen_range(0.6..1.4),
                ring_hz * synthesiser.rng.gen_range(0.9..1.1),
            );
            synthesiser.add_ring(&mut sound[start as usize..], size, ring_hz, decay_seconds);
        }
    }
}

impl Simulator for Fan {
    const CLASSES: &'static [&'static str] = &["normal", "malfunction"];
    const PRACTICE_COUNT: usize = 80;

    fn simulate(&self, label: &str, unit_seed: u64, seed: u64) -> Result<Waveform> {
        let class = Self::CLASSES.iter().position(|class| *class == label);
        let class = class.ok_or_else(|| Self::unknown_class(label))?;
        Design::draw(unit_seed).record(class > 0, seed)
    }

    #[cfg(feature = "files")]
    fn write(&self, clip: &Waveform, stem: &Path) -> Result<Written> {
        let file = stem.with_added_extension("wav");
        trafodiag_io::write_wav(&file, clip)?;
        Ok(Written { file, reference: None })
    }

    #[cfg(not(feature = "files"))]
    fn write(&self, _: &Waveform, stem: &Path) -> Result<Written> {
        Err(crate::pipeline::without_files(stem))
    }

    fn write_unit(&self, folder: &Path, label: &str, seed: u64) -> Result<()> {
        for clip in 1..=CLIPS_PER_UNIT {
            self.write(
                &self.simulate(label, seed, derive_seed(seed, clip))?,
                &folder.join(format!("clip{clip}")),
            )?;
        }
        Ok(())
    }
}
