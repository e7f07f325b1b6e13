//! An assessment as tables for people, or as JSON.

use trafodiag::diagnosis::{Assessment, Counts, Transformer, Unused};

use crate::console::Console;
use crate::error::{Result, advice};
use crate::show::deadline;

/// How many harmless unused inputs are listed. The JSON and the report have them all.
const HARMLESS_LISTED: usize = 20;

pub fn show(console: &mut Console, assessment: &Assessment) -> Result {
    console.end_progress();
    console.notes(assessment.simulated.then_some("all of these measurements are simulated"));
    let simulated = assessment.simulated_models();
    console.notes(
        (!simulated.is_empty())
            .then(|| format!("trained on simulated data only: {}", simulated.join(", "))),
    );
    console.notes(&assessment.notes);
    if console.json {
        return console.json_line(assessment);
    }
    let units = |belongs: fn(&Transformer) -> bool| {
        Vec::from_iter(assessment.transformers.iter().filter(|one| belongs(one)))
    };
    let working = units(Transformer::is_working_transformer);
    table(console, &format!("transformers in service as of {}", assessment.as_of), &working)?;
    table(console, "breakers in service", &units(|one| one.breaker && one.in_service))?;
    table(console, "out of service", &units(|one| !one.in_service))?;
    if let Some(since) = assessment.since {
        let change = |one: &Transformer| {
            let was = one.previous_severity.map(|was| was.to_string()).unwrap_or_default();
            format!("{}: {was} → {}", one.name, one.severity)
        };
        list(console, &format!("worse since {since}"), assessment.worsened().map(change))?;
        list(console, &format!("cleared since {since}"), assessment.cleared().map(change))?;
    }
    list(
        console,
        "overdue",
        assessment.transformers.iter().filter(|one| one.in_service).filter_map(overdue),
    )?;
    list(console, "unused", unused(&assessment.unused))?;
    let Some(worst) = working.first() else { return Ok(()) };
    let next = worst.concerns().map(|one| {
        format!(
            "{}{}: {}",
            one.subject(),
            deadline(one.diagnosis.within_days),
            one.diagnosis.action
        )
    });
    list(console, &format!("next for {}", worst.name), next)
}

/// Says on standard error what could not be read or diagnosed, and gives the number of those.
pub fn tell_failures(console: &Console, assessment: &Assessment) -> usize {
    let mut failed = 0;
    for (unit, finding) in assessment
        .transformers
        .iter()
        .flat_map(|unit| unit.findings.iter().map(move |one| (unit, one)))
    {
        if let Some(error) = &finding.error {
            let setting = finding.diagnosis.indications.first().and_then(|doubt| doubt.setting);
            console.tell(format_args!(
                "{}, {}: {error}{}",
                unit.name,
                finding.subject(),
                advice(setting)
            ));
            failed += 1;
        }
    }
    // No transformer's verdict shows these.
    let is_lost = |one: &&Unused| one.could_be_measurement && one.transformer.is_none();
    for Unused { input, reason, setting, .. } in assessment.unused.iter().filter(is_lost) {
        console.tell(format_args!("{input} was not read: {reason}{}", advice(*setting)));
        failed += 1;
    }
    failed
}

fn table(console: &mut Console, title: &str, units: &[&Transformer]) -> Result {
    if units.is_empty() {
        return Ok(());
    }
    console.line(format_args!("{title}: {}", Counts::of(units.iter().map(|one| one.severity))))?;
    let row = |(rank, one): (usize, &&Transformer)| {
        let days = one.within_days.map_or_else(|| "-".to_owned(), |days| days.to_string());
        vec![
            rank.to_string(),
            one.name.clone(),
            one.severity.to_string(),
            days,
            one.summary.clone(),
        ]
    };
    let header = ["rank", "name", "severity", "days", "why"].map(String::from).to_vec();
    console.table(&Vec::from_iter([header].into_iter().chain((1..).zip(units).map(row))))?;
    console.line("")
}

fn list(console: &mut Console, title: &str, lines: impl IntoIterator<Item = String>) -> Result {
    let mut lines = lines.into_iter().peekable();
    if lines.peek().is_none() {
        return Ok(());
    }
    console.line(format_args!("{title}:"))?;
    lines.try_for_each(|line| console.line(format_args!("  {line}")))?;
    console.line("")
}

fn overdue(unit: &Transformer) -> Option<String> {
    let of_finding = |finding: &trafodiag::diagnosis::Finding| {
        let oldest = finding.overdue.first()?;
        Some(format!("{}, {} of {}", finding.subject(), oldest.aspect, oldest.last))
    };
    let all: Vec<String> = unit.findings.iter().filter_map(of_finding).collect();
    (!all.is_empty()).then(|| format!("{}: {}", unit.name, all.join("; ")))
}

fn unused(all: &[Unused]) -> impl Iterator<Item = String> {
    let listed =
        all.len().min(all.partition_point(|one| one.could_be_measurement) + HARMLESS_LISTED);
    let line = |Unused { input, reason, setting, .. }: &Unused| {
        format!("{input}: {reason}{}", advice(*setting))
    };
    let more = (listed < all.len()).then(|| {
        format!("and {} more that hold no measurement; --json lists them", all.len() - listed)
    });
    all[..listed].iter().map(line).chain(more)
}
