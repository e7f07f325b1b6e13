//! One pass through a part's samples, which can say how the part stood on any of their days.

use jiff::civil::Date;
use trafodiag_diagnosis::{Classification, Evidence, Indication};
use trafodiag_gas::{Concern, Gas};

use super::aspect::Aspect;
use super::doubts::Doubts;
use super::estimate::Estimate;
use super::gassing::{Gassing, Seen};
use super::service::{Entry, Service};
use super::standing::Standing;
use super::{facts, gas_facts, quality, solid};
use crate::extractor::INPUT_SET;
use crate::limit::OilGrade;
use crate::sample::{BAD, GOOD, Sample};
use crate::test::{Property, Test};

/// What is known of a part after some of its days.
pub(crate) struct Walk<'a> {
    /// Oldest first, or one that has no date.
    entries: &'a [Entry<'a>],
    walked: usize,
    service: Service<'a>,
    pub standing: Standing,
    doubts: Doubts<'a>,
    /// The gases under each set of limits that the part has had, the present one last.
    gassing: Vec<Gassing>,
    /// The newest sample with acidity or colour, if no tension was measured since.
    unmeasured: Option<Entry<'a>>,
}

/// Whether an estimate has a place in the verdict on this sample.
fn lacks_tension(sample: &Sample) -> bool {
    sample.tension_is_label || sample.measured_bad().is_none()
}

