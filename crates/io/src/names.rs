//! Names as people compare them.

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
    for word in name_words(name) {
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        if is_number && folded.ends_with(|c: char| c.is_ascii_digit()) {
            folded.push('-');
        }
        let zeros = word.len() - word.trim_start_matches('0').len();
        folded.push_str(&word[zeros.min(word.len() - usize::from(is_number))..]);
    }
    folded
}

/// The runs of letters and the runs of digits in a name, in [`plain_letters`].
///
/// ```
/// assert_eq!(trafodiag_io::name_words("Référence_02b"), ["reference", "02", "b"]);
/// ```
pub fn name_words(name: &str) -> Vec<String> {
    // Bytes that did not decode, and the vowel signs of other scripts, tell names apart too.
    let counts = |c: char| c.is_alphanumeric() || is_combining_mark(c) || c == '\u{fffd}';
    let (mut words, mut last) = (Vec::<String>::new(), None);
    for letter in plain_letters(name).chars() {
        let kind = counts(letter).then_some(letter.is_ascii_digit());
        match words.last_mut() {
            _ if kind.is_none() => {}
            Some(word) if kind == last => word.push(letter),
            _ => words.push(letter.into()),
        }
        last = kind;
    }
    words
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
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit()).map(|run| {
            if run[0].is_ascii_digit() {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            } else {
                (run[0].to_ascii_lowercase(), 0, &[][..])
            }
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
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
