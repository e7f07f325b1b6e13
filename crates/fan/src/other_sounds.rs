//! The signatures of sounds that are no fan, and of a sound as other microphones would hear it.

use std::sync::{Arc, Mutex, PoisonError};

use ndarray::Array2;
use rand::Rng;
use rayon::prelude::*;
use trafodiag_diagnosis::Result;
use trafodiag_dsp::Moments;

use crate::bands::SHORTEST_SECONDS;
use crate::signature::{self, Signature, THIRDS, recolour};
use crate::synthesiser::{Synthesiser, curve};

const SOUNDS: u64 = 96;
const COLOURINGS: usize = 4;
const RATES_KEPT: usize = 4;

/// The signatures of coloured noise, rain, wind, and a transformer's hum with its fans stopped.
/// They depend on the rate alone, so every fold and every model at that rate shares them.
pub(crate) fn other_sounds(signature: &Signature, rate_hz: f64) -> Result<Arc<Array2<f64>>> {
    static KEPT: Mutex<Vec<(f64, Arc<Array2<f64>>)>> = Mutex::new(Vec::new());
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, known)) = kept().iter().find(|(known_hz, _)| *known_hz == rate_hz) {
        return Ok(known.clone());
    }
    // The lock is not held meanwhile: a waiting rayon thread could be handed a fold that needs it.
    let made = Arc::new(synthesise(signature, rate_hz)?);
    let mut kept = kept();
    kept.retain(|(known_hz, _)| *known_hz != rate_hz);
    kept.insert(0, (rate_hz, made.clone()));
    kept.truncate(RATES_KEPT);
    Ok(made)
}

fn synthesise(signature: &Signature, rate_hz: f64) -> Result<Array2<f64>> {
    let coloured = |index: u64| -> Result<[[f64; signature::WIDTH]; COLOURINGS]> {
        let seconds = SHORTEST_SECONDS * [1.0, 2.0, 4.0, 4.0][(index / 6 % 4) as usize];
        let mut synthesiser = Synthesiser::new(seconds, rate_hz, index);
        let mut sound = match index % 6 {
            0 => synthesiser.rain(),
            1 | 2 => synthesiser.wind(),
            _ => synthesiser.coloured_noise(),
        };
        if index % 6 == 5 {
            let rng = &mut synthesiser.rng;
            let (hz, level_db, fall_db) = (
                if rng.r#gen() { 100.0 } else { 120.0 },
                rng.gen_range(-10.0..15.0),
                rng.gen_range(2.0..8.0),
            );
            synthesiser.add_harmonics(&mut sound, hz, 8, level_db, fall_db);
        }
        let mut rows = [signature.of(&sound, Moments::of(&sound).variance)?.signature; COLOURINGS];
        rows[1..].iter_mut().for_each(|row| recolour_at_random(row, 6.0, &mut synthesiser.rng));
        Ok(rows)
    };
    let rows = (0..SOUNDS).into_par_iter().map(coloured).collect::<Result<Vec<_>>>()?;
    Ok(ndarray::arr2(rows.as_flattened()))
}

/// Tilts and bends the spectrum of a signature by about `deviation_db`.
pub(crate) fn recolour_at_random(signature: &mut [f64], deviation_db: f64, rng: &mut impl Rng) {
    let colour = curve(6, deviation_db, rng);
    recolour(
        signature,
        &std::array::from_fn(|band| colour.at(band as f64 / (THIRDS.len() - 1) as f64)),
    );
}
