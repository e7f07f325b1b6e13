//! What the names in hand say about one another: which sites have a unit of some name, and which
//! unit has some serial number.

use std::collections::BTreeSet;

use foldhash::HashMap;
use trafodiag_diagnosis::Subject;
use trafodiag_io::fold_name;

use crate::location::NESTED;
use crate::names::{Folded, folded};

/// What tells one transformer from all others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity {
    pub site: Folded,
    pub name: Folded,
}

/// What a subject says of its transformer.
pub(crate) struct Claim {
    stated: Identity,
    serial: Folded,
    /// Whether its site is evidence of where the transformer stands.
    counts_site: bool,
}

#[derive(Default)]
pub(crate) struct Directory {
    folders: BTreeSet<Identity>,
    /// The folders by their innermost site and their name, run together.
    folders_by_spelling: HashMap<String, BTreeSet<Identity>>,
    sites_of_name: HashMap<String, BTreeSet<String>>,
    with_serial: HashMap<String, BTreeSet<Identity>>,
}

fn only<T: Ord>(set: Option<&BTreeSet<T>>) -> Option<&T> {
    set.filter(|set| set.len() == 1)?.first()
}

fn identity(subject: &Subject) -> Identity {
    Identity { site: folded(&subject.site), name: folded(&subject.unit) }
}

fn run_together(site: Option<&str>, unit: Option<&str>) -> String {
    fold_name(&[site, unit].map(Option::unwrap_or_default).join(" "))
}

impl Directory {
    /// Notes a transformer that has a folder. All of those come before the first claim.
    pub fn learn_folder(&mut self, home: &Subject) {
        let innermost = home.site.as_deref().and_then(|site| site.rsplit(NESTED).next());
        let spelling = run_together(innermost, home.unit.as_deref());
        self.folders_by_spelling.entry(spelling).or_default().insert(identity(home));
        self.folders.insert(identity(home));
    }

    /// The subject's own site and name, or those of the one folder that is called so.
    fn stated(&self, subject: &Subject) -> Identity {
        let own = identity(subject);
        if self.folders.is_empty() || self.folders.contains(&own) || subject.unit.is_none() {
            return own;
        }
        let spelling = run_together(subject.site.as_deref(), subject.unit.as_deref());
        only(self.folders_by_spelling.get(&spelling)).cloned().unwrap_or(own)
    }

    /// Notes what a subject says.
    pub fn learn(&mut self, subject: &Subject, counts_site: bool) -> Claim {
        let (stated, serial) = (self.stated(subject), folded(&subject.serial));
        if let Some(name) = stated.name.as_ref().filter(|_| counts_site || stated.site.is_none()) {
            if let Some(serial) = serial.as_ref().filter(|&serial| serial != name) {
                self.with_serial.entry(serial.clone()).or_default().insert(stated.clone());
            }
            if let Some(site) = &stated.site {
                self.sites_of_name.entry(name.clone()).or_default().insert(site.clone());
            }
        }
        Claim { stated, serial, counts_site }
    }

    /// The transformer that a claim is about, in the light of all that were learnt.
    pub fn settle(&self, Claim { stated, serial, counts_site }: Claim) -> Identity {
        let Identity { mut site, mut name } = stated;
        let carriers = serial.as_ref().and_then(|serial| self.with_serial.get(serial));
        let carriers = || carriers.into_iter().flatten();
        // A laboratory may know a unit by its serial number alone.
        if name.is_none() || name == serial {
            let names: BTreeSet<&Folded> = carriers().map(|carrier| &carrier.name).collect();
            name = only(Some(&names)).map_or(serial, |&name| name.clone());
        }
        let sites = name.as_ref().and_then(|name| self.sites_of_name.get(name));
        site = site.filter(|site| counts_site || sites.is_some_and(|sites| sites.contains(site)));
        let siteless = Identity { site: None, name };
        if self.folders.contains(&siteless) {
            let sited = Identity { site, ..siteless.clone() };
            let is_another =
                self.folders.contains(&sited) || sites.is_some_and(|sites| sites.len() > 1);
            return if is_another { sited } else { siteless };
        }
        let site = site.or_else(|| {
            let same_name = carriers().filter(|carrier| carrier.name == siteless.name);
            let by_serial = same_name.filter_map(|carrier| carrier.site.clone()).collect();
            only(sites).or(only(Some(&by_serial))).cloned()
        });
        Identity { site, ..siteless }
    }
}
