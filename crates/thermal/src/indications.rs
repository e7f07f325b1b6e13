//! A survey of temperatures, put into words.

use trafodiag_diagnosis::{Basis, Evidence, Fault, Indication, Severity};
use trafodiag_io::Setting;

use crate::advice;
use crate::grade::HeatGrade;
use crate::group::PictureGroup;
use crate::heat::anomaly::{Anomaly, HeatSign, hundredths};
use crate::heat::expectation::Load;
use crate::heat::limits::HOTTEST_PART;
use crate::heat::pair::{Compared, SurveyMethod};
use crate::heat::survey::Survey;
use crate::picture::Picture;
use crate::radiometry::Radiometry;
use crate::region::HotSpot;

const ASPECT: &str = "temperatures";
/// The most places that one diagnosis names.
const MOST_PLACES: usize = 4;

/// What the temperatures say. Beside a model, which can clear a picture by itself, the lack of
/// anything to compare with is no doubt.
pub(crate) fn of_survey(group: &PictureGroup, survey: &Survey, has_model: bool) -> Vec<Indication> {
    let mut found: Vec<_> =
        survey.places().iter().take(MOST_PLACES).map(|signs| flagged(signs, survey)).collect();
    let mut doubts = match has_model {
        // The model's opinion carries them.
        true => Vec::new(),
        false => camera_doubts("doubtful input", group.picture),
    };
    let other = |compared: &Compared| compared.other.map(|index| &group.others[index]);
    let doubts_of = |compared: &Compared| {
        let own = compared
            .doubt
            .iter()
            .map(|doubt| doubted("doubtful comparison", doubt, advice::REPEAT_THE_VIEW));
        let cameras =
            other(compared).map(|other| camera_doubts("doubtful reference", other.picture));
        Vec::from_iter(own.chain(cameras.into_iter().flatten()))
    };
    let best = survey.comparisons.iter().min_by_key(|compared| doubts_of(compared).len());
    match best {
        Some(compared) => doubts.extend(doubts_of(compared)),
        None if found.is_empty() => doubts.extend(uncompared(group, survey, has_model)),
        None => {}
    }
    if let Some(compared) = best.filter(|_| found.is_empty() && doubts.is_empty()) {
        found.push(cleared(
            survey,
            compared,
            other(compared).map_or(Load::Alike, |other| other.load),
        ));
    }
    let is_flagged = !survey.anomalies.is_empty();
    found.extend(doubts);

    if let Some(first) = found.first_mut() {
        if !is_flagged {
            first.evidence.insert(0, located("hot spot", survey.hot_spot));
        }
        let name = best.and_then(other).map(|other| other.name.as_str());
        first
            .evidence
            .extend(best.into_iter().flat_map(|best| comparison(survey, best, name, is_flagged)));
        first.evidence.extend(conditions(group.picture, survey));
    }
    found
}

/// The doubt about a picture without temperatures, where there is no model either.
pub(crate) fn of_palette() -> Indication {
    let cause = "the picture holds a palette's colours, not temperatures";
    doubted("no temperatures", cause, advice::NEEDS_TEMPERATURES).settled_by(Setting::Model)
}

/// The signs at one place, worst first.
fn flagged(signs: &[Anomaly], survey: &Survey) -> Indication {
    let worst @ Anomaly { place, sign, rise, grade } = &signs[0];
    let (what, fault, limit) = match sign {
        HeatSign::Cold => ("cold part", Fault::COOLING, 5.0),
        HeatSign::HotTank => ("hot tank", Fault::OVERHEATING, 65.0),
        HeatSign::OverAir => ("hot spot", Fault::OVERHEATING, 11.0),
        _ => ("hot spot", Fault::OVERHEATING, 4.0),
    };
    let against = match sign {
        HeatSign::OverReference => "hotter than in the reference".to_owned(),
        HeatSign::OverLikePart => "hotter than a like part".to_owned(),
        HeatSign::OverAir | HeatSign::HotTank => "above the air".to_owned(),
        HeatSign::OverLimit => format!("above the limit of {HOTTEST_PART} °C"),
        HeatSign::Cold => "colder than expected".to_owned(),
    };
    let summary = format!("{what} at {:.1} °C, {:.1} K {against}", place.celsius, rise.abs());
    let basis = if matches!(sign, HeatSign::OverReference | HeatSign::Cold) {
        Basis::Trend
    } else {
        Basis::Limit
    };
    let excess = match sign {
        HeatSign::OverLimit => f64::from(place.celsius - survey.air_celsius) / 11.0,
        _ => rise.abs() / limit,
    };
    let (action, days) = advice::for_anomaly(worst);
    let indication = Indication::new(ASPECT, grade.severity(), basis, summary);
    Indication { code: Some(grade.label().into()), ..indication }
        .of_fault(fault)
        .within_days(days)
        .exceeding(excess)
        .advising(action)
        .shown_by([located(what, *place)])
        .shown_by(signs.iter().map(rise_of))
}

