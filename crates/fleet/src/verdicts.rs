//! From the records of a fleet to the verdict on each of its transformers.

use trafodiag_diagnosis::{
    Diagnosis, Error, Indication, RegisterRow, Result, Role, Setting, Severity, Skipped, Subject,
};

use crate::assessment::{Assessment, Unused};
use crate::calendar::{Calendar, Timing};
use crate::finding::Finding;
use crate::fleet::{Fleet, Leftover};
use crate::options::AssessOptions;
use crate::roster::Roster;
use crate::shelf::ModelFiles;
use crate::summing::Terms;
use crate::transformer::Transformer;
use crate::unit::Unit;

/// In a fleet of up to so many units, good findings get pictures too.
const FEW_UNITS: usize = 20;

impl Fleet {
    /// Judges every transformer as of one day, and ranks them.
    ///
    /// # Errors
    /// If the options contradict one another, or the progress callback cancels the work. What
    /// cannot be read or judged is an unknown finding.
    pub fn assess(&self, options: &AssessOptions) -> Result<Assessment> {
        let calendar = Calendar::new(options.as_of);
        options
            .models
            .iter()
            .try_for_each(|models| models.read_dir().map(drop).map_err(Error::at(models)))?;
        if let Some(since) = options.since.filter(|&since| since > calendar.as_of) {
            return Err(Error::unsuitable(
                format!("changes since {since}"),
                format!("a day up to {}", calendar.as_of),
            ));
        }
        if let Some((name, years)) =
            options.valid_years.iter().find(|(_, years)| !(0.0..=1000.0).contains(*years))
        {
            return Err(Error::unsuitable(
                format!("{name} valid for {years} years"),
                "from 0 to 1000",
            ));
        }
        let left = self.leftovers.iter().filter_map(|one| one.skipped.subject.as_deref());
        let subjects = self.shelves.iter().flat_map(|shelf| shelf.subjects()).chain(left);
        let roster = Roster::new(&self.homes, &Vec::from_iter(subjects), &self.register);
        let least =
            if roster.units.len() <= FEW_UNITS { Severity::Good } else { Severity::Unknown };
        let (mut transformers, mut unused) = self.judge(
            &roster,
            &Terms { options, calendar, drawn_from: options.charts.then_some(least) },
        )?;
        if let Some(since) = options.since {
            let (earlier, _) = self.judge(
                &roster,
                &Terms {
                    options,
                    calendar: Calendar { as_of: since, ..calendar },
                    drawn_from: None,
                },
            )?;
            for (now, then) in transformers
                .iter_mut()
                .zip(earlier)
                .filter_map(|(now, then)| Some((now.as_mut()?, then)))
            {
                now.previous_severity = Some(then.map_or(Severity::Unknown, |then| then.severity));
            }
        }
        unused.sort_by_key(|one| !one.could_be_measurement);
        let ranked =
            Assessment::ranked(transformers.into_iter().flatten().collect(), calendar.as_of);
        Ok(Assessment { since: options.since, unused, notes: self.notes.clone(), ..ranked })
    }

    fn model_files(&self, kind: &str, roster: &Roster<'_>, options: &AssessOptions) -> ModelFiles {
        let filed = || self.models.iter().filter(|model| model.kind == kind);
        let given = options
            .models
            .iter()
            .map(|folder| folder.join(format!("{kind}.model")))
            .find(|path| path.exists());
        ModelFiles {
            own: filed()
                .filter_map(|model| {
                    Some((roster.place_of(model.owner.as_ref()?), model.path.clone()))
                })
                .collect(),
            common: given.or_else(|| {
                filed().find(|model| model.owner.is_none()).map(|model| model.path.clone())
            }),
        }
    }

