//! One transformer of the roster, and what the register says of it.

use trafodiag_diagnosis::{Nameplate, RegisterRow, Subject};

use crate::names::folded;

/// One transformer.
#[derive(Debug, Default)]
pub(crate) struct Unit<'a> {
    pub name: String,
    pub site: Option<String>,
    pub has_folder: bool,
    /// Its rows of the register, its own before those of its parts.
    pub register: Vec<&'a RegisterRow>,
    /// The units that it may be, when its results name no site and several sites have its name.
    pub namesakes: Vec<usize>,
}

impl Unit<'_> {
    /// What the register says of this tank or part. A part has its transformer's voltage and year,
    /// but may hold another liquid.
    pub fn nameplate(&self, subject: &Subject) -> Option<Nameplate> {
        let differs = |ours: &Option<String>, theirs: &Option<String>| {
            ours.is_some() && theirs.is_some() && folded(ours) != folded(theirs)
        };
        let is_same_tank = |row: &&&RegisterRow| {
            !differs(&subject.serial, &row.subject.serial)
                && !differs(&subject.phase, &row.subject.phase)
        };
        let is_own = |row: &&&RegisterRow| folded(&row.subject.part) == folded(&subject.part);
        let own = self
            .register
            .iter()
            .filter(is_own)
            .filter(is_same_tank)
            .map(|row| row.nameplate.clone());
        let others = self.register.iter().filter(|row| !is_own(row));
        let shared = others
            .filter(|row| row.subject.part.is_none() || self.register[0].subject.part.is_some());
        let shared = shared.map(|row| Nameplate {
            fluid: None,
            preservation: None,
            ..row.nameplate.clone()
        });
        own.chain(shared).reduce(|first, next| first.or(&next))
    }
}
