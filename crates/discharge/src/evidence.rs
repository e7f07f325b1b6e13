//! The facts behind a diagnosis.

use std::ops::Range;

use ndarray::ArrayView1;
use trafodiag_diagnosis::{Evidence, rounded};
use trafodiag_features::wavelet::band_hz;
use trafodiag_learning::{Case, Model};
use trafodiag_models::argmax;

use crate::burst::Burst;
use crate::extractor::DischargeExtractor;
use crate::mains::{MainsPattern, Repetition};
use crate::settings::Discharge;
use crate::source::{first_step, is_discharge};

/// The most bursts whose times are listed.
const LISTED: usize = 10;

pub(crate) fn gather(
    case: &Case<'_, Discharge>,
    windows: &[Range<usize>],
    bursts: Vec<Burst>,
    pattern: &MainsPattern,
) -> Vec<Evidence> {
    let (model, extractor) = (case.model, case.model.extractor());
    let mut evidence = Vec::from_iter((!bursts.is_empty()).then(|| mains(pattern)));
    evidence.extend(steps(model, case));
    if windows.len() > 1 {
        evidence.push(search(model, case, &windows[case.window], extractor.rate_hz()));
    }
    evidence.extend(timing(bursts));
    evidence.push(strongest_octave(extractor, case.features()));
    evidence
}

fn mains(pattern: &MainsPattern) -> Evidence {
    const NAME: &str = "repetition with the mains";
    let rhythm = match pattern.repetition {
        Repetition::EveryCycle => "mostly once",
        Repetition::EveryHalfCycle => "twice",
        Repetition::Unrelated | Repetition::Undecided => {
            return Evidence::stated(NAME, pattern.to_string());
        }
    };
    let MainsPattern { cycles, agreement, .. } = pattern;
    Evidence::measured(NAME, pattern.nominal_hz, "Hz").noting(format!(
        "the bursts come {rhythm} a cycle; {cycles} cycles agree on the phase to {:.0}%",
        100.0 * agreement
    ))
}

fn steps(model: &Model<Discharge>, case: &Case<'_, Discharge>) -> Vec<Evidence> {
    if model.card().is_healthy_only() {
        return Vec::new();
    }
    let chosen = &model.classes()[case.class()];
    let probability_of = |discharge: bool| -> f64 {
        let classes = model.classes().iter().zip(case.probabilities);
        classes.filter(|(class, _)| is_discharge(class) == discharge).map(|(_, p)| p).sum()
    };
    let first = if model.fitted().has_first_step() {
        Evidence::measured("step 1, probability of a discharge", probability_of(true), "")
            .noting(first_step(chosen))
    } else {
        let learnt = if is_discharge(chosen) { "only discharges" } else { "no discharges" };
        Evidence::stated("step 1", format!("skipped, as the model has learnt {learnt}"))
    };
    let among_its_side = case.probabilities[case.class()] / probability_of(is_discharge(chosen));
    vec![
        first,
        Evidence::measured("step 2, probability of the source", among_its_side, "")
            .noting(&chosen.label),
    ]
}

fn search(
    model: &Model<Discharge>,
    case: &Case<'_, Discharge>,
    representative: &Range<usize>,
    rate_hz: f64,
) -> Evidence {
    let (name, count) = if model.card().is_healthy_only() {
        let unlike = |&window: &usize| case.window_strangeness[window] > 1.0;
        (
            "windows unlike the healthy records",
            case.observation.usable_windows().filter(unlike).count(),
        )
    } else {
        let fires = |&window: &usize| is_discharge(&model.classes()[case.window_classes[window]]);
        ("windows with a discharge", case.observation.usable_windows().filter(fires).count())
    };
    let [from, to] = [representative.start, representative.end]
        .map(|sample| milliseconds(sample as f64 / rate_hz));
    let note =
        format!("of {}; the diagnosis is that of {from} to {to} ms", case.window_classes.len());
    Evidence::measured(name, count as f64, "").noting(note)
}

fn milliseconds(seconds: f64) -> String {
    // To 0.1 ms however long the record, and finer in a very short one.
    if seconds < 0.01 { rounded(1e3 * seconds) } else { format!("{:.1}", 1e3 * seconds) }
}

fn timing(mut bursts: Vec<Burst>) -> Vec<Evidence> {
    let count = Evidence::measured("bursts", bursts.len() as f64, "");
    bursts.sort_by(|a, b| b.prominence_db.total_cmp(&a.prominence_db));
    let Some(&strongest) = bursts.first() else { return vec![count] };
    let which =
        if bursts.len() > LISTED { format!("the {LISTED} strongest at") } else { "at".to_owned() };
    bursts.truncate(LISTED);
    bursts.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let times: Vec<String> = bursts.iter().map(|burst| milliseconds(burst.seconds)).collect();
    vec![
        count.noting(format!("{which} {} ms", times.join(", "))),
        Evidence::measured("time of the strongest burst", strongest.seconds, "s")
            .noting(format!("{:.0} dB above the background", strongest.prominence_db)),
    ]
}

fn strongest_octave(extractor: &DischargeExtractor, features: ArrayView1<'_, f64>) -> Evidence {
    let shares = extractor.features().level_shares(features);
    let index = argmax(shares.iter().copied());
    let note = format!(
        "of the six levels' energy is in level {}, {} kHz",
        index + 1,
        octave_khz(index + 1, extractor.rate_hz())
    );
    Evidence::measured("strongest wavelet level", 100.0 * shares[index], "%").noting(note)
}

/// A level's band, such as `125–250`.
pub(crate) fn octave_khz(level: usize, rate_hz: f64) -> String {
    let band = band_hz(level, rate_hz);
    format!("{}–{}", rounded(band.start / 1e3), rounded(band.end / 1e3))
}
