//! Counting and finding bytes, in forms that the compiler turns into vector code.

/// How many bytes are searched at once.
const BLOCK: usize = u64::BITS as usize;

/// Counts in runs that are short enough for 8-bit sums.
pub(super) fn count(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    let in_run = |run: &[u8]| run.iter().fold(0u8, |n, &b| n.wrapping_add(u8::from(wanted(b))));
    bytes.chunks(192).map(|run| usize::from(in_run(run))).sum()
}

/// As [`count`], for each byte and the one after it.
pub(super) fn count_pairs(bytes: &[u8], wanted: impl Fn(u8, u8) -> bool) -> usize {
    let in_run = |(run, next): (&[u8], &[u8])| {
        run.iter().zip(next).fold(0u8, |n, (&a, &b)| n.wrapping_add(u8::from(wanted(a, b))))
    };
    let next = bytes.get(1..).unwrap_or_default();
    bytes.chunks(192).zip(next.chunks(192)).map(|runs| usize::from(in_run(runs))).sum()
}

pub(super) fn count_line_ends(bytes: &[u8]) -> usize {
    count_pairs(bytes, |a, b| (a == b'\n') | ((a == b'\r') & (b != b'\n')))
        + usize::from(matches!(bytes.last(), Some(b'\n' | b'\r')))
}

/// Finds the separators and line ends of a text.
///
/// Cells are so short that a call to `memchr` for each would take most of the time of splitting.
/// So a block is searched once, and the result serves all the cells in it.
pub(super) struct CellEnds<'a> {
    bytes: &'a [u8],
    separator: u8,
    /// Where the block begins.
    block: usize,
    /// A bit for each byte of the block that ends a cell.
    ends: u64,
}

impl<'a> CellEnds<'a> {
    pub fn new(bytes: &'a [u8], separator: u8) -> Self {
        Self { bytes, separator, block: 0, ends: ends_in(bytes, separator) }
    }

    /// The first separator or line end from `at` on, or else the end of the text. Each call must
    /// ask for a place after the last answer, and within the text or at its end.
    #[inline]
    pub fn first_from(&mut self, at: usize) -> usize {
        let mut skipped = at - self.block;
        while skipped >= BLOCK || self.ends >> skipped == 0 {
            (self.block, skipped) = (at.max(self.block + BLOCK), 0);
            self.ends = ends_in(&self.bytes[self.block..], self.separator);
        }
        self.block + skipped + (self.ends >> skipped).trailing_zeros() as usize
    }
}

/// A bit for each of the first bytes that ends a cell. Past the end of the text all do.
#[inline]
fn ends_in(bytes: &[u8], separator: u8) -> u64 {
    let mut padded = [b'\n'; BLOCK];
    let block = bytes.first_chunk().unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    });
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from((byte == separator) | (byte == b'\n') | (byte == b'\r'));
    }
    // The product gathers the lowest bits of eight bytes in its highest byte.
    let gathered = |eight: [u8; 8]| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().fold(0, |ends, &eight| ends >> 8 | gathered(eight) & 0xff << 56)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wide_search_agrees_with_the_obvious_one_at_every_length() {
        for (length, gap) in (0..200).flat_map(|n| [1, 2, 7, 63, 64, 65, 150].map(|gap| (n, gap))) {
            let mut bytes: Vec<u8> =
                b"-\x0b\xac\x8a".iter().copied().cycle().take(length).collect();
            let endings = bytes.iter_mut().skip(gap - 1).step_by(gap).zip(b",\n\r".iter().cycle());
            endings.for_each(|(byte, &ending)| *byte = ending);
            for step in [1, 2, 70] {
                let (mut ends, mut at) = (CellEnds::new(&bytes, b','), 0);
                while at <= length {
                    let obvious = (at..length).find(|&at| b",\n\r".contains(&bytes[at]));
                    assert_eq!(ends.first_from(at), obvious.unwrap_or(length));
                    at = obvious.unwrap_or(length) + step;
                }
            }
        }
    }

    #[test]
    fn line_ends_of_every_kind_are_counted_at_every_length() {
        for lines in 0..300 {
            for line in ["\n", "1\r\n", "12\r"] {
                assert_eq!(count_line_ends(line.repeat(lines).as_bytes()), lines);
            }
        }
    }
}
