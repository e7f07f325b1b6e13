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
pub(crate) fn encode(labels: &[&str], normal: &[String]) -> (Vec<Class>, Vec<usize>) {
    // A set has many examples and few spellings, so each spelling is looked at once.
    let (mut spellings, mut classes) = (BTreeMap::new(), BTreeMap::new());
    for &label in labels {
        spellings.entry(label).or_insert_with(|| {
            classes.entry(key(label)).or_insert_with_key(|name| {
                let good = GOOD_NAMES.contains(&name.as_str())
                    || normal.iter().any(|listed| key(listed) == *name);
                Class { label: label.trim().to_owned(), good, examples: 0 }
            });
            0
        });
    }
    let (keys, mut classes): (Vec<String>, Vec<Class>) = classes.into_iter().unzip();
    for (label, class) in &mut spellings {
        *class = keys.partition_point(|other| *other < key(label));
    }
    let of_labels: Vec<usize> = labels.iter().map(|label| spellings[label]).collect();
    of_labels.iter().for_each(|&class| classes[class].examples += 1);
    (classes, of_labels)
}

/// Whether no class is a fault.
pub(crate) fn all_good(classes: &[Class]) -> bool {
    classes.iter().all(|class| class.good)
}
