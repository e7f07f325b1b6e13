//! Seeded mutation. `TRAFODIAG_FUZZ_SECONDS` sets how long each target runs in place of its few
//! quick rounds, and `TRAFODIAG_FUZZ_SEED` which mutations it draws.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
pub use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// In a long run, a round that takes longer than this counts as a hang.
const SLOW: Duration = Duration::from_secs(10);
const MOST_FINDS: usize = 12;

/// What means something to one of the parsers.
const WORDS: &[&str] = &[
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\r",
    "\"",
    "\"\"",
    "'",
    "#",
    "!",
    "(",
    ")",
    "[",
    "]",
    ":",
    "=",
    "-",
    ".",
    "/",
    "<",
    "%",
    "0",
    "1e308",
    "-1e308",
    "1e-320",
    "1e38",
    "NaN",
    "inf",
    "4294967295",
    "99999999999999999999",
    "1,234",
    "µ",
    "°F",
    "（",
    "−",
    "\u{feff}",
    "İ",
    "年",
    "ND",
    "Total",
    "sep=;\n",
    "(ms)",
    "(kHz)",
    "Increment,0\n",
    "Sample Rate: 1e300\n",
    "[Number of Ports] 3\n",
    "[Version] 2.0\n",
    "# GHz S RI\n",
    "31/02/2024",
    "XFD1048576",
];
/// The fields that matter in a binary file lie near these.
const LANDMARKS: &[&[u8]] = &[b"FFF\0", b"FLIR", b"Exif", b"IHDR", b"fmt ", b"moov", b"stsd"];

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect("a whole number"))
}

pub fn is_long_run() -> bool {
    setting("TRAFODIAG_FUZZ_SECONDS").is_some()
}

/// Writes each case that `draw` makes, as an extension and content, and runs `check` on the file.
/// The file of a round that panics is kept, and so is the last one, in case the process dies.
pub fn fuzz<'a>(
    target: &str,
    quick_rounds: u64,
    mut draw: impl FnMut(&mut Random) -> (&'a str, Vec<u8>),
    mut check: impl FnMut(&Path) -> bool,
) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz").join(target);
    std::fs::create_dir_all(&folder).unwrap();
    let mut random = Random::seed_from_u64(setting("TRAFODIAG_FUZZ_SEED").unwrap_or(0));
    let end = setting("TRAFODIAG_FUZZ_SECONDS").map(|s| Instant::now() + Duration::from_secs(s));
    let (mut rounds, mut accepted, mut finds) = (0, 0, Vec::new());
    while end.map_or(rounds < quick_rounds, |end| Instant::now() < end) && finds.len() < MOST_FINDS
    {
        let (extension, bytes) = draw(&mut random);
        let path = folder.join("case").with_extension(extension);
        std::fs::write(&path, bytes).unwrap();
        let started = Instant::now();
        match catch_unwind(AssertUnwindSafe(|| check(&path))) {
            Ok(was_read) if end.is_none() || started.elapsed() < SLOW => {
                accepted += u64::from(was_read)
            }
            _ => {
                let kept = folder.join(format!("round{rounds}.{extension}"));
                std::fs::rename(&path, &kept).unwrap();
                finds.push(kept);
            }
        }
        rounds += 1;
    }
    println!("{target}: {rounds} rounds, {accepted} accepted");
    assert!(finds.is_empty(), "these files caused a panic or a hang: {finds:#?}");
    assert!(0 < accepted && accepted < rounds, "the mutations must reach both outcomes");
}

/// A copy with one to four small changes.
pub fn mutated(original: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..*[1, 1, 1, 2, 4].choose(random).unwrap() {
        let at = position(&bytes, random);
        let longest = *[2, 12, 400].choose(random).unwrap();
        let piece = at..(at + random.gen_range(1..=longest)).min(bytes.len());
        let word = WORDS.choose(random).unwrap().as_bytes();
        match random.gen_range(0..12) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(piece)),
            2 => drop(bytes.splice(at..at, bytes[piece].repeat(random.gen_range(1..20)))),
            3 | 4 => drop(bytes.splice(at..at, word.iter().copied())),
            5 | 6 => {
                let length =
                    bytes[at..].iter().take_while(|byte| !b",;\t \r\n\"<".contains(byte)).count();
                bytes.splice(at..at + length.min(24), word.iter().copied());
            }
            7 | 8 => {
                let extreme = *[0, 1, 0x7f, 0x80, 0xff].choose(random).unwrap();
                bytes[piece].iter_mut().take(4).for_each(|byte| *byte = extreme);
            }
            _ => bytes[piece]
                .iter_mut()
                .take(1)
                .for_each(|byte| *byte ^= 1 << random.gen_range(0..8)),
        }
    }
    bytes
}

/// Headers decide more than data does, so they get more than their share of the changes.
fn position(bytes: &[u8], random: &mut Random) -> usize {
    let mut at = random.gen_range(0..=bytes.len());
    match random.gen_range(0..4) {
        0 => at %= 300,
        1 | 2 => {
            let is_landmark =
                |&at: &usize| LANDMARKS.iter().any(|mark| bytes[at..].starts_with(mark));
            if let Some(landmark) = (0..at).rev().find(is_landmark) {
                at = (landmark + random.gen_range(0..800)).saturating_sub(220);
            }
        }
        _ => {}
    }
    at.min(bytes.len())
}
