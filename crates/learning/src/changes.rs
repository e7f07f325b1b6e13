//! What was changed in a recipe, for the model's card.

use std::collections::HashSet;
use std::fmt::Debug;

/// The most changes that are listed.
const MOST_LISTED: usize = 12;

/// The settings of `changed` that `original` does not have, each as `path = value`.
pub(crate) fn between(original: &dyn Debug, changed: &dyn Debug) -> Vec<String> {
    let (before, after) = (settings(original), settings(changed));
    let missing = |from: &[String], all: &[String]| -> Vec<String> {
        let known: HashSet<&String> = from.iter().collect();
        all.iter().filter(|setting| !known.contains(setting)).cloned().collect()
    };
    let mut changes = missing(&before, &after);
    if changes.is_empty() {
        changes.extend(missing(&after, &before).iter().map(|gone| format!("without {gone}")));
    }
    if changes.len() > MOST_LISTED {
        let more = changes.split_off(MOST_LISTED).len();
        changes.push(format!("and {more} more"));
    }
    changes
}

/// Reads the settings from the indented debug form, which has one a line. A recipe can hold a
/// classifier of another crate, of which nothing else is known.
fn settings(recipe: &dyn Debug) -> Vec<String> {
    let (text, mut fields, mut settings) = (format!("{recipe:#?}"), Vec::new(), Vec::new());
    for line in text.lines().map(|line| line.trim().trim_end_matches(',')) {
        if line.starts_with(['}', ')', ']']) {
            fields.pop();
            continue;
        }
        let (field, value) = line.split_once(": ").map_or((None, line), |(f, v)| (Some(f), v));
        let opened = value.strip_suffix(['{', '(', '[']);
        fields.push(field);
        let value = opened.unwrap_or(value).trim_end();
        if !matches!(value, "" | "Some") {
            let path: Vec<&str> = fields.iter().flatten().copied().collect();
            settings.push(if path.is_empty() {
                value.to_owned()
            } else {
                format!("{} = {value}", path.join("."))
            });
        }
        if opened.is_none() {
            fields.pop();
        }
    }
    settings
}
