//! Dates in the names of files and folders.

use std::ops::{Range, RangeInclusive};

use jiff::civil::{Date, Time};

use crate::months::month;
use crate::names::plain_letters;
use crate::options::DateOrder;

/// Four digits outside these are a counter or a size, such as 2048.
const YEARS: RangeInclusive<i16> = 1950..=2047;
/// After these words, four digits are a name or a counter.
const NUMBERED: &str = "t tx tr trf xfmr xf unit transformer trafo no nr n sn serial id asset \
    frame run img image dsc dscn pic clip rec take file point";
/// Instruments number their files with these and an underscore. With a space, a year follows.
const COUNTERS: &str = "ir irx flir dc thermal scope tek zoom audio sample sweep";
/// A year may follow these with nothing between.
const BEFORE_YEAR: &str = "factory reference baseline ref fra sfra dga oil lab fy year";
/// Before these words, four digits are a quantity.
const UNITS: &str = "kva mva kv v a hz khz rpm ppm kw ms pts points";

/// A name with a date in it, from [`date_in_name`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DatedName {
    /// The day. Of a month or a year, it is the first.
    pub date: Date,
    /// How much of the date the name tells.
    pub precision: DatePrecision,
    /// The time of day, if one follows the date.
    pub time: Option<Time>,
    /// Whether the name begins with the date.
    pub leads: bool,
    /// The name without the date and the time. It is empty if the name is only a date.
    pub rest: String,
}

/// How much of a date is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DatePrecision {
    /// The year alone.
    Year,
    /// The year and the month.
    Month,
    /// The day.
    Day,
}

/// The fullest date in the name of a folder, or of a file without its extension.
///
/// `order` settles `02-05-2024`, of which only the year is taken otherwise. With points, the day
/// comes first. Counters and names, such as `IMG_2012` and `T-2001`, are not years.
///
/// ```
/// let found = trafodiag_io::date_in_name("2027-01-02 trip", None).unwrap();
/// assert_eq!((found.date.to_string().as_str(), found.rest.as_str()), ("2027-01-02", "trip"));
/// assert_eq!(trafodiag_io::date_in_name("run08_2012", None), None);
/// ```
pub fn date_in_name(name: &str, order: Option<DateOrder>) -> Option<DatedName> {
    let words = Words::of(name);
    let dates = (0..words.spans.len()).filter_map(|at| Some((at, words.date_at(at, order)?)));
    let (first, (date, precision, length)) = dates.rev().max_by_key(|(_, found)| found.1)?;
    let after = first + length;
    let (time, more) = match words.text(first).get(8..).filter(|clock| !clock.is_empty()) {
        Some(clock) if length == 1 => (clock_time(clock), 0),
        _ if precision == DatePrecision::Day => words.time_at(after).unwrap_or_default(),
        _ => (None, 0),
    };
    let is_gap = |c: char| c.is_whitespace() || "_-.,".contains(c);
    let before = name[..words.spans[first].start].trim_end_matches(|c| is_gap(c) || c == '(');
    let behind = &name[words.spans[after + more - 1].end..];
    let behind = behind.trim_start_matches(|c| is_gap(c) || c == ')');
    let rest = format!("{before} {behind}").trim().to_owned();
    Some(DatedName { date, precision, time, leads: first == 0, rest })
}

/// The runs of letters and of digits in a name.
struct Words<'a> {
    name: &'a str,
    spans: Vec<Range<usize>>,
}

impl<'a> Words<'a> {
    fn of(name: &'a str) -> Self {
        let (mut spans, mut last) = (Vec::<Range<usize>>::new(), None);
        for (at, c) in name.char_indices() {
            let is_accent = ('\u{300}'..='\u{36f}').contains(&c);
            let kind = (c.is_alphanumeric() || is_accent).then_some(c.is_ascii_digit());
            match spans.last_mut() {
                _ if kind.is_none() => {}
                Some(span) if kind == last => span.end = at + c.len_utf8(),
                _ => spans.push(at..at + c.len_utf8()),
            }
            last = kind;
        }
        Self { name, spans }
    }