    /// The verdict on each unit of the roster that has any, and all that is unused.
    fn judge(
        &self,
        roster: &Roster<'_>,
        terms: &Terms<'_>,
    ) -> Result<(Vec<Option<Transformer>>, Vec<Unused>)> {
        let mut findings = vec![Vec::new(); roster.units.len()];
        let mut unused: Vec<(Option<usize>, Unused)> = Vec::new();
        let mut is_breaker = vec![None; roster.units.len()];
        for shelf in &self.shelves {
            let subjects = shelf.subjects();
            let places: Vec<usize> = subjects.iter().map(|one| roster.place_of(one)).collect();
            for (subject, &place) in subjects.iter().zip(&places) {
                *is_breaker[place].get_or_insert(true) &= subject.role == Role::Breaker;
            }
            let models = self.model_files(shelf.kind().name, roster, terms.options);
            for (place, (mut found, skipped)) in shelf.assess(roster, &places, &models, terms)? {
                found.splice(..0, std::mem::take(&mut findings[place]));
                findings[place] = found;
                unused.extend(skipped.iter().map(|one| (Some(place), listing(one, None))));
            }
        }
        for Leftover { skipped, error, kind } in &self.leftovers {
            let place = skipped.subject.as_ref().map(|subject| roster.place_of(subject));
            let mut listed = listing(skipped, error.as_ref().and_then(Error::setting));
            listed.could_be_measurement &= terms.calendar.timing(skipped.taken) != Timing::Later;
            match place.zip(kind.zip(error.as_ref())).filter(|_| listed.could_be_measurement) {
                Some((place, (kind, error))) => {
                    findings[place].push(Finding::failed(kind, listed.input, error))
                }
                None => unused.push((place, listed)),
            }
        }
        let mut unread = vec![Vec::new(); roster.units.len()];
        for (place, one) in unused.iter().filter(|(_, one)| one.could_be_measurement) {
            place.iter().for_each(|&place| unread[place].push(one));
        }
        for (place, unit) in roster.units.iter().enumerate() {
            findings[place].extend(unread_finding(&unread[place]));
            for &namesake in &unit.namesakes {
                if let Some(first) =
                    findings[place].first().filter(|_| !findings[namesake].is_empty())
                {
                    let doubt = unplaced_finding(&unit.name, &first.input);
                    findings[namesake].push(doubt);
                }
            }
        }
        let kinds: Vec<&str> = self.shelves.iter().map(|shelf| shelf.kind().name).collect();
        let mut transformers = Vec::with_capacity(roster.units.len());
        for (place, (unit, findings)) in roster.units.iter().zip(findings).enumerate() {
            let is_listed = unit.has_folder || !findings.is_empty();
            let no_results = |row: &&RegisterRow| {
                Skipped::harmless(
                    row.source.clone(),
                    format!("{} is in the register, but has no results", unit.name),
                )
            };
            unused.extend(
                unit.register
                    .iter()
                    .filter(|_| !is_listed)
                    .map(|row| (None, listing(&no_results(row), None))),
            );
            transformers.push(is_listed.then(|| {
                described(
                    Transformer::new(&unit.name, findings, &kinds),
                    unit,
                    is_breaker[place] == Some(true),
                )
            }));
        }
        let named = |(place, one): (Option<usize>, Unused)| Unused {
            transformer: place.map(|place| roster.units[place].name.clone()),
            ..one
        };
        Ok((transformers, unused.into_iter().map(named).collect()))
    }
}

fn described(transformer: Transformer, unit: &Unit<'_>, breaker: bool) -> Transformer {
    let nameplate = unit.nameplate(&Subject::default());
    // A unit counts as out of service only if no row of its own says otherwise.
    let stated = unit
        .register
        .iter()
        .filter(|row| row.subject.part.is_none())
        .filter_map(|row| row.nameplate.in_service)
        .max();
    let in_service =
        stated.or(nameplate.as_ref().and_then(|plate| plate.in_service)).unwrap_or(true);
    Transformer { site: unit.site.clone(), nameplate, in_service, breaker, ..transformer }
}

fn listing(skipped: &Skipped, setting: Option<Setting>) -> Unused {
    let Skipped { source, reason, could_be_measurement, .. } = skipped;
    Unused {
        input: source.to_string(),
        reason: reason.clone(),
        transformer: None,
        could_be_measurement: *could_be_measurement,
        setting,
    }
}

/// The doubt about a transformer whose files or rows were not all read.
fn unread_finding(unread: &[&Unused]) -> Option<Finding> {
    let (first, others) = unread.split_first()?;
    let more =
        if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
    let doubt = Indication::doubt(
        Finding::UNREAD,
        format!("{}: {}{more}", first.input, first.reason),
    )
    .advising(
        "Make it readable, or move it out of the transformer's folder if it is no measurement.",
    );
    let inputs = unread.iter().map(|one| one.input.clone()).collect();
    Some(Finding {
        inputs,
        ..Finding::new(
            Finding::UNREAD,
            &first.input,
            Diagnosis::of(vec![Indication { setting: first.setting, ..doubt }]),
        )
    })
}

/// The doubt about a transformer to which results without a site may belong.
fn unplaced_finding(name: &str, input: &str) -> Finding {
    let doubt = Indication::doubt(
        Finding::UNREAD,
        format!("results for {name} name no site, and several sites have a {name}"),
    );
    Finding::new(
        Finding::UNREAD,
        input,
        Diagnosis::of(vec![doubt.advising("Add the site to those results.")]),
    )
}
