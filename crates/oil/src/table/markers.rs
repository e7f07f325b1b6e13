//! What a cell says of the liquid, the compartment and the like, by the words of `cells.txt`.

use std::sync::LazyLock;

use super::lexicon::{Lexicon, Squashed, phrases, squash};
use crate::origin::{Compartment, Fluid, Preservation, SamplingPoint};

const FILE: &str = include_str!("cells.txt");
/// Longer text is a sentence, which marks nothing.
const LONGEST: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Marker {
    Fluid(Fluid),
    Compartment(Compartment),
    Point(SamplingPoint),
    Preservation(Preservation),
    InService(bool),
    Excluded,
    Transformer,
    Vacuum,
    Having,
    Lacking,
    Padding,
}

fn marker_of(key: &str) -> Option<Marker> {
    use Compartment::{Breaker, Bushing, Diverter, MainTank, Selector, TapChanger};
    use Fluid::{Ester, Mineral, NaturalEster, Silicone, SyntheticEster};
    use SamplingPoint::{Bottom, Conservator, Middle, Relay, Top};
    fn named<T: ToString, const N: usize>(all: [T; N], key: &str) -> Option<T> {
        all.into_iter().find(|one| one.to_string() == key)
    }
    let fluids = [Mineral, NaturalEster, SyntheticEster, Ester, Silicone, Fluid::Other];
    let parts = [MainTank, Diverter, Selector, TapChanger, Bushing, Breaker, Compartment::Other];
    match key {
        "in service" | "out of service" => Some(Marker::InService(key == "in service")),
        "excluded" => Some(Marker::Excluded),
        "transformer" => Some(Marker::Transformer),
        "vacuum" => Some(Marker::Vacuum),
        "having" => Some(Marker::Having),
        "lacking" => Some(Marker::Lacking),
        "padding" => Some(Marker::Padding),
        _ => (named(fluids, key).map(Marker::Fluid))
            .or_else(|| named(parts, key).map(Marker::Compartment))
            .or_else(|| named([Bottom, Middle, Top, Conservator, Relay], key).map(Marker::Point))
            .or_else(|| {
                named([Preservation::Sealed, Preservation::Breathing], key)
                    .map(Marker::Preservation)
            }),
    }
}

static PHRASES: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| phrases(FILE).collect());
static MARKERS: LazyLock<Lexicon<Marker>> = LazyLock::new(|| {
    let keys = PHRASES.chunk_by(|a, b| a.0 == b.0);
    let lists = keys.filter_map(|list| Some((list, marker_of(list[0].0)?)));
    lists
        .flat_map(|(list, marker)| list.iter().map(move |entry| (entry.1.clone(), marker)))
        .collect()
});

/// Whether the whole of `text` is on the list `key`.
pub(super) fn is_listed(key: &str, text: &str) -> bool {
    text.len() < 16 && {
        let text = squash(text);
        PHRASES.iter().any(|entry| entry.1 == text && entry.0 == key)
    }
}

/// The answer in a cell such as `1`, `x`, `no` or `oui`.
pub(super) fn yes_or_no(text: &str) -> Option<bool> {
    let text = text.strip_suffix(".0").unwrap_or(text);
    is_listed("yes", text).then_some(true).or_else(|| is_listed("no", text).then_some(false))
}

/// All that the words of a cell say.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Marks {
    pub fluid: Option<Fluid>,
    pub compartment: Option<Compartment>,
    pub point: Option<SamplingPoint>,
    pub preservation: Option<Preservation>,
    pub in_service: Option<bool>,
    pub excluded: bool,
    pub vacuum: bool,
    /// Whether it names a transformer, and so says that no other part was sampled.
    pub transformer: bool,
    /// Its numbers and short words, such as the `H1` of a bushing.
    pub position: String,
    /// Whether it has a marker and no other words: "OLTC" marks a sample, and "OLTC leaks" does not.
    pub is_whole: bool,
}

