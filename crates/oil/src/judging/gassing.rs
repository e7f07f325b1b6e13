//! A part's dissolved gases, judged by their whole history.

use jiff::civil::Date;
use trafodiag_diagnosis::{Basis, Fault, Indication, Severity};
use trafodiag_gas::{
    Analysis, Cause, Concern, Course, Equipment, FaultFamily, Gas, GasLimits, GasVerdict, Gases,
    Vessel, judge_alone, judge_history,
};

use super::aspect::Aspect;
use super::facts::{Short, add};
use super::grading::results;
use super::service::Entry;
use crate::origin::SamplingPoint;
use crate::reading::Reading;
use crate::sample::Sample;
use crate::test::Test;

/// The gas that a test measures.
pub(crate) fn gas_of(test: Test) -> Option<Gas> {
    Some(match test {
        Test::Hydrogen => Gas::Hydrogen,
        Test::Methane => Gas::Methane,
        Test::Ethane => Gas::Ethane,
        Test::Ethylene => Gas::Ethylene,
        Test::Acetylene => Gas::Acetylene,
        Test::CarbonMonoxide => Gas::CarbonMonoxide,
        Test::CarbonDioxide => Gas::CarbonDioxide,
        Test::Oxygen => Gas::Oxygen,
        Test::Nitrogen => Gas::Nitrogen,
        _ => return None,
    })
}

/// Whether a reading proves that its gas is too low to matter by its level.
pub(crate) fn is_low(test: Test, reading: Reading, limits: &GasLimits) -> bool {
    const LOW_OXIDES: [(Test, f64); 2] = [(Test::CarbonMonoxide, 1e3), (Test::CarbonDioxide, 1e4)];
    let key = gas_of(test).and_then(|gas| limits.get(gas)).map(|limit| limit.notable);
    let oxide = LOW_OXIDES.into_iter().find(|&(oxide, _)| oxide == test).map(|(_, ppm)| ppm);
    key.or(oxide).is_none_or(|level| reading.span()[1] <= level)
}

/// A sample's gases. A low bound is "not detected", and a bound that proves nothing is left out.
fn gases_of(sample: &Sample, limits: &GasLimits) -> Gases {
    let value = |(test, reading): (Test, Reading)| {
        let gas = gas_of(test)?;
        let is_high = |ppm| limits.get(gas).is_none_or(|limit| ppm >= limit.notable);
        match reading {
            Reading::Exactly(ppm) => Some((gas, ppm)),
            Reading::Below(_) => is_low(test, reading, limits).then_some((gas, 0.0)),
            Reading::Above(ppm) => is_high(ppm).then_some((gas, ppm.next_up())),
        }
    };
    results(sample, |test, reading| is_low(test, reading, limits)).filter_map(value).collect()
}

/// The analyses of one body of gas, with the verdict as of each.
struct Stream {
    limits: GasLimits,
    is_dated: bool,
    /// One for each day, oldest first.
    analyses: Vec<Analysis>,
    verdicts: Vec<GasVerdict>,
    /// The places of the verdicts that are not incomplete.
    whole: Vec<usize>,
}

/// One body of gas as of one day.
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
    fn new<'a>(limits: GasLimits, entries: impl Iterator<Item = &'a Entry<'a>>) -> Option<Self> {
        let (mut analyses, mut is_dated) = (Vec::<Analysis>::new(), true);
        for &(date, sample) in entries {
            let gases = gases_of(sample, &limits);
            if Gas::LIMITED.iter().all(|&gas| gases.get(gas).is_none()) {
                continue;
            }
            is_dated &= date.is_some();
            let date = date.unwrap_or_default();
            match analyses.last_mut().filter(|last| last.date == date) {
                Some(last) => last.gases = last.gases.highest(&gases),
                None => analyses.push(Analysis::new(date, gases)),
            }
        }
        let first = analyses.first()?;
        let verdicts: Vec<_> = match is_dated {
            true => judge_history(&limits, &analyses).into_iter().map(|(_, said)| said).collect(),
            false => vec![judge_alone(&limits, &first.gases)],
        };
        let is_whole = |&at: &usize| !matches!(verdicts[at].concern, Concern::Incomplete(_));
        let whole = (0..verdicts.len()).filter(is_whole).collect();
        Some(Self { limits, is_dated, analyses, verdicts, whole })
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
            verdict: &self.verdicts[last],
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
            let stream = |with_hidden: bool| {
                let is_taken = |(_, s): &&Entry<'_>| is_ours(s) && (with_hidden || !s.hidden);
                Stream::new(limits, entries.iter().filter(is_taken))
            };
            stream(true).into_iter().chain(has_hidden.then(|| stream(false)).flatten()).collect()
        });
        Self { limits, streams }
    }

    /// The liquid's gases and then the relay's, as far as there are any by that day.
    pub fn as_of(&self, day: Option<Date>) -> impl Iterator<Item = Seen<'_>> {
        let rank =
            |seen: &Seen<'_>| (seen.verdict.concern, std::cmp::Reverse(seen.verdict.within_days));
        self.streams.iter().filter_map(move |streams| {
            streams.iter().filter_map(|stream| stream.as_of(day)).max_by_key(rank)
        })
    }
}

impl Seen<'_> {
    pub fn newest(&self) -> &Gases {
        &self.analyses[self.analyses.len() - 1].gases
    }

    /// The last analysis that had all the gases, if it was good.
    pub fn last_good(&self) -> Option<Seen<'_>> {
        let count = self.stream.whole.partition_point(|&at| at < self.analyses.len());
        let seen = self.stream.at(self.stream.whole[count.checked_sub(1)?]);
        (seen.verdict.concern == Concern::Good).then_some(seen)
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