fn rise_of(&Anomaly { sign, rise, .. }: &Anomaly) -> Evidence {
    let (name, meaning) = match sign {
        HeatSign::OverReference => ("rise over the reference", HeatGrade::of_rise(rise).meaning()),
        HeatSign::OverLikePart => ("rise over the like part", HeatGrade::of_rise(rise).meaning()),
        HeatSign::OverAir => {
            ("rise over the air", "a probable defect from 11 K, and a major one above 40 K")
        }
        HeatSign::OverLimit => ("rise over the limit", "no outer part may be above 105 °C"),
        HeatSign::HotTank => ("rise over the air", "a tank at full load is up to 65 K above it"),
        HeatSign::Cold => ("change from the expected", "oil may not be flowing through it"),
    };
    Evidence::measured(name, rise, "K").noting(meaning)
}

fn cleared(survey: &Survey, compared: &Compared, load: Load) -> Indication {
    let other = if load == Load::Alike { "on a like part" } else { "in the reference" };
    let hottest = survey.hot_spot.celsius;
    let summary = match compared.method {
        SurveyMethod::PlaceByPlace { .. } => {
            format!("every place is as {other}; the hottest has {hottest:.1} °C")
        }
        SurveyMethod::Hottest(like) => {
            format!("the hottest place has {hottest:.1} °C, and a like part {:.1} °C", like.celsius)
        }
    };
    Indication::new(ASPECT, Severity::Good, Basis::Limit, summary).advising(advice::ROUTINE)
}

/// Why a picture without anomalies is not good.
fn uncompared(group: &PictureGroup, survey: &Survey, has_model: bool) -> Option<Indication> {
    let (cause, action) = match (group.others.is_empty(), group.refused) {
        (false, _) => {
            ("the picture that it is compared with shows another view", advice::REPEAT_THE_VIEW)
        }
        _ if has_model => return None,
        (true, cause) => {
            (cause.unwrap_or("there is nothing to compare with"), advice::NEEDS_REFERENCE)
        }
    };
    let summary =
        format!("no local hot spot, and {:.1} °C at most, but {cause}", survey.hot_spot.celsius);
    Some(Indication::doubt(ASPECT, summary).advising(action).settled_by(Setting::Reference))
}

fn camera_doubts(name: &'static str, picture: &Picture) -> Vec<Indication> {
    let flat = picture.celsius_range().filter(|(low, high)| low == high);
    let flat = flat.map(|_| "every pixel has the same temperature, as from a dead sensor");
    let causes = picture.doubts().iter().map(String::as_str).chain(flat);
    let doubt = |cause: &str| Indication {
        setting: cause.contains(Radiometry::IMPLAUSIBLE).then_some(Setting::Radiometry),
        ..doubted(name, cause, advice::CHECK_THE_CAMERA)
    };
    causes.map(doubt).collect()
}

fn doubted(name: &'static str, cause: &str, action: &'static str) -> Indication {
    Indication::doubt(ASPECT, format!("{name}: {cause}")).advising(action)
}

pub(crate) fn located(name: &'static str, place: HotSpot) -> Evidence {
    Evidence::measured(name, hundredths(place.celsius), "°C")
        .noting(format!("at x {}, y {}", place.x, place.y))
}

fn comparison(
    survey: &Survey,
    compared: &Compared,
    name: Option<&str>,
    is_flagged: bool,
) -> Vec<Evidence> {
    let tenths = |value: f32| (f64::from(value) * 10.0).round() / 10.0;
    let mut evidence = Vec::from_iter(name.map(|name| Evidence::stated("compared with", name)));
    match compared.method {
        SurveyMethod::PlaceByPlace { gain, sensitivity } => evidence.extend([
            Evidence::measured(
                "surroundings in the other picture",
                tenths(compared.air_celsius),
                "°C",
            ),
            Evidence::measured("allowance for the load", hundredths(gain), "×")
                .noting("the rises over the air, against the other picture's"),
            Evidence::measured("least rise that would show", tenths(sensitivity), "K"),
        ]),
        SurveyMethod::Hottest(like) => {
            let rise = hundredths(survey.hot_spot.celsius - like.celsius);
            evidence.extend(
                (!is_flagged).then(|| Evidence::measured("rise over the like part", rise, "K")),
            );
            evidence.push(located("hot spot of the like part", like));
        }
    }
    evidence
}

fn conditions(picture: &Picture, survey: &Survey) -> impl Iterator<Item = Evidence> {
    let air = Evidence::measured(
        "surroundings",
        (f64::from(survey.air_celsius) * 10.0).round() / 10.0,
        "°C",
    );
    let parameters = picture.radiometry().map(|scene| {
        Evidence::measured("emissivity", scene.emissivity, "").noting(format!(
            "reflected {:.1} °C, distance {:.1} m, air {:.1} °C, humidity {:.0}%, window transmission {:.2}",
            scene.reflected_celsius, scene.distance_metres, scene.air_celsius, scene.humidity_percent, scene.window_transmission
        ))
    });
    std::iter::once(air.noting("taken as the temperature of the air")).chain(parameters)
}
