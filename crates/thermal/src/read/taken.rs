//! When a picture was taken, as its file says.

use jiff::civil::{Date, Time};
use trafodiag_io::{DateOrder, DatePrecision, Row, date_in_name, name_words};

use crate::picture::Picture;

/// A camera whose clock was never set counts from 1970, 1980 or 2000.
const FIRST_YEAR: i16 = 2001;
/// Notes with these words hold the date of something else.
const OTHER_DATES: [&str; 8] =
    ["calib", "export", "print", "modif", "due", "firmware", "manufact", "install"];
/// Notes with these words are preferred to a date in, say, a file's name.
const LABELS: [&str; 8] = ["date", "time", "taken", "captur", "creat", "datum", "data", "fecha"];

/// The day, and the time on the camera's clock if the file gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Taken {
    pub date: Date,
    pub time: Option<Time>,
}

impl Taken {
    /// None for the date of a clock that was never set.
    pub fn new(date: Date, time: Option<Time>) -> Option<Self> {
        (date.year() >= FIRST_YEAR).then_some(Self { date, time })
    }

    /// The picture with this date, if there is one.
    pub fn stamp(taken: Option<Self>, picture: Picture) -> Picture {
        match taken {
            Some(Self { date, time }) => picture.taken_on(date, time),
            None => picture,
        }
    }

    /// The date in the notes of an export. If day and month cannot be told apart it is the earlier
    /// reading, so that no picture passes for newer than it is, and a note says so.
    pub fn of_notes<'a>(
        notes: impl Iterator<Item = &'a Row<'a>>,
        order: Option<DateOrder>,
    ) -> Option<(Self, Option<String>)> {
        let has = |text: &str, stems: &[&str]| {
            name_words(text).iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)))
        };
        let texts = notes.map(|row| Vec::from_iter(row.cells().map(|cell| cell.text())).join(" "));
        let mut texts: Vec<_> = texts.filter(|text| !has(text, &OTHER_DATES)).collect();
        texts.sort_by_key(|text| !has(text, &LABELS));
        texts.iter().find_map(|text| {
            let text = text.replace(['/', ':'], "-");
            let read = |order| {
                let found = date_in_name(&text, order).filter(|found| found.precision == DatePrecision::Day)?;
                Self::new(found.date, found.time)
            };
            if let Some(taken) = read(order) {
                return Some((taken, None));
            }
            let readings = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| read(Some(order)));
            let earlier = readings.into_iter().flatten().min_by_key(|taken| taken.date)?;
            let note = format!("the order of day and month in its date is open, so the earlier reading, {}, is taken", earlier.date);
            Some((earlier, Some(note)))
        })
    }

    /// The moment of the exposure in a file's EXIF data, or else that of the file's last change.
    #[cfg(feature = "files")]
    pub fn of_exif(file: &[u8]) -> Option<Self> {
        use exif::{In, Tag, Value};

        let exif = exif::Reader::new().read_from_container(&mut std::io::Cursor::new(file)).ok()?;
        let tags = [Tag::DateTimeOriginal, Tag::DateTimeDigitized, Tag::DateTime];
        let field = tags.into_iter().find_map(|tag| exif.get_field(tag, In::PRIMARY))?;
        let Value::Ascii(texts) = &field.value else { return None };
        let moment = jiff::civil::DateTime::strptime("%Y:%m:%d %H:%M:%S", texts.first()?).ok()?;
        Self::new(moment.date(), Some(moment.time()))
    }
}
