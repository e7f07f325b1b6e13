//! The words that mark a sample as something other than mineral oil from the main tank.

use super::vocabulary::lists;
use crate::origin::{Compartment, Fluid};

type Marker = (Option<Fluid>, Compartment);

const MARKERS: [(Marker, &str); 9] = [
    ((None, Compartment::TapChanger), "oltc ltc tapchanger tapchangers stufenschalter"),
    ((None, Compartment::Diverter), "div diverter"),
    ((None, Compartment::Selector), "sel selector"),
    ((None, Compartment::Bushing), "bushing"),
    ((None, Compartment::Breaker), "breaker ocb"),
    ((Some(Fluid::NaturalEster), Compartment::MainTank), "natural fr3 envirotemp vegetable"),
    ((Some(Fluid::Ester), Compartment::MainTank), "ester esters éster midel biotemp"),
    ((Some(Fluid::Silicone), Compartment::MainTank), "silicone silicon silicona silikon pdms"),
    ((Some(Fluid::Other), Compartment::MainTank), "askarel pyranol perchloroethylene"),
];

/// The words of `text` in lower case, with `tap changer` and `FR 3` as one.
fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let word = word.to_lowercase();
        match words.last_mut() {
            Some(last)
                if matches!((last.as_str(), word.as_str()), ("tap", "changer") | ("fr", "3")) =>
            {
                last.push_str(&word)
            }
            _ => words.push(word),
        }
    }
    words
}

fn marker(word: &str) -> Option<Marker> {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    MARKERS.iter().find(|(_, all)| lists(all, word) || lists(all, stem)).map(|&(fluid, _)| fluid)
}

/// The fluid that a cell names, unless it is mineral oil from the main tank.
pub(super) fn fluid(text: &str) -> Option<Marker> {
    // Every marker has two letters running, which spares the work on names such as `T104`.
    text.as_bytes().windows(2).find(|pair| pair.iter().all(u8::is_ascii_alphabetic))?;
    // "Transformer with OLTC" is still the transformer.
    words(text)
        .iter()
        .take_while(|word| !lists("with without no non not", word))
        .find_map(|word| marker(word))
}

/// As [`fluid`], for free text, which must say nothing else: "OLTC leaks" marks no sample.
pub(super) fn fluid_in_remark(text: &str) -> Option<Marker> {
    const PADDING: &str =
        "oil fluid liquid natural synthetic filled sample from the on load compartment";
    fluid(text)
        .filter(|_| words(text).iter().all(|word| marker(word).is_some() || lists(PADDING, word)))
}
