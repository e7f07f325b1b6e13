//! A picture with the others that it is judged beside.

use ndarray::ArrayView2;
use trafodiag_diagnosis::{History, Measured, Result};

use crate::heat::expectation::Load;
use crate::heat::pair::SurveyOptions;
use crate::heat::survey::Survey;
use crate::phases::Name;
use crate::picture::{Inspection, Picture};

/// Of many references or like parts, only so many of each are aligned: those that look most alike.
const MOST_OTHERS: usize = 4;
/// That likeness is judged from so many pixels along each side.
const SAMPLED_SIDE: usize = 16;
/// Pictures taken within so many minutes had the same load, since the oil takes hours to follow it.
const SAME_LOAD_MINUTES: i64 = 30;
/// Two exposures differ somewhere by more than this, K. A copy that was rounded to tenths does not.
const ROUNDING: f32 = 0.055;

/// A reference, or a picture of a like part.
pub(crate) struct Other<'a> {
    pub picture: &'a Picture,
    pub load: Load,
    /// What the report calls it.
    pub name: String,
}

/// A picture with the others that it is judged beside.
pub(crate) struct PictureGroup<'a> {
    pub picture: &'a Picture,
    /// They hold temperatures, and none is a copy of the picture.
    pub others: Vec<Other<'a>>,
    /// Why a reference that was given is not among them.
    pub refused: Option<&'static str>,
}

impl<'a> PictureGroup<'a> {
    pub fn of_inspection(Inspection { picture, references }: &'a Inspection) -> Self {
        let other = |reference| Other {
            picture: reference,
            load: load_by_clock(picture, reference),
            name: "the reference".into(),
        };
        Self::new(picture, references.iter().map(other).collect(), Vec::new())
    }

    pub fn of_history(history: &History<'a, Picture>) -> Self {
        let (picture, name) = (history.latest.value, Name::of(history.latest.record));
        let other = |measured: Measured<'a, Picture>, load| {
            let file = &measured.record.source.file;
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let part = measured.record.subject.part.as_ref().filter(|_| load == Load::Alike);
            let name = part.map_or(name.to_string(), |part| format!("{part}/{name}"));
            Other { picture: measured.value, load, name }
        };
        let phases_among =
            |all: &mut dyn Iterator<Item = Measured<'a, Picture>>| match name.has_a_phase() {
                true => name.other_phases(all.map(|one| (Name::of(one.record), one))),
                false => Vec::new(),
            };
        let mut same_day =
            history.references.iter().copied().filter(|one| one.taken() == history.latest.taken());
        let phases = phases_among(&mut same_day);
        let references = history.references.iter().map(|&one| {
            let is_phase = phases.iter().any(|phase| std::ptr::eq(phase.record, one.record));
            other(one, if is_phase { Load::Alike } else { load_by_clock(picture, one.value) })
        });
        let peers =
            phases_among(&mut history.peers()).into_iter().map(|one| other(one, Load::Alike));
        Self::new(picture, references.collect(), peers.collect())
    }

    fn new(picture: &'a Picture, references: Vec<Other<'a>>, peers: Vec<Other<'a>>) -> Self {
        let Some(own) = picture.celsius() else {
            return Self { picture, others: Vec::new(), refused: None };
        };
        let flaw = |other: &Other| match other.picture.celsius() {
            None => Some("the reference holds colours, not temperatures"),
            Some(celsius) => {
                is_copy(own, celsius).then_some("the reference is a copy of this picture")
            }
        };
        let refused = references.iter().find_map(flaw);
        let most_alike = |others: Vec<Other<'a>>| {
            let sound = others.into_iter().filter(|other| flaw(other).is_none());
            let ranked =
                sound.filter_map(|other| Some((likeness(own, other.picture.celsius()?), other)));
            let mut ranked: Vec<_> = ranked.collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            ranked.into_iter().take(MOST_OTHERS).map(|(_, other)| other)
        };
        Self { picture, others: most_alike(references).chain(most_alike(peers)).collect(), refused }
    }

    /// What the temperatures show; none for a palette picture.
    pub fn survey(&self, options: &SurveyOptions) -> Result<Option<Survey>> {
        let others =
            self.others.iter().filter_map(|other| Some((other.picture.celsius()?, other.load)));
        let others: Vec<_> = others.collect();
        self.picture.celsius().map(|celsius| Survey::new(celsius, &others, options)).transpose()
    }
}

fn load_by_clock(one: &Picture, other: &Picture) -> Load {
    let moment = |picture: &Picture| Some(picture.taken()?.to_datetime(picture.time_taken()?));
    match moment(one).zip(moment(other)) {
        Some((one, other)) if one.duration_since(other).as_mins().abs() <= SAME_LOAD_MINUTES => {
            Load::Alike
        }
        _ => Load::Unknown,
    }
}

fn is_copy(one: ArrayView2<f32>, other: ArrayView2<f32>) -> bool {
    one.dim() == other.dim() && one.iter().zip(other).all(|(a, b)| (a - b).abs() <= ROUNDING)
}

/// The correlation of a few pixels at the same places in the two frames.
fn likeness(one: ArrayView2<f32>, other: ArrayView2<f32>) -> f32 {
    let sample = |celsius: ArrayView2<f32>| {
        let at = |index: usize, side: usize| (2 * index + 1) * side / (2 * SAMPLED_SIDE);
        let pixel = |n: usize| {
            celsius[[at(n / SAMPLED_SIDE, celsius.nrows()), at(n % SAMPLED_SIDE, celsius.ncols())]]
        };
        let pixels = ndarray::Array1::from_shape_fn(SAMPLED_SIDE * SAMPLED_SIDE, pixel);
        (&pixels - pixels.mean().unwrap_or(0.0)) / pixels.std(0.0).max(ROUNDING)
    };
    sample(one).dot(&sample(other))
}
