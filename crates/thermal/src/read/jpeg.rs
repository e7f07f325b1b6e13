//! The segments of a JPEG file (ITU-T T.81, annex B).

use trafodiag_diagnosis::{Error, Result};

const APP1: u8 = 0xE1;
const START_OF_SCAN: u8 = 0xDA;
const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];

/// The contents of the APP1 segments, where cameras keep their own data.
///
/// Also refuses a file that is cut short, which the decoder would fill up with grey.
pub(super) fn application_segments(file: &[u8]) -> Result<Vec<&[u8]>> {
    let cut_short = || Error::unsuitable("a JPEG that is cut short", "the whole file");
    let mut segments = Vec::new();
    let mut rest = file;
    loop {
        rest = match rest {
            [0xFF, START_OF_SCAN, scan @ ..] => {
                let whole = scan.windows(2).rev().any(|pair| pair == END_OF_IMAGE);
                return if whole { Ok(segments) } else { Err(cut_short()) };
            }
            [0xFF, marker @ (0xC0..=0xCF | 0xDB..=0xFE), high, low, tail @ ..] => {
                let length = usize::from(u16::from_be_bytes([*high, *low])).saturating_sub(2);
                let (content, tail) = tail.split_at_checked(length).ok_or_else(cut_short)?;
                if *marker == APP1 {
                    segments.push(content);
                }
                tail
            }
            // Padding, or a marker without content.
            [_, tail @ ..] => tail,
            [] => return Err(cut_short()),
        };
    }
}
