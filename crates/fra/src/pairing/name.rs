//! What a file's name says about which trace of a test it holds.

use std::ffi::OsStr;

/// Words that say when a sweep was taken, and not of what.
const OCCASIONS: &[&str] = &[
    "reference",
    "ref",
    "factory",
    "baseline",
    "fingerprint",
    "today",
    "new",
    "old",
    "before",
    "after",
    "sweep",
    "fra",
    "sfra",
];

/// A terminal such as H1, 1U or phase A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Terminal {
    winding: char,
    /// From 1 to 3, or 0 for the neutral.
    phase: usize,
}

impl Terminal {
    pub fn is_outer(self) -> bool {
        self.phase != 2
    }

    pub fn is_opposite(self, other: Self) -> bool {
        self.winding == other.winding && self.phase.abs_diff(other.phase) == 2
    }
}

#[derive(Debug, Default)]
pub(super) struct Name {
    /// The name without letter case, punctuation, dates and [`OCCASIONS`].
    pub key: String,
    /// The key with all phases written alike.
    pub pattern: String,
    /// The first terminal that is not a neutral, which tells the limb.
    pub terminal: Option<Terminal>,
    /// Whether that is more than a lone letter, which may just number the files.
    pub is_certain: bool,
}

impl Name {
    pub fn of(name: Option<&OsStr>) -> Self {
        let text =
            name.unwrap_or_default().to_string_lossy().to_lowercase().replace("phase", " phase ");
        let mut name = Self::default();
        let (mut date_parts_left, mut after_phase) = (0, false);
        for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
            let has_year = is_number && (word.starts_with("19") || word.starts_with("20"));
            if has_year && matches!(word.len(), 4 | 8) {
                date_parts_left = if word.len() == 4 { 2 } else { 0 };
            } else if is_number && word.len() == 2 && date_parts_left > 0 {
                date_parts_left -= 1;
            } else if !OCCASIONS.contains(&word) {
                name.add(word, after_phase);
                (date_parts_left, after_phase) = (0, matches!(word, "phase" | "ph"));
            }
        }
        name
    }

    fn add(&mut self, word: &str, after_phase: bool) {
        self.key.push_str(word);
        let letters: Vec<char> = word.chars().collect();
        let terminals = match letters[..] {
            [letter] => lettered(letter).map(|terminal| vec![terminal]),
            _ => letters.chunks(2).map(numbered).collect(),
        };
        let Some(terminals) = terminals else { return self.pattern.push_str(word) };
        for terminal in terminals {
            self.pattern.extend([terminal.winding, if terminal.phase == 0 { '0' } else { '*' }]);
            let is_certain = letters.len() > 1 || after_phase;
            if terminal.phase > 0 && (self.terminal.is_none() || (is_certain && !self.is_certain)) {
                (self.terminal, self.is_certain) = (Some(terminal), is_certain);
            }
        }
    }
}

/// A, B, C; U, V, W; or R, S, T.
fn lettered(letter: char) -> Option<Terminal> {
    [('a', "abc"), ('u', "uvw"), ('r', "rst")]
        .into_iter()
        .find_map(|(winding, phases)| Some(Terminal { winding, phase: phases.find(letter)? + 1 }))
}

/// H1 as IEEE marks terminals, or 1U as IEC does.
fn numbered(mark: &[char]) -> Option<Terminal> {
    match *mark {
        [winding @ ('h' | 'x' | 'y' | 'l'), phase] => {
            Some(Terminal { winding, phase: "0123".find(phase)? })
        }
        [winding @ '1'..='3', phase] => Some(Terminal { winding, phase: "nuvw".find(phase)? }),
        _ => None,
    }
}
