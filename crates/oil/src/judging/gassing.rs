//! A part's dissolved gases, judged by their whole history.

use jiff::civil::Date;
use trafodiag_diagnosis::{Basis, Fault, Indication, Severity};
use trafodiag_gas::{
    Analysis, Cause, Concern, Course, Equipment, FaultFamily, Gas, GasLimits, GasVerdict, Gases,
    Vessel, judge_alone, judge_history,
};

use super::aspect::Aspect;
use super::facts::{Short, add};
use super::gas_results::gases_of;
use super::service::Entry;
use crate::origin::SamplingPoint;
use crate::sample::Sample;

/// The analyses of the liquid or of the relay's gas, with the verdict as of each.
struct Stream {
    limits: GasLimits,
    is_dated: bool,
    /// One for each day, oldest first.
    analyses: Vec<Analysis>,
    verdicts: Vec<(Date, GasVerdict)>,
    /// The places of the verdicts that are not incomplete.
    whole: Vec<usize>,
    /// The places of the analyses that have a carbon oxide.
    with_oxides: Vec<usize>,
}

/// The gases of the liquid or of the relay as of one day.
#[derive(Clone, Copy)]
pub(crate) struct Seen<'a> {
    stream: &'a Stream,
    pub limits: &'a GasLimits,
    /// There is at least one.
    pub analyses: &'a [Analysis],
    pub verdict: &'a GasVerdict,
    /// The day of the last analysis.
    pub date: Option<Date>,
}

impl Stream {
    fn new(
        limits: GasLimits,
        entries: &[Entry<'_>],
        is_taken: impl Fn(&Sample) -> bool,
    ) -> Option<Self> {
        let (mut analyses, mut known) = (Vec::with_capacity(entries.len()), Gases::new());
        let is_dated = entries.iter().all(|(date, _)| date.is_some());
        for day in entries.chunk_by(|a, b| a.0 == b.0) {
            let mut gases = Gases::new();
            for (_, sample) in day.iter().filter(|(_, sample)| is_taken(sample)) {
                gases = gases.highest(&gases_of(sample, &known, &limits));
            }
            if Gas::LIMITED.iter().any(|&gas| gases.get(gas).is_some()) {
                analyses.push(Analysis::new(day[0].0.unwrap_or_default(), gases));
                for gas in Gas::LIMITED {
                    if let Some(ppm) = gases.get(gas) {
                        known.set(gas, ppm);
                    }
                }
            }
        }
        let first = analyses.first()?;
        let verdicts = match is_dated {
            true => judge_history(&limits, &analyses),
            false => vec![(first.date, judge_alone(&limits, &first.gases))],
        };
        let is_whole = |&at: &usize| !matches!(verdicts[at].1.concern, Concern::Incomplete(_));
        let mut whole = Vec::with_capacity(verdicts.len());
        whole.extend((0..verdicts.len()).filter(is_whole));
        let has_oxides = |&at: &usize| {
            [Gas::CarbonMonoxide, Gas::CarbonDioxide]
                .iter()
                .any(|&gas| analyses[at].gases.get(gas).is_some())
        };
        let with_oxides = (0..analyses.len()).filter(has_oxides).collect();
        Some(Self { limits, is_dated, analyses, verdicts, whole, with_oxides })
    }

    fn as_of(&self, day: Option<Date>) -> Option<Seen<'_>> {
        let count = self.analyses.partition_point(|one| day.is_none_or(|day| one.date <= day));
        Some(self.at(count.checked_sub(1)?))
    }

    fn at(&self, last: usize) -> Seen<'_> {
        Seen {
            stream: self,
            limits: &self.limits,
            analyses: &self.analyses[..=last],
            verdict: &self.verdicts[last].1,
            date: self.is_dated.then_some(self.analyses[last].date),
        }
    }
}

/// The gases of one part. The relay's gas has a history of its own, so that no sample of the
/// liquid supersedes it. Where rows are hidden, each is judged with them and without.
pub(crate) struct Gassing {
    pub limits: GasLimits,
    streams: [Vec<Stream>; 2],
}

