//! The names of features, in words that an engineer knows.

/// The start of a name, and what stands for it.
const MEANINGS: [(&str, &str); 7] = [
    ("level_", "the level"),
    ("octave_level_", "the octave level"),
    ("spread_", "the unsteadiness of the level"),
    ("tonality_", "the strength of the tones"),
    ("beat_", "the regular beat"),
    ("strongest_beat", "the strongest regular beat"),
    ("strongest_tone", "the strongest tone"),
];

/// Turns `level_100-126_hz` into `the level at 100 to 126 Hz`.
pub(crate) fn feature(name: &str) -> String {
    for (start, meaning) in MEANINGS {
        if let Some(rest) = name.strip_prefix(start) {
            return match rest.strip_suffix("_hz") {
                Some(band) => format!("{meaning} at {} Hz", band.replace('-', " to ")),
                None => meaning.to_owned(),
            };
        }
    }
    let (feature, over_time) = name.rsplit_once('_').unwrap_or((name, "mean"));
    let how = if over_time == "mean" { "average" } else { "variation" };
    format!("the {how} of the {}", feature.replace('_', " ").replace("rms", "RMS level"))
}
