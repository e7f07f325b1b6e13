//! Whose a row is, from the cells that describe it.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use trafodiag_diagnosis::{Nameplate, Role, Subject};
use trafodiag_io::{self as io, quoted};

use super::cells;
use super::columns::undecoded;
use super::header::Fit;
use super::markers::{Marks, is_listed, more_exact, split_name, yes_or_no};
use super::meaning::Meaning;
use super::notes::Statement;
use crate::origin::{Apparatus, Compartment};
use crate::sample::Sample;

/// What rows with the same description share.
pub(super) struct Identity {
    pub subject: Arc<Subject>,
    /// With no date, and no results but a stated temperature.
    pub sample: Sample,
    /// What only a register would say.
    rating_mva: Option<f64>,
    manufacturer: Option<String>,
    in_service: Option<bool>,
}

/// The marks of the texts seen so far. A column of kinds has few.
#[derive(Default)]
pub(super) struct SeenMarks<'a>(HashMap<&'a str, Rc<Marks>>);

impl<'a> SeenMarks<'a> {
    pub fn of(&mut self, text: &'a str) -> Rc<Marks> {
        if self.0.len() > 1 << 12 {
            self.0.clear();
        }
        Rc::clone(self.0.entry(text).or_insert_with(|| Rc::new(Marks::of(text))))
    }
}

impl Identity {
    /// Of several statements with one meaning, the first that can be read counts. `sheet` holds
    /// what the sheet's name or a title says, which counts last.
    pub fn new<'a>(
        said: &[Statement<'a>],
        sheet: &Fallback,
        seen: &mut SeenMarks<'a>,
    ) -> io::Result<Self> {
        let all = |meaning| said.iter().filter(move |statement| statement.meaning == meaning);
        let text = |meaning| {
            all(meaning)
                .map(|s| s.value)
                .find(|cell| !is_blank(cell.text()))
                .map(|cell| cell.text())
        };
        let is_name =
            |s: &&Statement| matches!(s.meaning, Meaning::Unit | Meaning::Site | Meaning::Serial);
        if let Some(lost) = said
            .iter()
            .filter(is_name)
            .find(|s| s.value.text().contains(char::REPLACEMENT_CHARACTER))
        {
            let problem = format!("the name {} is not UTF-8 text", quoted(lost.value.text()));
            return Err(undecoded(lost.value.error(problem)));
        }

        let (mut sample, mut apparatus, mut compartment) =
            (Sample::new(), Apparatus::default(), None);
        let mut in_service = None;
        let mut name = text(Meaning::Unit).or(text(Meaning::Serial)).or(sheet.name.as_deref());
        let in_name = name.and_then(split_name).map(|(unit, marks)| {
            name = Some(unit);
            Rc::new(marks)
        });
        let mut marked = Vec::new();
        for statement in said {
            let text = statement.value.text();
            match statement.meaning {
                Meaning::Fluid | Meaning::SamplingPoint | Meaning::Remarks => {
                    marked.push(seen.of(text))
                }
                Meaning::Compartment => {
                    let marks = seen.of(text);
                    // A compartment in unknown words is still another one, and clears nothing of the tank's.
                    let is_unknown = marks.compartment.is_none()
                        && !marks.is_whole
                        && !marks.transformer
                        && marks.point.is_none();
                    if is_unknown
                        && statement.fit != Fit::Open
                        && !is_blank(text)
                        && !is_listed("padding", text)
                    {
                        apparatus.position.get_or_insert_with(|| text.into());
                    }
                    marked.push(marks);
                }
                Meaning::Preservation => {
                    apparatus.preservation = apparatus.preservation.or(seen.of(text).preservation)
                }
                Meaning::InService | Meaning::OutOfService => {
                    let answer =
                        yes_or_no(text).map(|yes| yes == (statement.meaning == Meaning::InService));
                    in_service = in_service.or(answer).or(seen.of(text).in_service);
                }
                Meaning::Excluded => {
                    sample.excluded |= yes_or_no(text) == Some(true) || seen.of(text).excluded
                }
                Meaning::Test(test) => {
                    let reading =
                        cells::reading(statement.value, test, statement.unit).ok().flatten();
                    sample = reading
                        .into_iter()
                        .fold(sample, |sample, reading| sample.with(test, reading));
                }
                _ => {}
            }
        }
        for marks in marked.iter().chain(&in_name).map(|marks| &**marks).chain([&sheet.marks]) {
            let part = more_exact(compartment, marks.compartment);
            if part != compartment && part != Some(Compartment::MainTank) {
                apparatus.position = Some(marks.position.as_str())
                    .filter(|position| !position.is_empty())
                    .map(Arc::from);
            }
            compartment = part;
            (sample.liquid, sample.point) =
                (sample.liquid.or(marks.fluid), sample.point.or(marks.point));
            sample.excluded |= marks.excluded;
            apparatus.vacuum |= marks.vacuum;
            in_service = in_service.or(marks.in_service);
        }
        sample.compartment = compartment.unwrap_or_default();
        sample.unit = name.map(Arc::from);
        let voltages =
            all(Meaning::Voltage).filter_map(|s| cells::voltage_kv(s.value, s.unit).ok()?);
        sample.voltage_kv = voltages.min_by_key(|&kv| !cells::is_transformer_voltage(kv));
        apparatus.site = text(Meaning::Site).map(Arc::from);
        apparatus.serial = text(Meaning::Serial).map(Arc::from);
        apparatus.phase =
            text(Meaning::Phase).filter(|phase| !is_listed("all phases", phase)).map(Arc::from);
        apparatus.year = all(Meaning::Year).find_map(|statement| cells::year(statement.value));
        let subject = Arc::new(subject(&sample, &apparatus));
        sample.equipment = (apparatus != Apparatus::default()).then(|| Arc::new(apparatus));
        Ok(Self {
            subject,
            sample,
            rating_mva: all(Meaning::Rating).find_map(|s| cells::rating_mva(s.value, s.unit)),
            manufacturer: text(Meaning::Manufacturer).map(str::to_owned),
            in_service,
        })
    }

