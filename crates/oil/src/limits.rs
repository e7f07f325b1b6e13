//! Tables of limits for liquids in service, by voltage class.

use std::sync::LazyLock;

use trafodiag_gas::paper;

use crate::limit::{Limit, OilGrade};
use crate::origin::{Compartment, Fluid};
use crate::reading::Reading;
use crate::test::Test;

const ANY_KV: f64 = f64::INFINITY;
/// The highest voltages of IEC 60422's categories C, B, and A or O.
const IEC: [f64; 3] = [72.5, 170.0, ANY_KV];
/// Those of IEEE C57.106's classes.
const IEEE: [f64; 3] = [69.0, 229.9, ANY_KV];

/// A table of limits. The default is [`OilLimits::iec_60422`].
///
/// It is for mineral oil in a main tank: other liquids and compartments have built-in tables of
/// their own. Gases are judged by their history, but a limit here replaces a gas's levels.
///
/// The built-in tables were taken second-hand: check them against your copy of the standard.
#[derive(Clone, Debug, PartialEq)]
pub struct OilLimits {
    name: String,
    /// By test, then by rising voltage.
    limits: Vec<Limit>,
    /// Where each test's limits begin, and last where they all end.
    starts: [usize; Test::COUNT + 1],
    /// The tests whose limits are no longer those of IEC 60422.
    replaced: Vec<Test>,
}

fn range(test: Test, fair: f64, poor: f64) -> Vec<Limit> {
    vec![Limit { test, up_to_kv: ANY_KV, fair: Some(fair), poor: Some(poor) }]
}

fn ranges(test: Test, classes: [f64; 3], ends: [(f64, f64); 3]) -> Vec<Limit> {
    let limit = |(up_to_kv, (fair, poor))| Limit { up_to_kv, ..range(test, fair, poor)[0] };
    classes.into_iter().zip(ends).map(limit).collect()
}

fn poor_beyond(test: Test, poor: f64) -> Vec<Limit> {
    vec![Limit { test, up_to_kv: ANY_KV, fair: None, poor: Some(poor) }]
}

/// A value of our own, for a test that no table limits. Beyond it the test wants repeating.
fn screen(test: Test, fair: f64) -> Vec<Limit> {
    vec![Limit { test, up_to_kv: ANY_KV, fair: Some(fair), poor: None }]
}

fn astm_breakdown_screens() -> Vec<Limit> {
    [
        screen(Test::BreakdownD877, 25.0),
        screen(Test::BreakdownAstm, 20.0),
        screen(Test::BreakdownD1816Gap1, 20.0),
    ]
    .concat()
}

/// The paper is the same in any liquid, but the furans' formulas are for mineral oil.
fn measured_paper() -> Vec<Limit> {
    range(Test::Polymerisation, paper::AGED, paper::WORN_OUT)
}

fn ester(name: &str, more: Vec<Limit>) -> OilLimits {
    let limits = [
        ranges(Test::BreakdownIec, IEC, [(40.0, 30.0), (50.0, 40.0), (60.0, 50.0)]),
        ranges(Test::Water, IEC, [(200.0, 400.0), (150.0, 350.0), (100.0, 300.0)]),
        screen(Test::BreakdownD1816Gap2, 20.0),
        astm_breakdown_screens(),
        measured_paper(),
        more,
    ];
    OilLimits::of(name, &limits)
}

static ESTER: LazyLock<OilLimits> = LazyLock::new(|| ester("esters", Vec::new()));
static NATURAL_ESTER: LazyLock<OilLimits> = LazyLock::new(|| {
    let ageing = [range(Test::Acidity, 0.3, 0.5), range(Test::Tension, 20.0, 14.0)];
    ester("natural esters", ageing.concat())
});
static SILICONE: LazyLock<OilLimits> = LazyLock::new(|| {
    let limits = [
        poor_beyond(Test::Water, 100.0),
        poor_beyond(Test::Acidity, 0.2),
        screen(Test::BreakdownIec, 30.0),
        screen(Test::BreakdownD1816Gap2, 20.0),
        astm_breakdown_screens(),
        measured_paper(),
    ];
    OilLimits::of("silicone", &limits)
});
/// A tap changer holds no paper to wet, and two in five of one real fleet are over the 40 mg/kg
/// that is asked for. So water is poor only at twice that.
static TAP_CHANGER: LazyLock<OilLimits> = LazyLock::new(|| {
    let limits = [
        poor_beyond(Test::BreakdownIec, 30.0),
        range(Test::Water, 40.0, 80.0),
        screen(Test::BreakdownD1816Gap2, 20.0),
        astm_breakdown_screens(),
    ];
    OilLimits::of("tap changers", &limits)
});
/// We have no table for a bushing's oil, so only what would be poor in any tank is flagged.
static BUSHING: LazyLock<OilLimits> = LazyLock::new(|| {
    let limits = [
        screen(Test::Water, 40.0),
        screen(Test::Acidity, 0.3),
        screen(Test::BreakdownIec, 30.0),
        screen(Test::BreakdownD1816Gap2, 20.0),
        astm_breakdown_screens(),
    ];
    OilLimits::of("bushings", &limits)
});
static NONE: LazyLock<OilLimits> = LazyLock::new(|| OilLimits::of("no table", &[]));

impl OilLimits {
    fn of(name: &str, limits: &[Vec<Limit>]) -> Self {
        let starts = [0; Test::COUNT + 1];
        let empty = Self { name: String::new(), limits: Vec::new(), starts, replaced: Vec::new() };
        Self { replaced: Vec::new(), ..empty.replaced(name, limits.concat()) }
    }

