//! The page that reports on a fleet.

mod actions;
mod dates;
mod overview;
mod sections;
mod time_line;
mod words;

use askama::Template;
use trafodiag_diagnosis::{ModelCard, Result, Severity};
use trafodiag_fleet::{Assessment, Counts, Finding, Transformer};

use self::overview::Overview;
use self::sections::{Sections, has_section};

use crate::html::Html;
use crate::ranking::Ranked;

#[derive(Template)]
#[template(path = "assessment.html")]
struct Report<'a> {
    title: String,
    assessment: &'a Assessment,
    fleet: Overview<'a>,
    sections: Sections<'a>,
    models: Vec<&'a ModelCard>,
}

impl Report<'_> {
    /// Where a link to a unit leads: to its section, or else to its line in the ranking.
    fn anchor(&self, ranked: &Ranked<'_>) -> String {
        format!("#{}{}", if has_section(ranked) { 't' } else { 'r' }, ranked.rank)
    }

    fn counts(&self) -> [(Severity, usize); 4] {
        let Counts { act, watch, unknown, good } = self.assessment.counts();
        [
            (Severity::Act, act),
            (Severity::Watch, watch),
            (Severity::Unknown, unknown),
            (Severity::Good, good),
        ]
    }

    /// The kinds that other units have and this one lacks.
    fn lacks(&self, unit: &Transformer) -> String {
        let lacking =
            unit.not_measured.iter().filter(|kind| !self.fleet.never_measured.contains(kind));
        words::kinds(&Vec::from_iter(lacking))
    }

    /// An input without the folder that all of them share.
    fn short<'t>(&self, input: &'t str) -> &'t str {
        input.strip_prefix(self.fleet.folder).unwrap_or(input)
    }
}

impl Html {
    /// The report on an assessment: a first page for a manager, the ranking, what changed, each
    /// transformer's next actions and evidence, the models behind them, and a place to sign.
    pub fn of_assessment(assessment: &Assessment) -> Result<Self> {
        let (fleet, models) = (Overview::of(assessment), assessment.models());
        let sections = Sections::of(assessment, &fleet.units, &models)?;
        let title = format!("Transformer condition report, {}", assessment.as_of);
        let page = Self::render(&Report { title, assessment, fleet, sections, models })?;
        Ok(Self(dates::kept_whole(page.as_str())))
    }
}
