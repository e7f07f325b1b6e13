//! Limits for mineral oil in service, by voltage class.

use std::fmt;

use crate::reading::Reading;
use crate::test::Test;

const ANY_KV: f64 = f64::INFINITY;

/// How a result stands against its limit, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// There is no limit for this test, or the result is a harmless bound that straddles it.
    NotGraded,
    /// Within the limit.
    Good,
    /// Only a bound is known, such as water `>10`, and it leaves poor oil possible.
    Inconclusive,
    /// Deteriorating: sample more often.
    Fair,
    /// Beyond the limit for continued service.
    Poor,
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotGraded => "not graded",
            Self::Good => "good",
            Self::Inconclusive => "inconclusive",
            Self::Fair => "fair",
            Self::Poor => "poor",
        })
    }
}

/// The limit of one test for one voltage class, in [`Test::unit`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    /// The test that is limited.
    pub test: Test,
    /// The highest voltage of the class, kV. May be infinite.
    pub up_to_kv: f64,
    /// Oil is fair from this value on (a gas: above it).
    pub fair: Option<f64>,
    /// Oil is poor beyond this value.
    pub poor: Option<f64>,
}

impl Limit {
    /// How `reading` stands against this limit.
    pub fn grade(&self, reading: Reading) -> Grade {
        let [low, high] = reading.span().map(|value| self.grade_value(value));
        let (best, worst) = (low.min(high), low.max(high));
        let open_to_the_bad_side = matches!(reading, Reading::Above(_)) == (high > low);
        match (best, worst) {
            (Grade::Good, Grade::Good) => Grade::Good,
            (Grade::Good, _) if open_to_the_bad_side => Grade::Inconclusive,
            (Grade::Good, _) => Grade::NotGraded,
            _ => best,
        }
    }

    fn grade_value(&self, value: f64) -> Grade {
        let excess = |limit: f64| self.test.badness(value) - self.test.badness(limit);
        let is_fair = |excess: f64| excess > 0.0 || (excess == 0.0 && !self.test.is_gas());
        if self.poor.is_some_and(|poor| excess(poor) > 0.0) {
            Grade::Poor
        } else if self.fair.map(excess).is_some_and(is_fair) {
            Grade::Fair
        } else {
            Grade::Good
        }
    }
}

/// A table of limits. The default is [`OilLimits::iec_60422`].
///
/// The built-in tables were taken second-hand: check them against your copy of the standard.
#[derive(Clone, Debug, PartialEq)]
pub struct OilLimits {
    name: String,
    /// By test, then by rising voltage.
    limits: Vec<Limit>,
    /// The tests whose limits are no longer those of IEC 60422.
    replaced: Vec<Test>,
}

/// Hydrogen, methane and ethane are fair above IEC 60599's upper typical values and poor at five
/// times them. Ethylene and acetylene, which take a hot fault to form, are poor above those
/// values and fair much sooner.
const GAS_SCREEN: [(Test, f64, f64, f64); 5] = [
    (Test::Hydrogen, ANY_KV, 150.0, 750.0),
    (Test::Methane, ANY_KV, 130.0, 650.0),
    (Test::Ethane, ANY_KV, 90.0, 450.0),
    (Test::Ethylene, ANY_KV, 60.0, 280.0),
    (Test::Acetylene, ANY_KV, 2.0, 20.0),
];

fn ranges(rows: &[(Test, f64, f64, f64)]) -> impl Iterator<Item = Limit> {
    rows.iter().map(|&(test, up_to_kv, fair, poor)| Limit {
        test,
        up_to_kv,
        fair: Some(fair),
        poor: Some(poor),
    })
}