impl Marks {
    pub fn of(text: &str) -> Self {
        let mut marks = Self::default();
        if text.is_empty() || text.len() > LONGEST {
            return marks;
        }
        let squashed = Squashed::new(text);
        let (mut has_marker, mut has_other, mut is_had) = (false, false, false);
        for (span, marker) in MARKERS.scan(&squashed) {
            has_marker |= !matches!(marker, None | Some(Marker::Padding | Marker::Having));
            match marker {
                // "Tank no 2" has a number, where "no OLTC" lacks a part.
                Some(Marker::Lacking)
                    if squashed.text[span.end..].starts_with(char::is_numeric) => {}
                Some(Marker::Lacking) => {
                    has_other = true;
                    break;
                }
                Some(Marker::Having) => is_had = true,
                Some(Marker::Compartment(_)) if is_had => has_other = true,
                Some(marker) => marks.add(marker),
                None if span.len() <= 2 => {
                    marks.position.push_str(&squashed.text[span].to_uppercase())
                }
                None => has_other = true,
            }
        }
        marks.is_whole = has_marker && !has_other;
        marks
    }

    fn add(&mut self, marker: Marker) {
        match marker {
            Marker::Fluid(fluid) if matches!(self.fluid, None | Some(Fluid::Ester)) => {
                self.fluid = Some(fluid)
            }
            Marker::Compartment(part) => {
                self.compartment = more_exact(self.compartment, Some(part))
            }
            // A Buchholz relay sits at the top, and its gas is what matters.
            Marker::Point(point) if self.point != Some(SamplingPoint::Relay) => {
                self.point = Some(point)
            }
            Marker::Preservation(kept) if self.preservation != Some(Preservation::Sealed) => {
                self.preservation = Some(kept);
            }
            Marker::InService(is) => self.in_service = Some(is),
            Marker::Excluded => self.excluded = true,
            Marker::Vacuum => self.vacuum = true,
            // An "LTC transformer" is a transformer, and a "transformer LTC" is its tap changer.
            Marker::Transformer => (self.transformer, self.compartment) = (true, None),
            _ => {}
        }
    }
}

/// The first of two statements of the compartment, unless the second says more. Programs call
/// the only tank of a tap changer its main one.
pub(super) fn more_exact(
    first: Option<Compartment>,
    second: Option<Compartment>,
) -> Option<Compartment> {
    match (first, second) {
        (None, _) | (Some(Compartment::MainTank), Some(_)) => second,
        (Some(Compartment::TapChanger), Some(part)) if part.is_tap_changer() => second,
        _ => first,
    }
}

/// Parts a name such as `T1 OLTC` or `T1 bushing H1` into the transformer and the compartment.
pub(super) fn split_name(name: &str) -> Option<(&str, Marks)> {
    // Every marker has three letters running, which spares the work on names such as `T104`.
    name.as_bytes().windows(3).find(|run| run.iter().all(|byte| byte.is_ascii_alphabetic()))?;
    let is_gap = |c: char| c.is_whitespace() || "-_/(,:".contains(c);
    let is_part = |marks: &Marks| {
        let part = marks.compartment.filter(|_| marks.is_whole && !marks.transformer);
        part.is_some_and(|part| part.is_tap_changer() || part == Compartment::Bushing)
    };
    let mut gaps = name.match_indices(is_gap).map(|(at, _)| at).take(8);
    let ending = gaps.clone().find_map(|at| {
        let (unit, rest) =
            (name[..at].trim_end_matches(is_gap), name[at..].trim_start_matches(is_gap));
        // The part begins with its own word, so that the `1` of `TX 1 OLTC` stays in the name.
        let begins_part = rest
            .split(is_gap)
            .next()
            .is_some_and(|word| word.len() > 2 && !word.starts_with(char::is_numeric));
        let has = unit
            .rsplit(is_gap)
            .next()
            .is_some_and(|word| is_listed("having", word) || is_listed("lacking", word));
        Some((unit, Marks::of(rest)))
            .filter(|(unit, marks)| !unit.is_empty() && begins_part && !has && is_part(marks))
    });
    ending.or_else(|| {
        let (first, unit) = name.split_at(gaps.next()?);
        let marks = Some(Marks::of(first))
            .filter(|marks| marks.compartment == Some(Compartment::TapChanger))?;
        Some((unit.trim_start_matches(is_gap), marks))
    })
}

impl Fluid {
    /// The liquid that some words name, such as `FR3` or `aceite mineral`.
    pub fn named(words: &str) -> Option<Self> {
        Marks::of(words).fluid.or((words == Self::Other.to_string()).then_some(Self::Other))
    }
}

impl Preservation {
    /// The preservation that some words name, such as `nitrogen blanket` or `free breathing`.
    pub fn named(words: &str) -> Option<Self> {
        Marks::of(words).preservation
    }
}
