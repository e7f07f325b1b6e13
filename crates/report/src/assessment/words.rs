//! How the page words severities, kinds and nameplates.

use std::borrow::Borrow;
use std::fmt;

use askama::filters::HtmlSafe;
use trafodiag_diagnosis::{Basis, Severity, rounded};
use trafodiag_fleet::{Agreement, Finding, Transformer};

/// A severity as a shape and a word, so that it never rests on colour.
pub(super) struct Badge(Severity);

pub(super) fn badge(severity: impl Borrow<Severity>) -> Badge {
    Badge(*severity.borrow())
}

impl fmt::Display for Badge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"<b class="badge {0}">{1} {0}</b>"#, self.0, shape(self.0))
    }
}

impl HtmlSafe for Badge {}

pub(super) fn shape(severity: Severity) -> char {
    match severity {
        Severity::Act => '■',
        Severity::Watch => '▲',
        Severity::Unknown => '?',
        Severity::Good => '●',
    }
}

pub(super) fn meaning(severity: Severity) -> &'static str {
    match severity {
        Severity::Act => "A fault or a broken limit needs work by its deadline.",
        Severity::Watch => "Something is changing or near a limit. Look again soon.",
        Severity::Unknown => "The measurements are old, unread or cannot say.",
        Severity::Good => "Nothing is wrong in what was measured, and that is current.",
    }
}

pub(super) fn basis(basis: impl Borrow<Basis>) -> &'static str {
    match basis.borrow() {
        Basis::Limit => "by a limit",
        Basis::Trend => "by its trend",
        Basis::Model => "by a model",
        Basis::Doubt => "a doubt",
    }
}

/// A kind of measurement. One that a program has added goes by its own name.
pub(super) fn kind(kind: &str) -> &str {
    match kind {
        "fan" => "fan sound",
        "discharge" => "discharge sound",
        "thermal" => "thermal picture",
        "fra" => "frequency response",
        Finding::UNREAD => "not read",
        other => other,
    }
}

pub(super) fn kinds(kinds: &[impl AsRef<str>]) -> String {
    let names = Vec::from_iter(kinds.iter().map(|one| kind(one.as_ref())));
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

pub(super) fn subject(finding: &Finding) -> String {
    let kind = kind(&finding.kind);
    finding.part.as_ref().map_or_else(|| kind.to_owned(), |part| format!("{kind} ({part})"))
}

/// Why a unit is listed apart, or nothing.
pub(super) fn standing(unit: &Transformer) -> &'static str {
    match (unit.breaker, unit.in_service) {
        (false, true) => "",
        (false, false) => "out of service",
        (true, true) => "breaker",
        (true, false) => "breaker, out of service",
    }
}

/// The site, unless the name says it, and why the unit is listed apart.
pub(super) fn whereabouts(unit: &Transformer) -> String {
    let site = unit.site.as_deref().filter(|site| !unit.name.contains(site));
    Vec::from_iter(
        [site.unwrap_or_default(), standing(unit)].into_iter().filter(|text| !text.is_empty()),
    )
    .join(", ")
}

pub(super) fn nameplate(unit: &Transformer) -> String {
    let plate = unit.nameplate.clone().unwrap_or_default();
    let facts = [
        unit.site.as_ref().map(|site| format!("at {site}")),
        Some(standing(unit).to_owned()).filter(|standing| !standing.is_empty()),
        plate.voltage_kv.map(|kv| format!("{} kV", rounded(kv))),
        plate.rating_mva.map(|mva| format!("{} MVA", rounded(mva))),
        plate.manufacturer,
        plate.year.map(|year| format!("made in {year}")),
        plate.fluid,
        plate.preservation,
        plate.serial.map(|serial| format!("serial number {serial}")),
        unit.nameplate.is_none().then(|| "no nameplate was given".to_owned()),
    ];
    Vec::from_iter(facts.into_iter().flatten()).join(" · ")
}

/// `1 unit`, `2 units`.
pub(super) fn count(number: impl Borrow<usize>, noun: &str) -> String {
    format!("{} {noun}{}", number.borrow(), if *number.borrow() == 1 { "" } else { "s" })
}

pub(super) fn agreement(
    Agreement { kinds: [first, second], faults: [one, other] }: &Agreement,
) -> String {
    let [one, other] = [one, other].map(|fault| fault.name().replace('-', " "));
    if one == other {
        format!("{} and {} agree on {one}", kind(first), kind(second))
    } else {
        format!("{} ({one}) and {} ({other}) point to one fault", kind(first), kind(second))
    }
}

/// What the worst indication asks for, without what the finding's others add.
pub(super) fn first_action(finding: &Finding) -> &str {
    let own = finding.diagnosis.indications.first().map(|worst| &*worst.action);
    own.filter(|action| !action.is_empty()).unwrap_or(&finding.diagnosis.action)
}

pub(super) fn overdue(unit: &Transformer) -> String {
    let of_finding = |finding: &Finding| {
        let aspects = finding
            .overdue
            .iter()
            .map(|one| format!("{} due {}, last measured {}", one.aspect, one.due, one.last));
        format!("{}: {}", subject(finding), Vec::from_iter(aspects).join("; "))
    };
    Vec::from_iter(unit.findings.iter().filter(|one| !one.overdue.is_empty()).map(of_finding))
        .join("; ")
}

/// The text with its first letter in upper case, and the others as they are.
pub(super) fn capital(text: impl AsRef<str>) -> String {
    let mut letters = text.as_ref().chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The worst reason for a unit's verdict, without the others.
pub(super) fn reason(unit: &Transformer) -> String {
    let said = |worst: &Finding| format!("{}: {}", subject(worst), worst.diagnosis.summary);
    unit.concerns().next().map_or_else(|| unit.summary().to_owned(), said)
}
