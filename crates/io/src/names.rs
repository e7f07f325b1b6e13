//! Names as people compare them.

use std::borrow::Cow;
use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The form in which two spellings of one name are equal.
///
/// Letter case, accents, spaces, punctuation and leading zeros do not count, but two numbers
/// never run together.
///
/// ```
/// use trafodiag_io::fold_name;
///
/// assert_eq!(fold_name("Süd T-01"), fold_name("sud_t1"));
/// assert_eq!(fold_name("T1.1"), "t1-1");
/// assert_ne!(fold_name("T1-1"), fold_name("T11"));
/// ```
pub fn fold_name(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    for word in words(&lowered(name)) {
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        if is_number && folded.ends_with(|c: char| c.is_ascii_digit()) {
            folded.push('-');
        }
        let zeros = word.bytes().take_while(|&byte| byte == b'0').count();
        folded.push_str(&word[zeros.min(word.len() - usize::from(is_number))..]);
    }
    folded.make_ascii_lowercase();
    folded
}

/// The runs of letters and the runs of digits in a name, in [`plain_letters`].
///
/// ```
/// assert_eq!(trafodiag_io::name_words("Référence_02b"), ["reference", "02", "b"]);
/// ```
pub fn name_words(name: &str) -> Vec<String> {
    words(&lowered(name)).map(str::to_ascii_lowercase).collect()
}

/// [`plain_letters`], except that a name in ASCII keeps its capitals and so needs no copy.
fn lowered(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { plain_letters(name).into() }
}

fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    // Bytes that did not decode, and the vowel signs of other scripts, tell names apart too.
    let counts = |c: char| c.is_alphanumeric() || is_combining_mark(c) || c == '\u{fffd}';
    std::iter::from_fn(move || {
        rest = &rest[rest.find(counts)?..];
        let is_number = rest.as_bytes()[0].is_ascii_digit();
        let end = rest.find(|c: char| c.is_ascii_digit() != is_number || !counts(c));
        let word;
        (word, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(word)
    })
}

/// `text` in lower case and without accents. Subscripts, full-width forms, and Cyrillic and Greek
/// letters whose capitals look like Latin ones become the characters that they look like.
pub fn plain_letters(text: &str) -> String {
    const LOOK_ALIKES: [(&str, &str); 2] =
        [("авекмнорстхαβεηικνορτχ", "abekmhopctxabehiknoptx"), ("øłđı", "oldi")];
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut plain = String::with_capacity(text.len());
    for letter in text.nfkd().flat_map(char::to_lowercase) {
        match letter {
            '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}' | '\u{feff}' => {}
            'ß' => plain.push_str("ss"),
            _ => {
                let mut pairs = LOOK_ALIKES.iter().flat_map(|(a, b)| a.chars().zip(b.chars()));
                plain.push(pairs.find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1));
            }
        }
    }
    plain
}

/// Orders names as people do: letter case aside, and `fan2` before `fan10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(name: &[u8]) -> impl Iterator<Item = (u8, usize, Option<&[u8]>)> {
        name.chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit()).map(|run| {
            if run[0].is_ascii_digit() {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), Some(digits))
            } else {
                (run[0].to_ascii_lowercase(), 0, None)
            }
        })
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    // What both begin with cannot decide, but for the digits at its end.
    let shared = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let start = a[..shared].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |at| at + 1);
    pieces(&a[start..]).cmp(pieces(&b[start..])).then_with(|| a.cmp(b))
}

/// Maps full-width and typographic characters to the plain ones that they stand for.
pub(crate) fn plain(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '−' | '–' | '‑' => '-',
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\u{3000}' => ' ',
        '’' => '\'',
        _ => c,
    }
}
