//! An SVG document that grows downwards, and the text in it.

use std::fmt::{self, Write};

/// Charts are drawn in whole units at twice the width of a phone's page, where their text is 12 px high.
pub(super) const WIDTH: f64 = 720.0;
const FONT: f64 = 25.0;
/// From one line of text to the next.
pub(super) const LINE: f64 = 30.0;
pub(super) const INK: &str = "#1b1f24";
/// Keeps text readable over lines and pictures.
pub(super) const HALO: &str =
    r##" stroke="#fff" stroke-width="6" stroke-linejoin="round" paint-order="stroke""##;

pub(super) type Point = (f64, f64);

/// Which part of a text lies at its x.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// The width of a text. No font is at hand to measure with, so these are about Helvetica's widths.
pub(super) fn width(text: &str) -> f64 {
    let share = |character| match character {
        ' ' | '.' | ',' | ':' | ';' | 'i' | 'j' | 'l' | 'f' | 't' | 'I' | '/' => 0.29,
        '(' | ')' | '-' | 'r' => 0.35,
        'm' | 'w' | 'M' | 'W' | '%' => 0.87,
        'A'..='Z' => 0.7,
        '\u{2190}'.. => 1.0,
        _ => 0.57,
    };
    FONT * text.chars().map(share).sum::<f64>()
}

/// Breaks a text between words into lines that fit `room`, as far as its words allow.
pub(super) fn wrapped(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line) + width(" ") + width(word) <= room => {
                line.extend([" ", word])
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// The text, cut short with an ellipsis if it is wider than `room`.
pub(super) fn shortened(text: &str, room: f64) -> String {
    if width(text) <= room {
        return text.to_owned();
    }
    let mut used = width("…");
    let fits = |character: &char| {
        used += width(character.encode_utf8(&mut [0; 4]));
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Text as XML has it. Most control characters have no form there, and are left out.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '"' => f.write_str("&quot;"),
            _ if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') => Ok(()),
            _ => f.write_char(character),
        })
    }
}

pub(super) fn whole(value: f64) -> i32 {
    value.round() as i32
}

/// The outline of a path.
#[derive(Default)]
pub(super) struct Path(String);

impl Path {
    /// Adds a line through the points. It is written in steps, which take fewer digits than places.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>) -> &mut Self {
        let mut last: Option<(i32, i32)> = None;
        for (index, (x, y)) in points.into_iter().map(|(x, y)| (whole(x), whole(y))).enumerate() {
            // Writing to a string cannot fail.
            let _ = match last.replace((x, y)) {
                None => write!(self.0, "M{x} {y}"),
                Some((left, top)) => {
                    write!(self.0, "{}{} {}", if index == 1 { 'l' } else { ' ' }, x - left, y - top)
                }
            };
        }
        self
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Point>) -> &mut Self {
        self.line(corners).0.push('z');
        self
    }

    pub fn rectangle(&mut self, (left, top): Point, (right, bottom): Point) -> &mut Self {
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)])
    }

    /// Adds a shape that is given in steps from a point.
    pub fn shape(&mut self, point: Point, steps: &str) -> &mut Self {
        self.line([point]).0.push_str(steps);
        self
    }
}

#[derive(Default)]
pub(super) struct Canvas {
    body: String,
    /// The lower edge of what has been drawn.
    pub bottom: f64,
}

impl Canvas {
    /// Adds markup that holds none of the user's text.
    pub fn markup(&mut self, markup: fmt::Arguments<'_>) {
        // Writing to a string cannot fail.
        let _ = self.body.write_fmt(markup);
    }