impl Gassing {
    /// `entries` are oldest first. `limits_of` gives the limits of some equipment's gases.
    pub fn new(
        entries: &[Entry<'_>],
        equipment: Equipment,
        limits_of: impl Fn(Equipment) -> GasLimits,
    ) -> Self {
        let limits = limits_of(equipment);
        let has_hidden = entries.iter().any(|(_, sample)| sample.hidden);
        let streams = [false, true].map(|of_relay| {
            let is_ours =
                |sample: &Sample| (sample.point == Some(SamplingPoint::Relay)) == of_relay;
            if !entries.iter().any(|(_, sample)| is_ours(sample)) {
                return Vec::new();
            }
            // A tap changer's relay collects the gas of its normal arcs.
            let limits = match of_relay && !equipment.switches() {
                true => limits_of(Equipment { vessel: Vessel::Relay, ..equipment }),
                false => limits,
            };
            let mut streams = Vec::with_capacity(1);
            for with_hidden in [true, false].into_iter().take(1 + usize::from(has_hidden)) {
                let is_taken = |sample: &Sample| is_ours(sample) && (with_hidden || !sample.hidden);
                streams.extend(Stream::new(limits, entries, is_taken));
            }
            streams
        });
        Self { limits, streams }
    }

    /// The liquid's gases and then the relay's, as far as there are any by that day. Harmless gas
    /// in the relay adds nothing to an analysis of the liquid.
    pub fn as_of(&self, day: Option<Date>) -> impl Iterator<Item = Seen<'_>> {
        let rank =
            |seen: &Seen<'_>| (seen.verdict.concern, std::cmp::Reverse(seen.verdict.within_days));
        let [liquid, relay] = self
            .streams
            .each_ref()
            .map(|streams| streams.iter().filter_map(|stream| stream.as_of(day)).max_by_key(rank));
        liquid.into_iter().chain(relay.filter(|gas| liquid.is_none() || gas.verdict.sign.is_some()))
    }
}

impl Seen<'_> {
    pub fn newest(&self) -> &Gases {
        &self.analyses[self.analyses.len() - 1].gases
    }

    /// The last analysis that had all the gases, if it was good.
    pub fn last_good(&self) -> Option<Seen<'_>> {
        self.last_of(&self.stream.whole).filter(|seen| seen.verdict.concern == Concern::Good)
    }

    /// The last analysis that had a carbon oxide.
    pub fn last_with_oxides(&self) -> Option<Seen<'_>> {
        self.last_of(&self.stream.with_oxides)
    }

    fn last_of(&self, places: &[usize]) -> Option<Seen<'_>> {
        let count = places.partition_point(|&at| at < self.analyses.len());
        Some(self.stream.at(places[count.checked_sub(1)?]))
    }

    /// What the gases say.
    pub fn indication(&self) -> Indication {
        let GasVerdict { concern, within_days, sign, .. } = *self.verdict;
        let is_relay = self.limits.equipment().vessel == Vessel::Relay;
        let mut summary = String::with_capacity(112);
        add(
            &mut summary,
            format_args!("{}{}", if is_relay { "gas relay: " } else { "" }, self.verdict),
        );
        let (Some(sign), Some(days)) = (sign, within_days) else {
            if concern != Concern::Good {
                let doubt = Aspect::Gases.doubts(summary, self.date);
                return doubt.advising("Have the laboratory measure all five fault gases.");
            }
            let shown = [Gas::Hydrogen, Gas::Ethylene, Gas::Acetylene].into_iter();
            let shown = shown.filter_map(|gas| Some((gas, self.newest().get(gas)?)));
            for ((gas, ppm), mark) in shown.zip([':', ',', ',']) {
                add(&mut summary, format_args!("{mark} {gas} {} ppm", Short(ppm)));
            }
            let said = Aspect::Gases.says(Severity::Good, Basis::Limit, summary, self.date);
            return said.advising("Sample again at the usual interval.");
        };
        let severity = if concern == Concern::Act { Severity::Act } else { Severity::Watch };
        let basis =
            if matches!(sign.cause, Cause::Rise { .. }) { Basis::Trend } else { Basis::Limit };
        let fault = sign.fault.map(|fault| match fault.family {
            FaultFamily::PartialDischarge => Fault::PARTIAL_DISCHARGE,
            FaultFamily::Arcing => Fault::ARCING,
            FaultFamily::Overheating => Fault::OVERHEATING,
        });
        let said = Aspect::Gases.says(severity, basis, summary, self.date);
        let said =
            Indication { fault, code: sign.fault.map(|fault| fault.zone.code().into()), ..said };
        said.within_days(days.into()).exceeding(sign.excess).advising(self.action(days))
    }

    fn action(&self, days: u16) -> &'static str {
        let equipment = self.limits.equipment();
        match (self.verdict.concern, self.verdict.course) {
            _ if days == 0 => {
                "Take the transformer out of service, or do not energise it, until the fault has been found."
            }
            (Concern::Act, Course::Degassed) => {
                "Unless the fault was found and repaired, treat it as still there. Sample monthly until the gases have stayed low for three months."
            }
            (Concern::Act, _) if equipment.switches() => {
                "Inspect the tap changer's contacts, and avoid changing taps under load until then."
            }
            (Concern::Act, _) if equipment.vessel == Vessel::Bushing => {
                "Measure the bushing's capacitance and power factor, and plan to replace it."
            }
            (Concern::Act, _) => {
                "Sample again at once for the rate, have the fault located, and reduce the load until it is found."
            }
            _ if equipment.switches() => {
                "Sample the tap changer again, and compare it with others of its type."
            }
            (_, Course::Steady) => {
                "Sample more often than usual, to see that the gases stay steady."
            }
            _ => "Repeat the gas analysis to see whether the gases are rising.",
        }
    }
}
