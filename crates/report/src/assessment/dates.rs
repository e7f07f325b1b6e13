//! Keeps each date on one line. Browsers would break it after a hyphen, and no style prevents that.

/// Elements in which a `<time>` would be no markup, or the wrong one.
const LEFT_ALONE: [&str; 4] = ["head", "svg", "select", "script"];
const PATTERN: &[u8] = b"0000-00-00";

/// Puts each date in the text of a finished page in a `<time>`. All text in the page is escaped, so
/// every angle bracket outside its script and styles belongs to a tag.
pub(super) fn kept_whole(page: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(page.len() + page.len() / 8), page);
    while let Some(start) = rest.find('<') {
        push_text(&mut out, &rest[..start]);
        rest = &rest[start..];
        let name = rest[1..].split([' ', '>']).next().unwrap_or_default();
        let end = if LEFT_ALONE.contains(&name) {
            rest.find(&format!("</{name}>"))
        } else {
            rest.find('>').map(|at| at + 1)
        };
        let (markup, after) = rest.split_at(end.unwrap_or(rest.len()));
        out.push_str(markup);
        rest = after;
    }
    out + rest
}

fn push_text(out: &mut String, mut text: &str) {
    let is_date = |bytes: &[u8]| {
        bytes.iter().zip(PATTERN).all(|(&byte, &wanted)| {
            if wanted == b'-' { byte == wanted } else { byte.is_ascii_digit() }
        })
    };
    while let Some(start) = text.as_bytes().windows(PATTERN.len()).position(is_date) {
        let end = start + PATTERN.len();
        out.extend([&text[..start], "<time>", &text[start..end], "</time>"]);
        text = &text[end..];
    }
    out.push_str(text);
}