impl OilLimits {
    /// IEC 60422 for categories C, B and A or O, with the tension limits of inhibited oil, which
    /// are the stricter; and the gas screen.
    pub fn iec_60422() -> Self {
        let oil = [
            (Test::Tension, ANY_KV, 28.0, 22.0),
            (Test::Acidity, 72.5, 0.15, 0.30),
            (Test::Acidity, 170.0, 0.10, 0.20),
            (Test::Acidity, ANY_KV, 0.10, 0.15),
            (Test::Water, 72.5, 30.0, 40.0),
            (Test::Water, 170.0, 20.0, 30.0),
            (Test::Water, ANY_KV, 15.0, 20.0),
            (Test::BreakdownIec, 72.5, 40.0, 30.0),
            (Test::BreakdownIec, 170.0, 50.0, 40.0),
            (Test::BreakdownIec, ANY_KV, 60.0, 50.0),
        ];
        Self {
            name: "IEC 60422".into(),
            limits: ranges(&oil).chain(ranges(&GAS_SCREEN)).collect(),
            replaced: Vec::new(),
        }
    }

    /// IEEE C57.106 for tension, acidity and water, which has no fair range. Other tests keep
    /// the limits of [`OilLimits::iec_60422`].
    pub fn ieee_c57_106() -> Self {
        let classes = [69.0, 229.9, ANY_KV];
        let tests = [
            (Test::Tension, [25.0, 30.0, 32.0]),
            (Test::Acidity, [0.20, 0.15, 0.10]),
            (Test::Water, [35.0, 25.0, 20.0]),
        ];
        let limits = tests.into_iter().flat_map(|(test, values)| {
            let limit =
                move |(up_to_kv, poor)| Limit { test, up_to_kv, fair: None, poor: Some(poor) };
            classes.into_iter().zip(values).map(limit)
        });
        Self::iec_60422().replaced("IEEE C57.106", limits)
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
        Self { name: name.into(), ..self }
    }

    /// The name that reports give the table.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The limit of `test` for a transformer whose highest voltage is `kv`.
    ///
    /// Without a voltage, it is that of the lowest class.
    pub fn limit(&self, test: Test, kv: Option<f64>) -> Option<Limit> {
        let classes = self.classes(test);
        classes.iter().find(|limit| kv.unwrap_or(0.0) <= limit.up_to_kv).or(classes.last()).copied()
    }

    /// How `reading` stands. A test with no limit is [`Grade::NotGraded`], unless the value is so
    /// far out that it needs a second look whatever the limit: that is [`Grade::Fair`].
    /// So is, without a voltage, a value that is good in the lowest class and poor in another.
    pub fn grade(&self, test: Test, reading: Reading, kv: Option<f64>) -> Grade {
        match self.limit(test, kv) {
            Some(limit)
                if kv.is_none()
                    && self
                        .classes(test)
                        .iter()
                        .any(|class| class.grade(reading) == Grade::Poor) =>
            {
                limit.grade(reading).max(Grade::Fair)
            }
            Some(limit) => limit.grade(reading),
            None => {
                let screen = Limit { test, up_to_kv: ANY_KV, fair: None, poor: alarming(test) };
                if screen.grade(reading) == Grade::Poor { Grade::Fair } else { Grade::NotGraded }
            }
        }
    }

    pub(crate) fn replaces(&self, test: Test) -> bool {
        self.replaced.contains(&test)
    }

    fn classes(&self, test: Test) -> &[Limit] {
        let start = self.limits.partition_point(|limit| limit.test < test);
        let end = self.limits.partition_point(|limit| limit.test <= test);
        match &self.limits[start..end] {
            [] if test == Test::Breakdown => self.classes(Test::BreakdownIec),
            classes => classes,
        }
    }
}

impl Default for OilLimits {
    fn default() -> Self {
        Self::iec_60422()
    }
}

/// Our own screening values, one for each method, for the tests that the tables leave out.
pub(crate) fn alarming(test: Test) -> Option<f64> {
    match test {
        Test::BreakdownD877 => Some(25.0),
        Test::BreakdownAstm | Test::BreakdownD1816Gap1 | Test::BreakdownD1816Gap2 => Some(20.0),
        Test::Dissipation25 => Some(0.5),
        Test::Dissipation100 => Some(5.0),
        Test::Dissipation | Test::Dissipation90 => Some(10.0),
        _ => None,
    }
}