impl<'a> Walk<'a> {
    pub fn new(entries: &'a [Entry<'a>], service: Service<'a>) -> Self {
        let (standing, doubts) = Default::default();
        Self {
            entries,
            walked: 0,
            service,
            standing,
            doubts,
            gassing: Vec::with_capacity(1),
            unmeasured: None,
        }
    }

    /// Walks on until `count` samples are behind, which must end a day.
    pub fn advance_to(&mut self, count: usize) {
        for day in self.entries[self.walked..count].chunk_by(|a, b| a.0 == b.0) {
            self.service.update(day);
            self.standing.update(day, &self.service);
            self.doubts.update(day, &self.service);
            self.follow_ageing(day);
        }
        self.walked = count;
        self.choose_gassing();
    }

    fn follow_ageing(&mut self, day: &[Entry<'a>]) {
        if day.iter().any(|(_, sample)| !sample.hidden && !lacks_tension(sample)) {
            self.unmeasured = None;
            return;
        }
        let ageing =
            |&(_, sample): &Entry<'_>| [Test::Acidity, Test::Colour].map(|t| sample.value(t));
        // A hidden row may not take the place of a visible one.
        let may_stand = |(_, sample): &Entry<'_>| {
            !sample.hidden || self.unmeasured.is_none_or(|(_, standing)| standing.hidden)
        };
        let shown =
            day.iter().copied().filter(|entry| ageing(entry) != [None; 2] && may_stand(entry));
        let worst = shown.reduce(|a, b| if ageing(&b) > ageing(&a) { b } else { a });
        self.unmeasured = worst.filter(|(_, sample)| lacks_tension(sample)).or(self.unmeasured);
    }

    /// Judges all the part's gases at once. A change of liquid makes that start afresh.
    fn choose_gassing(&mut self) {
        let Some(equipment) = self.service.equipment() else { return };
        let limits = self.service.gas_limits(equipment);
        match self.gassing.iter().position(|gassing| gassing.limits == limits) {
            Some(at) => self.gassing[at..].rotate_left(1),
            None => {
                let limits_of = |equipment| self.service.gas_limits(equipment);
                self.gassing.push(Gassing::new(self.entries, equipment, limits_of));
            }
        }
    }

    /// The samples so far.
    pub fn past(&self) -> &'a [Entry<'a>] {
        &self.entries[..self.walked]
    }

    fn today(&self) -> Option<Date> {
        self.past().last()?.0
    }

    /// The liquid's gases and the relay's.
    pub fn gases(&self) -> impl Iterator<Item = Seen<'_>> {
        let gassing = self.gassing.last().filter(|_| self.service.equipment().is_some());
        gassing.into_iter().flat_map(|gassing| gassing.as_of(self.today()))
    }

    /// Whether the label of this sample needs an estimate.
    fn needs_estimate(&self, sample: &Sample) -> bool {
        self.service.is_mineral_tank() && lacks_tension(sample) && sample.has(INPUT_SET)
    }

    /// The earlier sample whose estimate still stands, if the verdict on `latest` needs one.
    fn earlier_unmeasured(&self, latest: &Sample) -> Option<Entry<'a>> {
        let is_other = |&(_, sample): &Entry<'_>| !std::ptr::eq(sample, latest);
        self.unmeasured.filter(|entry| self.service.is_mineral_tank() && is_other(entry))
    }

    /// The label of `latest` and the part's indications. `estimate` gives that of a sample.
    pub fn conclude(
        &self,
        latest: Entry<'a>,
        estimate: impl Fn(Entry<'a>) -> Option<Estimate>,
    ) -> (Classification, Vec<Indication>) {
        let own = self.needs_estimate(latest.1).then(|| estimate(latest)).flatten();
        let measured_today = self.standing.get(Test::Tension).is_some_and(|result| {
            result.date == latest.0 && result.grade != OilGrade::Inconclusive
        });
        let estimated = match self.earlier_unmeasured(latest.1) {
            Some(entry) => estimate(entry).map(|estimate| estimate.indication(entry.0)),
            None => own.as_ref().filter(|_| !measured_today).map(|own| own.indication(latest.0)),
        };
        let classification = match latest.1.measured_bad() {
            Some(bad) if self.service.is_mineral_tank() && !lacks_tension(latest.1) => {
                Classification::measured(if bad { BAD } else { GOOD })
            }
            _ => own.map_or_else(Classification::unknown, |own| own.classification),
        };
        (classification, self.indications(latest.1, estimated))
    }

    fn indications(&self, latest: &Sample, estimated: Option<Indication>) -> Vec<Indication> {
        let (mut all, today) = (Vec::with_capacity(3), self.today());
        let mut facts = quality::add_to(&mut all, &self.standing, &self.service, estimated, today);
        solid::add_to(&mut all, &mut facts, &self.standing, &self.service, today);
        self.doubts.add_to(&mut all);
        let mut partial = None;
        for seen in self.gases() {
            let said = Indication {
                evidence: gas_facts::evidence(&seen, self.service.year),
                ..seen.indication()
            };
            match seen.verdict.concern {
                // An incomplete analysis is no ground for good, but the last whole one still is.
                Concern::Incomplete(_) => {
                    all.extend(seen.last_good().map(|whole| whole.indication()));
                    partial = Some(said);
                }
                _ => all.push(said),
            }
            all.extend(seen.last_with_oxides().as_ref().and_then(solid::carbon_oxides));
        }
        match partial {
            Some(doubt) if all.is_empty() => all.push(doubt),
            Some(mut doubt) => facts.append(&mut doubt.evidence),
            None if all.is_empty() => all.push(self.nothing_judged()),
            None => {}
        }
        facts.extend(facts::impossible(latest).chain(self.not_tested()));
        // They go with the mildest indication, so that the facts of the worst come first.
        if let Some(mildest) = all.iter_mut().max_by(|a, b| a.worst_first(b)) {
            mildest.evidence.append(&mut facts);
        }
        all
    }

    fn nothing_judged(&self) -> Indication {
        let Service { fluid, compartment, .. } = self.service;
        let (summary, action) = match self.service.is_mineral_tank() {
            true => (
                "these tests say too little of the oil's ageing, and the fault gases were not measured"
                    .to_owned(),
                "Measure the dissolved gases, and interfacial tension or at least acidity and colour.",
            ),
            false => (
                format!("there is no rule for these tests of {fluid} in a {compartment}"),
                "Judge this sample by the maker's limits.",
            ),
        };
        Aspect::Quality.doubts(summary, self.today()).advising(action)
    }

    fn not_tested(&self) -> Option<Evidence> {
        let done = |property| self.standing.has(property);
        let usual =
            [Property::Tension].into_iter().chain(Property::PREDICTORS).chain([Property::Furans]);
        let usual = usual.filter(|&property| self.service.is_mineral_tank() && !done(property));
        let mut missing: Vec<&str> = usual.map(Property::name).collect();
        match self.gases().next() {
            Some(seen) => {
                let lacking = Gas::KEY.into_iter().filter(|&gas| seen.newest().get(gas).is_none());
                missing.extend(lacking.map(Gas::name));
            }
            None => missing.extend(self.service.equipment().map(|_| Property::Gas.name())),
        }
        (!missing.is_empty()).then(|| Evidence::stated("missing", missing.join(", ")))
    }
}
