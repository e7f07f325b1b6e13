//! Taking a name apart. Each step removes the words that it understands.

use trafodiag_io::{date_in_name, fold_name, name_words};

use super::terminal::{Ends, Terminal, numbered};

/// Words that say when a sweep was taken, and not of what.
const OCCASIONS: &str = "ref fingerprint commissioning initial previous earlier old before pre \
    today new later current after post routine trip fault repair delivery site field sweep fra sfra copy";
/// Words that begin like this mark a reference, which does not change what was measured.
const REFERENCE_STEMS: [&str; 3] = ["reference", "baseline", "factory"];
/// A number after one of these counts sweeps.
const COUNTED: &str = "run test no nr repeat measurement trace";
const SHORT: &str = "short shorted sc shortcircuit kurzschluss cortocircuito";
const OPEN: &str = "open oc opencircuit";
const TAP: &str = "tap pos position tappos ltc oltc detc nltc";
const NAMED_TAPS: &str = "n nom nominal max min";
/// A number after one of these names a transformer.
const UNITS: &str = "t tx tr trf xfmr at gsu unit transformer trafo sn serial";
const PHASE: &str = "phase ph";
/// What instruments and crews call the check of the leads, with its words run together.
const LEAD_CHECKS: [&str; 12] = [
    "verificationtest",
    "ftb",
    "leadcheck",
    "leadscheck",
    "leadtest",
    "leadstest",
    "cablecheck",
    "cabletest",
    "shortedleads",
    "zerocheck",
    "selftest",
    "testbox",
];
/// These mean it only as the whole name: `verification after repair` is a winding's sweep.
const LEAD_CHECKS_ALONE: &str = "verification calibration leads cables thru through";

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The letter of the winding that a word such as `HV` names.
pub(super) fn side(word: &str) -> Option<char> {
    let sides = [("hv primary", 'H'), ("lv secondary", 'X'), ("tv tertiary", 'Y')];
    sides.into_iter().find(|(names, _)| is_among(word, names)).map(|(_, winding)| winding)
}

/// Where a transformer's name such as `T7` begins among folded words. It takes two of them.
pub(super) fn unit_place(words: &[String]) -> Option<usize> {
    words.windows(2).position(|two| is_among(&two[0], UNITS) && is_number(&two[1]))
}

/// What is done with the windings that are not measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Others {
    Open,
    /// One is shorted. Its letter is given only if it is not the usual one.
    Shorted(Option<char>),
}

/// The parts of one name, without its dates, its counters and its spelling.
#[derive(Clone, Debug, Default)]
pub(super) struct Parts {
    pub ends: Option<Ends>,
    /// Whether the ends rest on more than a lone letter, which may just number the files.
    pub is_certain: bool,
    pub others: Option<Others>,
    pub tap: Option<String>,
    /// The words that are not understood, folded.
    pub words: Vec<String>,
    pub is_lead_check: bool,
}

impl Parts {
    pub fn of(text: &str) -> Self {
        let (mut text, mut has_time) = (text.to_owned(), false);
        // A name may hold two dates, as `factory 2009 copied 2021-03-04` does.
        for _ in 0..2 {
            if let Some(dated) = date_in_name(&text, None) {
                (text, has_time) = (dated.rest, has_time || dated.time.is_some());
            }
        }
        let mut words = split(&text);
        let tap = take_tap(&mut words);
        let mut name = Self { tap, ..Self::default() };
        let says_lead_check = says_lead_check(&words);
        let shorted = name.take_ends(&mut words);
        name.is_lead_check = says_lead_check && !name.is_certain;
        name.take_others(&mut words, shorted);
        name.take_rest(&words, has_time);
        name
    }

    /// Takes the connection and the tap from an outer name, where this one states none.
    pub fn within(self, outer: &Self) -> Self {
        let (others, tap) = (self.others.or(outer.others), self.tap.or_else(|| outer.tap.clone()));
        Self { others, tap, ..self }
    }

    pub fn is_blank(&self) -> bool {
        self.ends.is_none() && self.words.is_empty()
    }

    /// Takes the measured terminals, and returns the winding of any further ones: the shorted one.
    fn take_ends(&mut self, words: &mut Vec<String>) -> Option<char> {
        let (mut measured, mut further, mut is_complete) = (Vec::new(), Vec::new(), false);
        words.retain(|word| {
            let Some(terminals) = numbered(word) else {
                is_complete |= !measured.is_empty() && is_among(word, SHORT);
                return measured.is_empty() || !word.eq_ignore_ascii_case("n");
            };
            for terminal in terminals {
                let list = if is_complete { &mut further } else { &mut measured };
                list.push(terminal);
                list.dedup();
                is_complete |= measured.len() == 2;
            }
            false
        });
        self.ends = Ends::of(&measured);
        self.is_certain = self.ends.is_some();
        if self.ends.is_none() {
            self.take_letters(words);
        }
        if self.ends.is_some() {
            words.retain(|word| side(word).is_none() && !is_among(word, PHASE));
        }
        further.into_iter().find_map(|terminal| match terminal {
            Terminal::Line(winding, _) => Some(winding),
            Terminal::Neutral => None,
        })
    }

