//! A fleet, ranked.

use std::collections::BTreeSet;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{ModelCard, Setting, Severity};

use crate::finding::{Counts, Finding};
use crate::transformer::Transformer;

/// A file, sheet, row or trace that no finding rests on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unused {
    /// What it is.
    pub input: String,
    /// Why it was not used.
    pub reason: String,
    /// The [`Transformer::name`] of the unit that it concerns, if that is known.
    pub transformer: Option<String>,
    /// Whether it could be a measurement. Its transformer is then at best unknown.
    pub could_be_measurement: bool,
    /// What the caller can supply so that it is read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setting: Option<Setting>,
}

/// A fleet, worst first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    /// The day as of which it was made.
    pub as_of: Date,
    /// The earlier day as of which [`Transformer::previous_severity`] is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Date>,
    /// Every unit with results, worst first.
    pub transformers: Vec<Transformer>,
    /// What no finding rests on, beginning with what could be a measurement.
    pub unused: Vec<Unused>,
    /// Remarks on whole tables, such as their unused columns.
    pub notes: Vec<String>,
    /// Whether the measurements themselves came from a simulator.
    pub simulated: bool,
}

impl Assessment {
    /// Ranks by severity. Among equals, a current result comes before an old one; then the nearer
    /// deadline; then findings that agree; then the value that is further past its limit.
    pub fn ranked(transformers: Vec<Transformer>, as_of: Date) -> Self {
        let order = Transformer::ranking(&transformers);
        let mut unranked: Vec<_> = transformers.into_iter().map(Some).collect();
        let mut transformers = Vec::with_capacity(order.len());
        transformers.extend(order.into_iter().filter_map(|index| unranked[index].take()));
        Self {
            as_of,
            since: None,
            transformers,
            unused: Vec::new(),
            notes: Vec::new(),
            simulated: false,
        }
    }

    /// How many transformers in service have each severity.
    pub fn counts(&self) -> Counts {
        let working = self.transformers.iter().filter(|one| one.is_working_transformer());
        Counts::of(working.map(|one| one.severity))
    }

    /// Whether any unit in service is this bad or worse.
    pub fn any_in_service_at(&self, severity: Severity) -> bool {
        self.transformers.iter().any(|one| one.in_service && one.severity >= severity)
    }

    /// The units that are worse than they were on [`Assessment::since`], worst first.
    pub fn worsened(&self) -> impl Iterator<Item = &Transformer> {
        self.transformers
            .iter()
            .filter(|one| one.previous_severity.is_some_and(|was| one.severity > was))
    }

    /// The units that were `watch` or `act` on [`Assessment::since`], and are good now.
    pub fn cleared(&self) -> impl Iterator<Item = &Transformer> {
        let is_cleared = |one: &&Transformer| {
            one.severity == Severity::Good && one.previous_severity >= Some(Severity::Watch)
        };
        self.transformers.iter().filter(is_cleared)
    }

    /// The models behind the findings, each once.
    pub fn models(&self) -> Vec<&ModelCard> {
        let mut cards: Vec<&ModelCard> = Vec::new();
        for card in self.findings().filter_map(|finding| finding.model.as_ref()) {
            if !cards.contains(&card) {
                cards.push(card);
            }
        }
        cards
    }

    /// The kinds whose models have seen no real measurement.
    pub fn simulated_models(&self) -> Vec<&str> {
        let cards = self
            .findings()
            .filter_map(|finding| finding.model.as_ref())
            .filter(|card| card.simulated);
        cards.map(|card| card.kind.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The findings of all transformers.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.transformers.iter().flat_map(|transformer| &transformer.findings)
    }
}
