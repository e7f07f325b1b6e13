//! The classes of a model, and which of them are good.

use std::collections::BTreeMap;

use trafodiag_diagnosis::Class;

/// The label that a healthy-only model gives to what is unlike its training data.
pub const ANOMALY: &str = "anomaly";

const GOOD_NAMES: [&str; 4] = ["healthy", "normal", "none", "good"];

/// The form in which labels are compared.
pub(crate) fn key(label: &str) -> String {
    label.trim().to_lowercase()
}

/// The classes among `labels`, in alphabetical order, and the class of each label.
pub(crate) fn encode<'a>(
    labels: impl Iterator<Item = &'a str> + Clone,
    normal: &[String],
) -> (Vec<Class>, Vec<usize>) {
    let mut classes = BTreeMap::new();
    for label in labels.clone() {
        let class = classes.entry(key(label)).or_insert_with_key(|name| {
            let good = GOOD_NAMES.contains(&name.as_str())
                || normal.iter().any(|listed| key(listed) == *name);
            Class { label: label.trim().to_owned(), good, examples: 0 }
        });
        class.examples += 1;
    }
    let (keys, classes): (Vec<String>, Vec<Class>) = classes.into_iter().unzip();
    let index_of = |name: String| keys.partition_point(|other| *other < name);
    (classes, labels.map(key).map(index_of).collect())
}

/// Whether no class is a fault.
pub(crate) fn all_good(classes: &[Class]) -> bool {
    classes.iter().all(|class| class.good)
}
