//! What an engineer would listen for, beside what the healthy training clips had.

use trafodiag_diagnosis::Evidence;
use trafodiag_learning::Case;

use crate::settings::Fan;
use crate::signature::{BEAT_DB, BEAT_HZ, LEVEL_DB, OCTAVES, TONE_DB, TONE_HZ};

/// A tone or beat that is less prominent than this may be chance, so its frequency means nothing.
const DISTINCT_DB: f64 = 3.0;

pub(crate) fn of(case: &Case<'_, Fan>) -> Vec<Evidence> {
    let model = case.model;
    if case.observation.why_unusable().is_some() {
        return Vec::new();
    }
    let start = model.extractor().columns().signature().start;
    let (features, healthy) = (case.features(), &model.fitted().healthy);
    let value = |column: usize| features[start + column];
    let figure = |name: &str, column: usize, unit: &'static str, remark: String| {
        let usual = healthy.get(column).map(|usual| format!("; healthy clips had {usual:.1} dB"));
        Evidence::measured(name.to_owned(), tenths(value(column)), unit)
            .noting(remark + &usual.unwrap_or_default())
    };
    let place = |db: usize, found: String| {
        if value(db) < DISTINCT_DB { "none that is distinct".to_owned() } else { found }
    };
    let mut evidence = vec![
        figure("sound level", LEVEL_DB, "dB of full scale", "depends on the gain".to_owned()),
        figure(
            "strongest tone",
            TONE_DB,
            "dB",
            place(TONE_DB, format!("at {:.0} Hz", value(TONE_HZ))),
        ),
        figure(
            "regular beat",
            BEAT_DB,
            "dB",
            place(BEAT_DB, format!("{:.0} times a second", value(BEAT_HZ))),
        ),
    ];
    let change =
        |(column, edges): (usize, [f64; 2])| Some((value(column) - healthy.get(column)?, edges));
    let changes = OCTAVES.zip(model.extractor().signature().octaves_hz()).filter_map(change);
    if let Some((db, [low, high])) = changes.max_by(|a, b| a.0.total_cmp(&b.0)) {
        let note = format!("{low:.0} to {high:.0} Hz, against the shape of the healthy spectrum");
        evidence.push(Evidence::measured("octave that rose most", tenths(db), "dB").noting(note));
    }
    if let Some((intruders, detail)) = model.fitted().detail(features) {
        evidence.extend(intruders.new_tone(detail).map(|(band, db)| {
            let edges = &model.extractor().signature().tone_edges_hz()[band..];
            let note = format!(
                "{:.0} to {:.0} Hz, above any tone that the healthy clips had there",
                edges[0], edges[1]
            );
            Evidence::measured("new tone", tenths(db), "dB").noting(note)
        }));
        evidence.extend(intruders.bangs_db(detail).map(|db| {
            Evidence::measured("repeated bangs", tenths(db), "dB")
                .noting("above the sound between them")
        }));
    }
    evidence.extend(windows(case));
    evidence
}

/// For a long clip, how many of its windows were amiss, and where the one described is.
fn windows(case: &Case<'_, Fan>) -> Option<Evidence> {
    let count = case.window_classes.len();
    let amiss = |&window: &usize| {
        let intruded = case
            .model
            .fitted()
            .detail(case.observation.features.row(window))
            .is_some_and(|(intruders, detail)| intruders.of(detail).is_some());
        intruded
            || !case.model.classes()[case.window_classes[window]].good
            || case.window_strangeness[window] > 1.0
    };
    let start = case.observation.details.get(case.window)?;
    let note = format!("of {count}; the figures are for the one from {start:.0} s");
    let amiss = case.observation.usable_windows().filter(amiss).count();
    (count > 1)
        .then(|| Evidence::measured("faulty or unfamiliar windows", amiss as f64, "").noting(note))
}

fn tenths(db: f64) -> f64 {
    (db * 10.0).round() / 10.0
}
