//! Each unit's section, with as much detail as the page has room for. The worst units are served first.

use std::collections::{HashMap, HashSet};

use trafodiag_diagnosis::{Basis, Evidence, ModelCard, Result, Severity};
use trafodiag_fleet::{Assessment, Finding};

use super::actions::{Action, actions};

use super::time_line::TimeLine;
use crate::html::Figure;
use crate::ranking::Ranked;

/// In a fleet of more units, a good one takes only its line in the ranking, and the room is limited.
const SMALL_FLEET: usize = 20;
/// The bytes of a large fleet's charts and of its measured values. With all else, 1,000 units stay under 10 MB.
const ROOM_FOR_CHARTS: usize = 4_000_000;
const ROOM_FOR_VALUES: usize = 1_500_000;
/// The charts that fill one row of the page.
const ROW: usize = 3;

pub(super) struct Section<'a> {
    pub ranked: Ranked<'a>,
    pub actions: Vec<Action<'a>>,
    pub time_line: Option<TimeLine>,
    pub findings: Vec<Shown<'a>>,
}

pub(super) struct Shown<'a> {
    pub finding: &'a Finding,
    /// Its model's number in the report's list, if a model has a say.
    pub model: Option<(usize, &'a ModelCard)>,
    /// The charts that are always shown, and those that lie with the values.
    pub figures: Vec<Figure<'a>>,
    pub further: Vec<Figure<'a>>,
    pub values: Vec<&'a Evidence>,
    /// Whether the values are shown without a click, and so are printed.
    pub open: bool,
    /// The numbers of its remarks in [`Sections::remarks`].
    pub remarks: Vec<usize>,
    pub is_cut_short: bool,
}

impl Shown<'_> {
    /// The class and its probability, where a classifier decides and has not said them. A limit has no probability.
    pub fn classification(&self) -> Option<String> {
        let diagnosis = &self.finding.diagnosis;
        let decides = diagnosis.indications.first()?.basis == Basis::Model;
        let is_said = diagnosis.summary.contains("probability");
        (decides && !is_said && diagnosis.familiar && !self.model?.1.is_healthy_only())
            .then(|| format!("“{}” with probability {:.2}", diagnosis.label, diagnosis.probability))
    }
}

pub(super) struct Sections<'a> {
    pub units: Vec<Section<'a>>,
    /// What several findings say in the same words.
    pub remarks: Vec<&'a str>,
}

pub(super) fn has_section(ranked: &Ranked<'_>) -> bool {
    ranked.unit.severity > Severity::Good || ranked.assessment.transformers.len() <= SMALL_FLEET
}

/// What is left of the page's room, and what it has said so far.
struct Writer<'a> {
    is_small: bool,
    /// The least severity at which a finding's values are open.
    open_from: Severity,
    chart_bytes: usize,
    value_bytes: usize,
    captions: HashSet<&'a str>,
    /// How many findings make each remark, and its number once it has one.
    uses: HashMap<&'a str, (usize, usize)>,
    remarks: Vec<&'a str>,
}

fn remark(evidence: &Evidence) -> Option<&str> {
    (evidence.name == "note" && evidence.value.is_none()).then_some(evidence.note.as_str())
}

impl<'a> Writer<'a> {
    fn figures(&mut self, finding: &'a Finding) -> Result<Vec<Figure<'a>>> {
        let most = match finding.diagnosis.severity {
            _ if self.is_small => usize::MAX,
            Severity::Act => 2 * ROW,
            _ => ROW,
        };
        let mut figures = Vec::new();
        for chart in finding.charts.iter().take(most) {
            let figure = Figure::of(chart)?;
            self.chart_bytes += figure.svg.len() + figure.caption.len();
            figures.push(figure);
        }
        Ok(figures)
    }

    fn show(&mut self, finding: &'a Finding, models: &[&'a ModelCard]) -> Result<Shown<'a>> {
        let diagnosis = &finding.diagnosis;
        let has_say = diagnosis.indications.iter().any(|one| one.basis == Basis::Model);
        let model = (1..)
            .zip(models.iter().copied())
            .find(|&(_, card)| has_say && finding.model.as_ref() == Some(card));
        let draws = self.is_small || self.chart_bytes < ROOM_FOR_CHARTS;
        let lists = self.is_small || self.value_bytes < ROOM_FOR_VALUES;
        let mut figures = if draws { self.figures(finding)? } else { Vec::new() };
        let open = diagnosis.severity >= self.open_from;
        let leading = if diagnosis.severity >= Severity::Watch { ROW } else { 0 };
        for figure in figures.iter_mut().take(if open { usize::MAX } else { leading }) {
            figure.repeats = !self.captions.insert(figure.caption);
        }
        let further = figures.split_off(leading.min(figures.len()));
        let (mut values, mut remarks) = (Vec::new(), Vec::new());
        for evidence in diagnosis.evidence.iter().filter(|_| lists) {
            match remark(evidence).and_then(|key| self.uses.get_mut(key)) {
                Some((2.., number)) => {
                    if *number == 0 {
                        self.remarks.push(&evidence.note);
                        *number = self.remarks.len();
                    }
                    remarks.push(*number);
                }
                _ => values.push(evidence),
            }
            // The rest of a row is its number and its markup.
            self.value_bytes += evidence.name.len() + evidence.note.len() + 40;
        }
        remarks.sort_unstable();
        remarks.dedup();

        let is_cut_short =
            (!draws && !finding.charts.is_empty()) || (!lists && !diagnosis.evidence.is_empty());
        Ok(Shown { finding, model, figures, further, values, open, remarks, is_cut_short })
    }
}

impl<'a> Sections<'a> {
    pub fn of(
        assessment: &'a Assessment,
        units: &[Ranked<'a>],
        models: &[&'a ModelCard],
    ) -> Result<Self> {
        let shown = || units.iter().filter(|ranked| has_section(ranked));
        let mut uses = HashMap::new();
        let findings = shown().flat_map(|ranked| &ranked.unit.findings);
        for key in findings.flat_map(|one| &one.diagnosis.evidence).filter_map(remark) {
            uses.entry(key).or_insert((0, 0)).0 += 1;
        }
        let mut writer = Writer {
            is_small: assessment.transformers.len() <= SMALL_FLEET,
            open_from: match assessment.transformers.len() {
                1 => Severity::Good,
                ..=SMALL_FLEET => Severity::Watch,
                _ => Severity::Act,
            },
            chart_bytes: 0,
            value_bytes: 0,
            captions: HashSet::new(),
            uses,
            remarks: Vec::new(),
        };
        let section = |&ranked: &Ranked<'a>| {
            let findings = ranked.unit.findings.iter().map(|finding| writer.show(finding, models));
            let time_line = TimeLine::of(ranked.unit, assessment.as_of);
            let actions = actions(ranked.unit, assessment.as_of);
            Ok(Section { ranked, actions, time_line, findings: findings.collect::<Result<_>>()? })
        };
        Ok(Self { units: shown().map(section).collect::<Result<_>>()?, remarks: writer.remarks })
    }
}
