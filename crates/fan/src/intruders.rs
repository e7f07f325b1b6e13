//! Notices a strong new tone, and repeated bangs. Either fills so little of the spectrum, or of the
//! time, that the distance to the healthy recordings can miss it.

use std::collections::BTreeMap;

use ndarray::{Array1, ArrayView1, ArrayView2, s};
use serde::{Deserialize, Serialize};
use trafodiag_models::{argmax, quantile};

use crate::signature::detail::{BANG_DB, TONES};

pub(crate) const NEW_TONE: &str = "there is a strong tone that the healthy fan did not have";
pub(crate) const BANGS: &str = "there are repeated bangs that the healthy fan did not have";

/// How far a tone or a bang must stand above what is usual in the healthy recordings.
const MARGIN_DB: f64 = 11.0;
/// Among so many recordings, a tone that only one has is not taken to be the fan's own.
const MANY_RECORDINGS: usize = 8;

/// The tones and bangs of the healthy recordings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Intruders {
    /// For each band, the strongest healthy tone in it or beside it, since a fan's speed drifts.
    known_tones_db: Vec<f64>,
    tone_limit_db: f64,
    bang_limit_db: f64,
}

/// The band whose tone stands highest above the known ones, and by how much.
fn newest_tone(tones: ArrayView1<f64>, known_db: impl IntoIterator<Item = f64>) -> (usize, f64) {
    let excess: Vec<f64> = tones.iter().zip(known_db).map(|(tone, known)| tone - known).collect();
    let band = argmax(excess.iter().copied());
    (band, excess.get(band).map_or(0.0, |db| db.max(0.0)))
}

impl Intruders {
    /// Learns from the detail of healthy windows, and the recording that each comes from.
    pub fn fit(details: ArrayView2<f64>, recordings: &[usize]) -> Option<Self> {
        let mut strongest = BTreeMap::<usize, Array1<f64>>::new();
        for (detail, &recording) in details.rows().into_iter().zip(recordings) {
            let tones = strongest.entry(recording).or_insert_with(|| Array1::zeros(TONES.len()));
            tones.zip_mut_with(&detail.slice(s![TONES]), |most, &tone| *most = most.max(tone));
        }
        let nearby = |tones: &Array1<f64>, band: usize| {
            let bands = band.saturating_sub(1)..TONES.len().min(band + 2);
            tones.slice(s![bands]).fold(0.0, |most: f64, &tone| most.max(tone))
        };
        // For each band, the recordings' tones from the strongest down.
        let ranked: Vec<Vec<f64>> = (0..TONES.len())
            .map(|band| {
                let mut tones: Vec<f64> = strongest.values().map(|all| nearby(all, band)).collect();
                tones.sort_by(|a, b| b.total_cmp(a));
                tones
            })
            .collect();
        let place = usize::from(strongest.len() >= MANY_RECORDINGS);
        let known_tones_db = ranked.iter().map(|tones| tones.get(place).copied());
        // Where every recording has tones of its own, a new one means little.
        let runners_up = || ranked.iter().filter_map(|tones| tones.get(place + 1).copied());
        let mut novelties: Vec<f64> =
            strongest.values().map(|tones| newest_tone(tones.view(), runners_up()).1).collect();
        Some(Self {
            known_tones_db: known_tones_db.collect::<Option<_>>()?,
            tone_limit_db: quantile(&mut novelties, 0.5) + MARGIN_DB,
            bang_limit_db: quantile(&mut details.column(BANG_DB).to_vec(), 0.5) + MARGIN_DB,
        })
    }

    /// The band of a window's new tone and its height in dB above the known ones, if it has one.
    pub fn new_tone(&self, detail: ArrayView1<f64>) -> Option<(usize, f64)> {
        let found = newest_tone(detail.slice(s![TONES]), self.known_tones_db.iter().copied());
        (found.1 > self.tone_limit_db).then_some(found)
    }

    /// The height in dB of a window's bangs, if it has any.
    pub fn bangs_db(&self, detail: ArrayView1<f64>) -> Option<f64> {
        Some(detail[BANG_DB]).filter(|&db| db > self.bang_limit_db)
    }

    /// What is in a window that the healthy ones did not have.
    pub fn of(&self, detail: ArrayView1<f64>) -> Option<&'static str> {
        self.bangs_db(detail).map(|_| BANGS).or_else(|| self.new_tone(detail).map(|_| NEW_TONE))
    }
}
