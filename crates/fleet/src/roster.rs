//! Which records are about one transformer, and what it is called.

use foldhash::{HashMap, HashMapExt};
use trafodiag_diagnosis::{RegisterRow, Role, Subject};

use crate::directory::{Directory, Identity};
use crate::names::folded;
use crate::unit::Unit;

/// All transformers, and the one that each subject is about.
pub(crate) struct Roster<'a> {
    pub units: Vec<Unit<'a>>,
    /// For each subject, an index into `places`.
    numbers: HashMap<&'a Subject, usize>,
    /// Indices into `units`.
    places: Vec<usize>,
}

/// Where a subject was found, from the most trusted spelling to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Folder,
    Result,
    Register,
    /// A register may keep a tap changer under the site of its workshop.
    RegisteredAccessory,
}

/// A subject with the most trusted of its origins.
type Member<'a> = (&'a Subject, Origin);

/// The best spelling: the most trusted, and then the shortest, whatever the order of the rows.
fn best<'a, T: Ord>(spellings: impl Iterator<Item = (T, &'a str)>) -> Option<(T, &'a str)> {
    spellings.min_by(|a, b| (&a.0, a.1.len(), a.1).cmp(&(&b.0, b.1.len(), b.1)))
}

/// The unit that `members` are about. Its name begins with its site, unless only the register knows
/// that and no other unit has the name.
fn unit_of<'a>(identity: &Identity, members: &[Member<'_>], has_namesakes: bool) -> Unit<'a> {
    let site =
        best(members.iter().filter_map(|&(one, origin)| Some((origin, one.site.as_deref()?))));
    let name = best(members.iter().flat_map(|&(one, origin)| {
        let own = [&one.unit, &one.serial].into_iter().filter(|name| folded(name) == identity.name);
        own.filter_map(move |name| Some((origin != Origin::Folder, name.as_deref()?)))
    }));
    let shown = site.filter(|&(origin, _)| {
        identity.site.is_some() && (origin < Origin::Register || has_namesakes)
    });
    Unit {
        name: match (shown, name) {
            (Some((_, site)), Some((_, name))) => format!("{site} {name}"),
            (Some((_, word)), None) | (None, Some((_, word))) => word.to_owned(),
            (None, None) => "unnamed".to_owned(),
        },
        site: site.map(|(_, site)| site.to_owned()),
        has_folder: members.iter().any(|&(_, origin)| origin == Origin::Folder),
        register: Vec::new(),
        namesakes: Vec::new(),
    }
}

impl<'a> Roster<'a> {
    /// `homes` are the transformers that have folders, and `subjects` those of all records.
    pub fn new(
        homes: &'a [Subject],
        subjects: &[&'a Subject],
        register: &'a [RegisterRow],
    ) -> Self {
        let registered = register.iter().map(|row| match row.subject.role {
            Role::Accessory => (&*row.subject, Origin::RegisteredAccessory),
            _ => (&*row.subject, Origin::Register),
        });
        let found = (homes.iter().map(|home| (home, Origin::Folder)))
            .chain(subjects.iter().map(|&subject| (subject, Origin::Result)))
            .chain(registered);
        let mut numbers = HashMap::with_capacity(found.size_hint().0);
        let mut members: Vec<Member<'_>> = Vec::new();
        for member in found {
            numbers.entry(member.0).or_insert_with(|| {
                members.push(member);
                members.len() - 1
            });
        }

        let mut directory = Directory::default();
        homes.iter().for_each(|home| directory.learn_folder(home));
        let claim = |&(one, origin): &Member<'_>| {
            directory.learn(one, origin != Origin::RegisteredAccessory)
        };
        let claims: Vec<_> = members.iter().map(claim).collect();
        let mut settled: Vec<(Identity, usize)> =
            claims.into_iter().map(|claim| directory.settle(claim)).zip(0..).collect();
        settled.sort_unstable();
        let groups: Vec<_> = settled.chunk_by(|a, b| a.0 == b.0).collect();

        // Two units can share a name only if one of them has a site.
        let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
        for (place, group) in groups.iter().enumerate().rev() {
            let Identity { site, name } = &group[0].0;
            if site.is_some() || by_name.contains_key(name) {
                by_name.entry(name).or_default().push(place);
            }
        }

        let mut roster = Self {
            units: Vec::with_capacity(groups.len()),
            numbers,
            places: vec![0; members.len()],
        };
        let mut own = Vec::new();
        for (place, group) in groups.iter().enumerate() {
            group.iter().for_each(|&(_, number)| roster.places[number] = place);
            own.clear();
            own.extend(group.iter().map(|&(_, number)| members[number]));
            let identity = &group[0].0;
            let of_name = by_name.get(&identity.name).map_or(&[][..], Vec::as_slice);
            let mut unit = unit_of(identity, &own, of_name.len() > 1);
            if identity.site.is_none() && !unit.has_folder {
                unit.namesakes.extend(of_name.iter().filter(|&&other| other != place));
            }
            roster.units.push(unit);
        }
        let (whole, parts): (Vec<_>, Vec<_>) =
            register.iter().partition(|row| row.subject.part.is_none());
        for row in whole.into_iter().chain(parts) {
            let place = roster.place_of(&row.subject);
            roster.units[place].register.push(row);
        }
        roster
    }

    /// The index of the transformer of one of the subjects that the roster was made from.
    pub fn place_of(&self, subject: &Subject) -> usize {
        self.places[self.numbers[subject]]
    }
}
