//! The terminals of a transformer, under the markings of IEEE, of IEC and of plain letters.

use std::fmt;

/// A terminal, whatever its marking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Terminal {
    /// A winding's letter (H, X, Y or L) and a phase from 1 to 3.
    Line(char, u8),
    /// A neutral is named after the line terminal beside it, since windings may share one.
    Neutral,
}

/// Where the signal is fed in, and where it is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Ends(Terminal, Terminal);

const ALPHABETS: [&str; 3] = ["abc", "uvw", "rst"];

/// The terminals in a word such as `H1`, `1U1N` or `X3H0X0`, if it holds nothing else.
pub(super) fn numbered(word: &str) -> Option<Vec<Terminal>> {
    let mark = |mark: &[u8]| {
        let (winding, phase) = match *mark {
            [winding @ (b'H' | b'X' | b'Y' | b'L'), phase @ b'0'..=b'3'] => (winding, phase - b'0'),
            [winding @ b'1'..=b'3', phase] => {
                (b"HXY"[usize::from(winding - b'1')], "NUVW".find(char::from(phase))? as u8)
            }
            [b'N'] if word.len() > 1 => return Some(Terminal::Neutral),
            _ => return None,
        };
        Some(if phase == 0 { Terminal::Neutral } else { Terminal::Line(winding.into(), phase) })
    };
    word.to_ascii_uppercase().as_bytes().chunks(2).map(mark).collect()
}

/// The phase of a lone letter from A, B, C; U, V, W; or R, S, T, and which of these it is from.
fn lettered(word: &str) -> Option<(u8, usize)> {
    let letter = Some(word.to_ascii_lowercase()).filter(|word| word.len() == 1)?;
    let mut places = ALPHABETS.iter().zip(0..);
    places.find_map(|(alphabet, which)| Some((alphabet.find(&letter)? as u8 + 1, which)))
}

impl Ends {
    /// The first two of these terminals. One alone is measured to its neutral.
    pub fn of(terminals: &[Terminal]) -> Option<Self> {
        let first = *terminals.first()?;
        let second = terminals.iter().copied().find(|&terminal| terminal != first);
        let ends = Self(first, second.unwrap_or(Terminal::Neutral));
        (ends != Self(Terminal::Neutral, Terminal::Neutral)).then_some(ends)
    }

    /// Two letters such as `A-N`, `a-b` or `A-a`. Capitals are the high voltage, unless `side`
    /// names the winding. X, Y and Z are the far ends of A, B and C.
    pub fn of_letters(first: &str, second: &str, side: Option<char>) -> Option<Self> {
        let by_case = |word: &str| if word == word.to_ascii_uppercase() { 'H' } else { 'X' };
        let (phase, alphabet) = lettered(first)?;
        let start = Terminal::Line(side.unwrap_or(by_case(first)), phase);
        let end = match lettered(second) {
            Some((to, same)) if same == alphabet && by_case(first) == by_case(second) => {
                Terminal::Line(side.unwrap_or(by_case(second)), to)
            }
            Some((to, same)) if same == alphabet => {
                return Some(Self(
                    Terminal::Line(by_case(first), phase),
                    Terminal::Line(by_case(second), to),
                ));
            }
            _ if ["n", "o", "0", "x", "y", "z"].iter().any(|n| second.eq_ignore_ascii_case(n)) => {
                Terminal::Neutral
            }
            _ => return None,
        };
        (start != end).then_some(Self(start, end))
    }

    /// A phase named by one letter, in either case.
    pub fn of_letter(word: &str, side: Option<char>) -> Option<Self> {
        Some(Self(Terminal::Line(side.unwrap_or('H'), lettered(word)?.0), Terminal::Neutral))
    }

    /// The winding's letter and the phase of the first terminal that is no neutral.
    pub fn limb(self) -> (char, u8) {
        match self {
            Self(Terminal::Line(winding, phase), _) | Self(_, Terminal::Line(winding, phase)) => {
                (winding, phase)
            }
            _ => ('H', 0),
        }
    }

    /// The ends with only their windings, which the same test of every phase shares.
    pub fn without_phases(self) -> Self {
        let [first, second] = [self.0, self.1].map(|terminal| match terminal {
            Terminal::Line(winding, _) => Terminal::Line(winding, 1),
            Terminal::Neutral => terminal,
        });
        Self(first, second)
    }
}

impl fmt::Display for Ends {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = [self.0, self.1].map(|terminal| match terminal {
            Terminal::Line(winding, phase) => format!("{winding}{phase}"),
            Terminal::Neutral => format!("{}0", self.limb().0),
        });
        write!(f, "{first}-{second}")
    }
}
