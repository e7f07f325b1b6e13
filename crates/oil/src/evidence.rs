//! The facts behind a diagnosis, the gravest first.

use std::cmp::Reverse;
use std::fmt::Write;

use trafodiag_diagnosis::{Evidence, rounded};

use crate::grading::{Ageing, Graded, Grading};
use crate::limits::{Grade, alarming};
use crate::reading::Reading;
use crate::table::is_transformer_voltage;
use crate::tension::TensionEstimate;
use crate::test::{Property, Test};

/// `prediction` is the default recipe's estimate and threshold, and `doubts` are the model's.
pub(crate) fn evidence(
    grading: &Grading,
    prediction: Option<(TensionEstimate, f64)>,
    doubts: Vec<Evidence>,
) -> Vec<Evidence> {
    let sample = grading.sample;
    let mut results = grading.results.clone();
    results.sort_by_key(|result| Reverse(result.grade.max(Grade::Good)));
    let (failed, passed) =
        results.split_at(results.partition_point(|result| result.grade > Grade::Good));

    let mut all = Vec::with_capacity(results.len() + 5);
    all.extend(gas_finding(grading));
    all.extend(failed.iter().map(|result| measured(grading, result)));
    match grading.ageing {
        _ if !sample.is_main_tank_mineral() => all.push(Evidence::stated(
            "fluid",
            format!("{}, {}: the limits and the model are for mineral oil in the main tank", sample.liquid.unwrap_or_default(), sample.compartment),
        )),
        Ageing::NotAssessed => all.push(Evidence::stated(
            "ageing",
            "not assessed: interfacial tension was not measured, and the other tests say too little of it",
        )),
        Ageing::Predicted(_) => all.extend(prediction.into_iter().flat_map(estimated)),
        Ageing::Measured { .. } => {}
    }
    all.extend(doubts);
    all.extend(sample.reservations().iter().map(|r| Evidence::stated("not read", &r.message)));
    all.extend(passed.iter().map(|result| measured(grading, result)));
    all.extend(sample.impossible().map(|(test, reading)| {
        Evidence::stated("impossible value", format!("{test} {reading} was treated as missing"))
    }));
    all.extend(sample.voltage_kv.filter(|&kv| !is_transformer_voltage(kv)).map(|kv| {
        Evidence::stated(
            "impossible value",
            format!("voltage {kv} kV was treated as missing; for volts, end the header with (V)"),
        )
    }));
    if sample.is_main_tank_mineral() {
        all.push(voltage_class(grading));
    }
    all.extend(not_tested(grading));
    all.push(Evidence::stated("paper insulation", "not assessed"));
    all
}

fn measured(grading: &Grading, &Graded { test, reading, limit, grade }: &Graded) -> Evidence {
    let worse = if test.badness(1.0) > 0.0 { "above" } else { "below" };
    let mut note = String::with_capacity(64);
    // Writing to a string cannot fail.
    let mut add = |text: std::fmt::Arguments| note.write_fmt(text).unwrap_or_default();
    if !matches!(reading, Reading::Exactly(_)) {
        add(format_args!("reported as {reading}; "));
    }
    match (limit, alarming(test)) {
        (Some(limit), _) => {
            add(format_args!("{}", limit.grade(reading)));
            let from = if test.is_gas() { worse } else { "from" };
            let bounds = [("fair", from, limit.fair), ("poor", worse, limit.poor)];
            let bounds =
                bounds.into_iter().filter_map(|(name, side, value)| Some((name, side, value?)));
            for ((name, side, value), mark) in bounds.zip([';', ',']) {
                add(format_args!("{mark} {name} {side} {value}"));
            }
            if limit.grade(reading) < grade {
                add(format_args!("; but poor in a higher voltage class"));
            }
            if limit.test != test {
                add(format_args!("; method not stated, taken as IEC 60156"));
            }
        }
        (None, Some(screen)) if grade == Grade::Fair => {
            add(format_args!("not graded, but {worse} {screen} is suspect"))
        }
        (None, _) => add(format_args!("{grade}")),
    }
    if test == Test::Tension && grade == Grade::Good && grading.has_low_tension() {
        add(format_args!("; but under 30 it counts as bad oil"));
    }
    if let Some(slope) = grading.sample.trend(test) {
        let digits = if test == Test::Acidity || test.property() == Property::Dissipation {
            1e4
        } else {
            1e2
        };
        add(format_args!("; trend {:+} a year", (slope * digits).round() / digits + 0.0));
    }
    Evidence::measured(test.name(), reading.value(), test.unit()).noting(note)
}

fn estimated((estimate, threshold): (TensionEstimate, f64)) -> [Evidence; 2] {
    let [low, high] = estimate.interval;
    [
        Evidence::measured(
            "estimated interfacial tension",
            (estimate.tension * 10.0).round() / 10.0,
            Test::Tension.unit(),
        )
        .noting(format!("90% interval {low:.1} to {high:.1}; IFT was not measured")),
        Evidence::measured("probability of bad oil", estimate.probability_bad, "").noting(format!(
            "IFT under 30 mN/m; called bad from {threshold:.2}, so that little is missed"
        )),
    ]
}

fn gas_finding(grading: &Grading) -> Option<Evidence> {
    let note = if grading.grade_of(Property::Gas) >= Grade::Fair {
        match grading.gas_fault() {
            Some(fault) => format!("{fault} (Duval's triangle)"),
            None => "not named: Duval's triangle needs methane, ethylene and acetylene".to_owned(),
        }
    } else if grading.arcs_in_other_liquid() {
        "this much acetylene means arcing in any liquid".to_owned()
    } else {
        let last = grading.earlier_gas?;
        format!(
            "{} was {} ppm on {} and has not been tested since",
            last.test, last.reading, last.date
        )
    };
    Some(Evidence::stated("gas fault", note))
}

fn voltage_class(grading: &Grading) -> Evidence {
    let limits = grading.limits.name();
    let note = match grading.kv {
        Some(kv) => format!("{} kV, limits of {limits}", rounded(kv)),
        None => {
            let highest = grading
                .results
                .iter()
                .filter_map(|result| result.limit)
                .map(|limit| limit.up_to_kv);
            match highest.fold(f64::INFINITY, f64::min) {
                f64::INFINITY => format!("not given: assumed the lowest of {limits}"),
                kv => format!("not given: assumed up to {kv} kV, the lowest of {limits}"),
            }
        }
    };
    Evidence::stated("voltage class", note)
}

fn not_tested(grading: &Grading) -> Option<Evidence> {
    let sample = grading.sample;
    let properties =
        [Property::Tension].into_iter().chain(Property::PREDICTORS).chain([Property::Gas]);
    let mut missing: Vec<&str> =
        properties.filter(|&property| !sample.has(property)).map(Property::name).collect();
    if sample.has(Property::Gas) {
        missing.extend(
            Test::FAULT_GASES
                .into_iter()
                .filter(|&gas| sample.reading(gas).is_none())
                .map(Test::name),
        );
    }
    (!missing.is_empty()).then(|| Evidence::stated("missing", missing.join(", ")))
}
