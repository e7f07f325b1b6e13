//! The short way for text that holds nothing but one plain number a line.

/// The numbers, or `None` if the text has anything else, which is then left to the table reader.
/// So is a last line without its end, since the file may have been cut short there.
pub(super) fn plain_numbers(mut text: &[u8]) -> Option<Vec<f32>> {
    let mut samples = Vec::new();
    while !text.is_empty() {
        let (value, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
        text = match &text[length..] {
            [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] if value.is_finite() => rest,
            _ => return None,
        };
        if samples.is_empty() {
            samples.try_reserve(text.len() / (length + 1) + 1).ok()?;
        }
        samples.try_reserve(1).ok()?;
        samples.push(value as f32);
    }
    Some(samples)
}