    fn text(&self, at: usize) -> &'a str {
        self.spans.get(at).map_or("", |span| &self.name[span.clone()])
    }

    /// What stands between a word and the one before it, if there are both.
    fn gap(&self, at: usize) -> Option<&'a str> {
        Some(&self.name[self.spans.get(at.checked_sub(1)?)?.end..self.spans.get(at)?.start])
    }

    fn is_among(&self, at: Option<usize>, list: &str) -> bool {
        at.is_some_and(|at| list.split(' ').any(|word| word == plain_letters(self.text(at))))
    }

    fn short(&self, at: usize) -> Option<i8> {
        Some(self.text(at)).filter(|text| text.len() <= 2)?.parse().ok()
    }

    /// The date that begins at a word, and how many words it takes.
    fn date_at(&self, at: usize, order: Option<DateOrder>) -> Option<(Date, DatePrecision, usize)> {
        use DatePrecision::{Day, Month, Year};
        let text = |step: usize| self.text(at + step);
        let (short, named) = (|step| self.short(at + step), |step| month(text(step)));
        let day = |y, m, d, length| Some((Date::new(y, m, d).ok()?, Day, length));
        let first_of =
            |y, m, precision, length| Some((Date::new(y, m, 1).ok()?, precision, length));
        let either = |y, a, b, order, length| match (day(y, b, a, length), day(y, a, b, length)) {
            (Some(one), Some(other)) if one != other => match order {
                Some(DateOrder::DayFirst) => Some(one),
                Some(DateOrder::MonthFirst) => Some(other),
                None => first_of(y, 1, Year, length),
            },
            (one, other) => one.or(other),
        };
        let (gap, is_joined) = (self.gap(at + 1), self.gap(at) == Some(""));
        let even = gap == self.gap(at + 2);
        // The `1` of `T1 May 2024` belongs to the transformer.
        let free = || short(0).filter(|_| !is_joined);

        let packed = || {
            let digits =
                Some(text(0)).filter(|t| matches!(t.len(), 8 | 12 | 14) && t.is_ascii())?;
            let pair = |from: usize| digits[from..from + 2].parse().ok();
            let year_first = || day(year(&digits[..4])?, pair(4)?, pair(6)?, 1);
            year_first().or_else(|| either(year(&digits[4..])?, pair(0)?, pair(2)?, order, 1))
        };
        let year_first =
            || day(year(text(0))?, short(1).or_else(|| named(1))?, short(2).filter(|_| even)?, 3);
        let year_last = || {
            let dotted = gap == Some(".");
            let is_short = dotted && (0..3).all(|step| text(step).len() == 2);
            let y = year(text(2)).or(short(2).filter(|_| is_short).map(|y| 2000 + i16::from(y)));
            let order = order.or(dotted.then_some(DateOrder::DayFirst));
            either(y.filter(|y| even && YEARS.contains(y))?, free()?, short(1)?, order, 3)
        };
        let day_and_name = || day(year(text(2))?, named(1)?, free()?, 3);
        let name_and_day = || day(year(text(2))?, named(0)?, short(1)?, 3);
        let name_and_year = || first_of(year(text(1))?, named(0)?, Month, 2);
        let year_and_month = || {
            let numbered = short(1).filter(|_| text(1).len() == 2 && gap != Some(" "));
            first_of(self.lone_year(at)?, numbered.or_else(|| named(1))?, Month, 2)
        };
        (packed().or_else(year_first).or_else(year_last))
            .or_else(day_and_name)
            .or_else(name_and_day)
            .or_else(name_and_year)
            .or_else(year_and_month)
            .or_else(|| first_of(self.lone_year(at)?, 1, Year, 1))
    }

    /// Four digits, unless the words around them show that they count or measure something.
    fn lone_year(&self, at: usize) -> Option<i16> {
        let found = year(self.text(at))?;
        let (before, gap) = (at.checked_sub(1), self.gap(at));
        // `run08_2012` is a frame of a run, but `T1_2012` is a year of a transformer.
        let ends_series = self.gap(at.saturating_sub(1)) == Some("")
            && self.is_among(at.checked_sub(2), "run take clip frame rec");
        let is_other = self.is_among(before, NUMBERED)
            || ends_series
            || (gap == Some("_") && self.is_among(before, COUNTERS))
            || (gap == Some("") && !self.is_among(before, BEFORE_YEAR))
            || (matches!(self.gap(at + 1), Some("" | " "))
                && self.is_among(Some(at + 1), UNITS)
                && self.gap(at + 2) != Some(""));
        (!is_other).then_some(found)
    }

    /// The time of day that begins at a word, and how many words it takes.
    fn time_at(&self, at: usize) -> Option<(Option<Time>, usize)> {
        let marked = usize::from(self.text(at) == "T" && self.gap(at) == Some(""));
        let texts = [0, 1, 2].map(|step| self.text(at + marked + step));
        let length = if texts.iter().all(|text| text.len() == 2) { 3 } else { 1 };
        let clock = Some(texts[..length].concat()).filter(|clock| clock.len() == 6)?;
        Some((Some(clock_time(&clock)?), marked + length))
    }
}

fn year(text: &str) -> Option<i16> {
    text.parse().ok().filter(|year| text.len() == 4 && YEARS.contains(year))
}

/// `0405` or `040506`.
fn clock_time(digits: &str) -> Option<Time> {
    let pair = |from: usize| digits.get(from..from + 2)?.parse().ok();
    Time::new(pair(0)?, pair(2)?, pair(4).unwrap_or(0), 0).ok()
}
