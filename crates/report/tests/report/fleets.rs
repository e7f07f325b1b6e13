//! Assessments made in memory.

use trafodiag_diagnosis::{
    Basis, Chart, Date, Diagnosis, Evidence, Indication, Nameplate, Plot, Rule, Series, Severity,
};
use trafodiag_fleet::{Assessment, Finding, Overdue, Transformer, Unused, Visit};

pub const AS_OF: Date = Date::constant(2026, 5, 4);
pub const SAMPLED: Date = Date::constant(2026, 4, 20);
pub const REMARK: &str = "the table gives no unit for water, so mg/kg is assumed";

/// A unit with ten years of oil results, whose last one has this severity.
pub fn unit(name: &str, severity: Severity) -> Transformer {
    let days = (2017..=2026).map(|year| Date::constant(year, 4, 20));
    let water =
        Indication::new("quality", severity, Basis::Limit, format!("water 41 mg/kg in {name}"));
    let values = (0..20).map(|test| {
        Evidence::measured(format!("test {test}"), 1.5, "ppm").noting("its limit is 30")
    });
    let diagnosis =
        Diagnosis::of(vec![water]).noting(values).noting([Evidence::stated("note", REMARK)]);
    let series = (1..=4).map(|gas| {
        Series::dated("gas", days.clone().map(|day| (day, f64::from(gas * day.year() % 37))))
    });
    let plot = Plot::Lines {
        series: series.collect(),
        rules: vec![Rule::Horizontal(30.0, "poor: 30".into())],
        log_x: false,
    };
    let finding = Finding {
        date: Some(SAMPLED),
        visits: days.map(|date| Visit { date, severity: None }).collect(),
        charts: vec![Chart::over_time("Gases", "ppm", plot); 6],
        ..Finding::new("oil", "lab.csv:2", diagnosis.dated(Some(SAMPLED)))
    };
    Transformer::new(name, vec![finding], &["oil", "fra"])
}

/// One unit of each sort that a report must show.
pub fn varied() -> Assessment {
    let was = |severity, unit| Transformer { previous_severity: Some(severity), ..unit };
    let mut old = unit("old", Severity::Unknown).findings.remove(0);
    let (last, due) = (Date::constant(2024, 4, 24), Date::constant(2026, 4, 24));
    (old.expired, old.overdue) = (true, vec![Overdue { aspect: "gases".into(), last, due }]);
    let nameplate =
        Some(Nameplate { voltage_kv: Some(138.0), year: Some(1978), ..Nameplate::default() });
    let units = vec![
        was(Severity::Act, unit("repaired", Severity::Good)),
        was(Severity::Act, unit("eased", Severity::Watch)),
        was(
            Severity::Good,
            Transformer { nameplate, site: Some("Quay".into()), ..unit("wet", Severity::Act) },
        ),
        was(Severity::Unknown, Transformer::new("old", vec![old], &["oil"])),
        was(Severity::Act, Transformer { in_service: false, ..unit("withdrawn", Severity::Act) }),
    ];
    let unused = Unused {
        input: "old/scan.pdf".into(),
        reason: "its format is not read".into(),
        transformer: Some("old".into()),
        could_be_measurement: true,
        setting: None,
    };
    Assessment {
        since: Some(Date::constant(2025, 1, 1)),
        unused: vec![unused],
        ..Assessment::ranked(units, AS_OF)
    }
}

/// An assessment with this text wherever a user's text can go.
pub fn named(text: &'static str) -> Assessment {
    let indication = Indication::new(text, Severity::Act, Basis::Limit, text).advising(text);
    let diagnosis =
        Diagnosis::of(vec![indication]).noting([Evidence::measured(text, 1.0, text).noting(text)]);
    let finding = Finding {
        part: Some(text.into()),
        date: Some(SAMPLED),
        overdue: vec![Overdue { aspect: text.into(), last: SAMPLED, due: SAMPLED }],
        charts: vec![Chart::new(text, text, text, Plot::lines(Vec::new())).captioned(text)],
        ..Finding::new(text, text, diagnosis)
    };
    let unit = Transformer {
        site: Some(text.into()),
        nameplate: Some(Nameplate { serial: Some(text.into()), ..Nameplate::default() }),
        ..Transformer::new(text, vec![finding], &[text, "<script>"])
    };
    let mut assessment =
        Assessment { transformers: vec![unit], notes: vec![text.into()], ..varied() };
    (assessment.unused[0].input, assessment.unused[0].reason) = (text.into(), text.into());
    assessment
}