    /// IEC 60422 for categories C, B and A or O, with the tension limits of inhibited oil, which
    /// are the stricter. ASTM's methods, which it lacks, are held to IEEE C57.106, and furans to
    /// the ageing of the paper that they stand for.
    pub fn iec_60422() -> Self {
        // Three digits are as many as the formula deserves.
        let [aged, worn_out] = [paper::AGED, paper::WORN_OUT]
            .map(|degree| (paper::furfural_at(degree) * 100.0).round() / 100.0);
        let limits = [
            range(Test::Tension, 28.0, 22.0),
            ranges(Test::Acidity, IEC, [(0.15, 0.30), (0.10, 0.20), (0.10, 0.15)]),
            ranges(Test::Water, IEC, [(30.0, 40.0), (20.0, 30.0), (15.0, 20.0)]),
            ranges(Test::BreakdownIec, IEC, [(40.0, 30.0), (50.0, 40.0), (60.0, 50.0)]),
            ranges(Test::Dissipation90, IEC, [(10.0, 50.0), (10.0, 50.0), (10.0, 20.0)]),
            // Most of one real fleet is under IEEE's minimum, so only half of it is poor.
            ranges(Test::BreakdownD1816Gap2, IEEE, [(40.0, 20.0), (47.0, 23.5), (50.0, 25.0)]),
            range(Test::Dissipation25, 0.5, 1.0),
            range(Test::Dissipation100, 5.0, 10.0),
            screen(Test::Dissipation, 10.0),
            astm_breakdown_screens(),
            range(Test::Furfural, aged, worn_out),
            range(Test::TotalFurans, aged, worn_out),
            measured_paper(),
        ];
        Self::of("IEC 60422", &limits)
    }

    /// IEEE C57.106 for tension, acidity and water, which has no fair range. Other tests keep
    /// the limits of [`OilLimits::iec_60422`].
    pub fn ieee_c57_106() -> Self {
        let tests = [
            (Test::Tension, [25.0, 30.0, 32.0]),
            (Test::Acidity, [0.20, 0.15, 0.10]),
            (Test::Water, [35.0, 25.0, 20.0]),
        ];
        let limits = tests.into_iter().flat_map(|(test, values)| {
            let limit = move |(up_to_kv, poor)| Limit { up_to_kv, ..poor_beyond(test, poor)[0] };
            IEEE.into_iter().zip(values).map(limit)
        });
        Self::iec_60422().replaced("IEEE C57.106", limits)
    }

    /// The table for this liquid in this compartment, which is `self` for mineral oil in a tank.
    #[inline]
    pub fn for_service(&self, fluid: Fluid, compartment: Compartment) -> &Self {
        match (compartment, fluid) {
            (Compartment::Breaker | Compartment::Other, _) | (_, Fluid::Other) => &NONE,
            (_, Fluid::NaturalEster) => &NATURAL_ESTER,
            (_, Fluid::SyntheticEster | Fluid::Ester) => &ESTER,
            (_, Fluid::Silicone) => &SILICONE,
            (Compartment::MainTank, Fluid::Mineral) => self,
            (Compartment::Bushing, Fluid::Mineral) => &BUSHING,
            (_, Fluid::Mineral) => &TAP_CHANGER,
        }
    }

    /// This table under a new name, with every test that `limits` mention replaced.
    ///
    /// A transformer above a test's highest class is held to that class.
    #[must_use]
    pub fn replaced(
        mut self,
        name: impl Into<String>,
        limits: impl IntoIterator<Item = Limit>,
    ) -> Self {
        let new: Vec<Limit> = limits.into_iter().collect();
        self.limits.retain(|old| new.iter().all(|new| new.test != old.test));
        self.replaced.extend(new.iter().map(|limit| limit.test));
        self.limits.extend(new);
        self.limits.sort_by(|a, b| a.test.cmp(&b.test).then(a.up_to_kv.total_cmp(&b.up_to_kv)));
        let start = |test: usize| self.limits.partition_point(|limit| (limit.test as usize) < test);
        Self { name: name.into(), starts: std::array::from_fn(start), ..self }
    }

    /// The name that reports give the table.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The limit of `test` for a transformer whose highest voltage is `kv`.
    ///
    /// Without a voltage, it is that of the lowest class.
    #[inline]
    pub fn limit(&self, test: Test, kv: Option<f64>) -> Option<Limit> {
        let classes = self.classes(test);
        classes.iter().find(|limit| kv.unwrap_or(0.0) <= limit.up_to_kv).or(classes.last()).copied()
    }

    /// How `reading` stands. Without a voltage, a value that is good in the lowest class and poor
    /// in another is [`OilGrade::Fair`].
    pub fn grade(&self, test: Test, reading: Reading, kv: Option<f64>) -> OilGrade {
        let grade = self.limit(test, kv).map_or(OilGrade::NotGraded, |limit| limit.grade(reading));
        let is_poor = |class: &Limit| class.grade(reading) == OilGrade::Poor;
        match kv.is_none() && self.classes(test).iter().any(is_poor) {
            true => grade.max(OilGrade::Fair),
            false => grade,
        }
    }

    pub(crate) fn replaces(&self, test: Test) -> bool {
        self.replaced.contains(&test)
    }

    #[inline]
    fn classes(&self, test: Test) -> &[Limit] {
        let own =
            |test: Test| &self.limits[self.starts[test as usize]..self.starts[test as usize + 1]];
        match own(test) {
            [] if test == Test::Breakdown => own(Test::BreakdownIec),
            classes => classes,
        }
    }
}

impl Default for OilLimits {
    fn default() -> Self {
        Self::iec_60422()
    }
}