    fn take_letters(&mut self, words: &mut Vec<String>) {
        let side = words.iter().find_map(|word| side(word));
        let word = |at: usize| words.get(at).map_or("", String::as_str);
        let two = |at| Some((at..at + 2, Ends::of_letters(word(at), word(at + 1), side)?, true));
        let joined = |at| {
            let (first, second) = word(at).split_at_checked(1)?;
            let ends =
                Ends::of_letters(first, second, side).filter(|_| is_among(second, "n a b c"));
            Some((at..at + 1, ends?, false))
        };
        let one = |at: usize| {
            // The `T` of `T-1` names a transformer.
            let is_numbered = word(at + 1).starts_with(|c: char| c.is_ascii_digit());
            let is_phase = at > 0 && is_among(word(at - 1), PHASE);
            let ends = Ends::of_letter(word(at), side).filter(|_| is_phase || !is_numbered)?;
            Some((at..at + 1, ends, is_phase))
        };
        let places = || 0..words.len();
        let found = (places().find_map(two))
            .or_else(|| places().filter_map(one).max_by_key(|(.., is_phase)| *is_phase))
            .or_else(|| places().find_map(joined));
        if let Some((span, ends, is_certain)) = found {
            words.drain(span);
            (self.ends, self.is_certain) = (Some(ends), is_certain);
        }
    }

    fn take_others(&mut self, words: &mut Vec<String>, shorted: Option<char>) {
        let says = |list| words.iter().position(|word| is_among(word, list));
        if let Some(at) = says(SHORT) {
            let usual = if self.ends.is_none_or(|ends| ends.limb().0 == 'H') { 'X' } else { 'H' };
            self.others = Some(Others::Shorted(shorted.filter(|&winding| winding != usual)));
            // Letters after the word, as in `A-N short a-b-c`, are the shorted terminals.
            let letters = words[at + 1..].iter().take_while(|word| is_among(word, "a b c n abc"));
            words.drain(at + 1..at + 1 + letters.count());
        } else if says(OPEN).is_some() {
            self.others = Some(Others::Open);
        }
        if self.others.is_some() {
            let lists = [SHORT, OPEN, "circuit circuited test"];
            words.retain(|word| !lists.iter().any(|list| is_among(word, list)));
        }
    }

    /// Keeps the words that are left, but for counters and occasions.
    fn take_rest(&mut self, words: &[String], has_time: bool) {
        let is_occasion = |word: &str| is_among(word, OCCASIONS) || is_reference(word);
        let pieces: Vec<String> = words.iter().flat_map(|word| name_words(word)).collect();
        let has_letters = pieces.iter().any(|piece| !is_number(piece) && !is_occasion(piece));
        for (at, piece) in pieces.iter().enumerate() {
            let before = at.checked_sub(1).map(|before| pieces[before].as_str());
            let follows_name = before.is_some_and(|word| {
                !is_number(word) && !is_occasion(word) && !is_among(word, COUNTED)
            });
            // Without terminals a number may be all that tells two sweeps apart. An instrument that
            // stamps the time, though, puts its counters at both ends.
            let counts = if self.ends.is_some() {
                !follows_name
            } else {
                let is_alone = words.contains(piece) && (at == 0 || at + 1 == pieces.len());
                (has_time && has_letters && is_alone) || before.is_some_and(is_reference)
            };
            if !((is_number(piece) && counts) || is_occasion(piece) || is_among(piece, COUNTED)) {
                self.words.push(fold_name(piece));
            }
        }
    }
}

fn is_reference(word: &str) -> bool {
    REFERENCE_STEMS.iter().any(|stem| word.starts_with(stem))
}

/// The words of a name in their own letter case. `phaseA` and `tap3` are two words each, and the
/// minus sign of `tap -3` stays with its number.
fn split(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let (mut rest, is_letter) = (text, char::is_alphanumeric);
    while let Some(start) = rest.find(is_letter) {
        let (gap, from_word) = rest.split_at(start);
        let (word, after) =
            from_word.split_at(from_word.find(|c| !is_letter(c)).unwrap_or(from_word.len()));
        let prefix = TAP.split(' ').chain(PHASE.split(' ')).find_map(|prefix| {
            let (head, tail) = word.split_at_checked(prefix.len())?;
            let is_value = tail.len() == 1 || tail.starts_with(|c: char| c.is_ascii_digit());
            (head.eq_ignore_ascii_case(prefix) && is_value).then_some([head, tail])
        });
        let after_tap = words.last().is_some_and(|last| is_among(last, TAP));
        match prefix {
            Some(parts) => words.extend(parts.map(str::to_owned)),
            None if after_tap && matches!(gap, " -" | "_-") => words.push(format!("-{word}")),
            None => words.push(word.to_owned()),
        }
        rest = after;
    }
    words
}

/// Takes each tap changer's position, as `3` of `TAP-03` or `16R/2` of `LTC 16R DETC 2`.
fn take_tap(words: &mut Vec<String>) -> Option<String> {
    let (mut positions, mut kept) = (Vec::new(), Vec::<String>::new());
    for word in words.drain(..) {
        let unsigned = word.trim_start_matches('-');
        let is_position =
            unsigned.starts_with(|c: char| c.is_ascii_digit()) || is_among(&word, NAMED_TAPS);
        if is_position && kept.last().is_some_and(|last| is_among(last, TAP)) {
            while kept.pop_if(|last| is_among(last, TAP)).is_some() {}
            let sign = if unsigned.len() < word.len() { "-" } else { "" };
            positions.push(format!("{sign}{}", fold_name(&word).to_uppercase()));
        } else {
            kept.push(word);
        }
    }
    *words = kept;
    (!positions.is_empty()).then(|| positions.join("/"))
}

fn says_lead_check(words: &[String]) -> bool {
    let pieces: Vec<String> = words.iter().flat_map(|word| name_words(word)).collect();
    let joined = pieces.windows(2).map(<[String]>::concat);
    matches!(&pieces[..], [only] if is_among(only, LEAD_CHECKS_ALONE))
        || joined.chain(pieces.iter().cloned()).any(|piece| LEAD_CHECKS.contains(&piece.as_str()))
}