    /// Whether it says something that no sample holds.
    pub fn has_nameplate(&self) -> bool {
        self.rating_mva.is_some() || self.in_service.is_some() || self.manufacturer.is_some()
    }

    pub fn nameplate(&self) -> Nameplate {
        let apparatus = self.sample.equipment.as_deref();
        Nameplate {
            voltage_kv: self.sample.voltage_kv.filter(|&kv| cells::is_transformer_voltage(kv)),
            rating_mva: self.rating_mva,
            year: apparatus.and_then(|apparatus| apparatus.year),
            fluid: self.sample.liquid.map(|fluid| fluid.to_string()),
            preservation: apparatus
                .and_then(|apparatus| apparatus.preservation)
                .map(|kept| kept.to_string()),
            manufacturer: self.manufacturer.clone(),
            serial: self.subject.serial.clone(),
            in_service: self.in_service,
        }
    }
}

/// What holds for rows that do not say otherwise.
#[derive(Clone, Default)]
pub(super) struct Fallback {
    pub name: Option<String>,
    pub marks: Marks,
}

fn is_blank(text: &str) -> bool {
    !text.contains(char::is_alphanumeric) || text.eq_ignore_ascii_case("n/a")
}

fn subject(sample: &Sample, apparatus: &Apparatus) -> Subject {
    let owned = |text: &Option<Arc<str>>| text.as_deref().map(str::to_owned);
    let part = match (sample.compartment, &apparatus.position) {
        (Compartment::MainTank, position) => owned(position),
        (part, Some(position)) => Some(format!("{part} {position}")),
        (part, None) => Some(part.to_string()),
    };
    let role = match sample.compartment {
        Compartment::MainTank => Role::Transformer,
        Compartment::Breaker => Role::Breaker,
        _ => Role::Accessory,
    };
    Subject {
        site: owned(&apparatus.site),
        unit: owned(&sample.unit),
        serial: owned(&apparatus.serial),
        phase: owned(&apparatus.phase),
        part,
        role,
    }
}
