//! The classes of a model, and which of them are good.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Pipeline, Severity};

/// The label that a healthy-only model gives to what is unlike its training data.
pub const ANOMALY: &str = "anomaly";

const GOOD_NAMES: [&str; 4] = ["healthy", "normal", "none", "good"];

/// One class of a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    /// Its name, as the training set first spelt it.
    pub label: String,
    /// Whether it means that nothing is wrong.
    pub good: bool,
    /// How many examples of it the set had.
    pub examples: usize,
}

impl Class {
    /// The label in lower case, which is how labels are compared.
    pub fn key(&self) -> String {
        key(&self.label)
    }

    /// The severity of this class in pipeline `P`, before the evidence is weighed.
    pub fn severity<P: Pipeline>(&self) -> Severity {
        if self.good { Severity::Good } else { P::severity(&self.key()) }
    }
}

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