    pub fn path(&mut self, path: &Path, attributes: fmt::Arguments<'_>) {
        if !path.0.is_empty() {
            self.markup(format_args!(r#"<path d="{}" {attributes}/>"#, path.0));
        }
    }

    pub fn fill(&mut self, path: &Path, colour: &str) {
        self.path(path, format_args!(r#"fill="{colour}""#));
    }

    /// `dashes` are lengths drawn and left out in turn, or empty for a full line.
    pub fn stroke(&mut self, path: &Path, colour: &str, width: u8, dashes: &str) {
        let dashes = if dashes.is_empty() {
            String::new()
        } else {
            format!(r#" stroke-dasharray="{dashes}""#)
        };
        self.path(
            path,
            format_args!(r#"fill="none" stroke="{colour}" stroke-width="{width}"{dashes}"#),
        );
    }

    /// Writes a line of text whose middle is at the height of `y`.
    pub fn text(&mut self, place: Point, anchor: Anchor, text: &str) {
        self.styled(place, anchor, text, "");
    }

    pub fn styled(&mut self, (x, y): Point, anchor: Anchor, text: &str, attributes: &str) {
        let anchor = match anchor {
            Anchor::Start => r#" text-anchor="start""#,
            Anchor::Middle => "",
            Anchor::End => r#" text-anchor="end""#,
        };
        if !text.is_empty() {
            let (x, y, text) = (whole(x), whole(y + 0.35 * FONT), Escaped(text));
            self.markup(format_args!(r#"<text x="{x}" y="{y}"{anchor}{attributes}>{text}</text>"#));
        }
    }

    /// Writes a text below what has been drawn, on as many lines as it needs.
    pub fn paragraph(&mut self, text: &str, bold: bool) {
        let (room, style) = if bold { (WIDTH / 1.1, r#" font-weight="700""#) } else { (WIDTH, "") };
        for line in wrapped(text, room) {
            self.styled((0.0, self.bottom + LINE / 2.0), Anchor::Start, &line, style);
            self.bottom += LINE;
        }
    }

    /// Names several series below what has been drawn. `sample` draws each one's around a point.
    pub fn legend<'a>(
        &mut self,
        names: impl Iterator<Item = &'a str>,
        sample: impl Fn(&mut Self, usize, Point),
    ) {
        const SAMPLE: f64 = 54.0;
        let mut x = WIDTH;
        for (index, name) in names.enumerate().filter(|(_, name)| !name.is_empty()) {
            let name = shortened(name, WIDTH - SAMPLE);
            if x + SAMPLE + width(&name) > WIDTH {
                (x, self.bottom) = (0.0, self.bottom + LINE);
            }
            let y = self.bottom - LINE / 2.0;
            sample(self, index, (x + SAMPLE / 2.0 - 4.0, y));
            self.text((x + SAMPLE, y), Anchor::Start, &name);
            x += SAMPLE + width(&name) + 18.0;
        }
    }

    /// Rings a place, and labels it on the side that has more room.
    pub fn spot(&mut self, (x, y): Point, label: &str) {
        let mut ring = Path::default();
        ring.shape((x, y), "m-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0");
        self.stroke(&ring, "#fff", 8, "");
        self.stroke(&ring, INK, 3, "");
        let label = shortened(label, x.max(WIDTH - x) - 40.0);
        let half = width(&label) / 2.0 + 6.0;
        let x = x + (half + 22.0).copysign(WIDTH / 2.0 - x);
        if !label.is_empty() {
            self.fill(
                Path::default().rectangle((x - half, y - LINE / 2.0), (x + half, y + LINE / 2.0)),
                "#fff",
            );
            self.text((x, y), Anchor::Middle, &label);
        }
    }

    /// The whole document. `title` is what a screen reader says.
    pub fn finish(self, title: &str) -> String {
        let (height, title, body) = (whole(self.bottom + 6.0), Escaped(title), self.body);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{title}" font-family="Helvetica,Arial,sans-serif" font-size="{FONT}" text-anchor="middle" stroke-linejoin="round" fill="{INK}"><path d="M0 0h{WIDTH}v{height}H0z" fill="#fff"/>{body}</svg>"##
        )
    }
}
