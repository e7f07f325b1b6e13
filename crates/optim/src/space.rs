use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The named parameters that a search may vary. Ranges include both ends, and are checked when a
/// search begins.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Space {
    parameters: Vec<(String, Domain)>,
}

impl Space {
    /// A space without parameters.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a real number, searched evenly from `low` to `high`.
    pub fn real(self, name: &str, low: f64, high: f64) -> Self {
        self.with(name, Domain::Real(low, high))
    }

    /// Adds a positive real number whose logarithm is searched evenly, such as a learning rate.
    pub fn log(self, name: &str, low: f64, high: f64) -> Self {
        self.with(name, Domain::Log(low, high))
    }

    /// Adds a whole number from `low` to `high`.
    pub fn integer(self, name: &str, low: i32, high: i32) -> Self {
        self.with(name, Domain::Integer(low, high))
    }

    /// Adds a real number that takes only the listed values; neighbours in the list count as alike.
    pub fn values(self, name: &str, values: &[f64]) -> Self {
        self.with(name, Domain::Values(values.to_vec()))
    }

    /// Adds a choice among names that have no order.
    pub fn categorical(self, name: &str, choices: &[&str]) -> Self {
        self.with(name, Domain::Categorical(choices.iter().map(|&name| name.into()).collect()))
    }

    fn with(mut self, name: &str, domain: Domain) -> Self {
        self.parameters.push((name.into(), domain));
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.parameters.is_empty() {
            return Err(Error::invalid("search space", "no parameters", "at least one"));
        }
        for (index, (name, domain)) in self.parameters.iter().enumerate() {
            let what = format!("parameter `{name}`");
            if self.parameters[..index].iter().any(|(earlier, _)| earlier == name) {
                return Err(Error::invalid(what, "it twice", "each name once"));
            }
            if let Some(needed) = domain.unmet_need() {
                return Err(Error::invalid(what, format!("{domain:?}"), needed));
            }
        }
        Ok(())
    }

    pub(crate) fn domains(&self) -> impl ExactSizeIterator<Item = &Domain> {
        self.parameters.iter().map(|(_, domain)| domain)
    }

    /// The point at `position` in the unit cube.
    pub(crate) fn point(&self, position: &[f64]) -> Point {
        let values = self.parameters.iter().zip(position);
        Point(values.map(|((name, domain), &unit)| (name.clone(), domain.value(unit))).collect())
    }
}

/// The values of one parameter, laid along the unit interval. Discrete ones get equal cells.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Domain {
    Real(f64, f64),
    Log(f64, f64),
    Integer(i32, i32),
    Values(Vec<f64>),
    Categorical(Vec<String>),
}

impl Domain {
    fn unmet_need(&self) -> Option<&'static str> {
        let rising = |low: f64, high: f64| low <= high && (high - low).is_finite();
        let (met, need) = match self {
            Self::Real(low, high) => (rising(*low, *high), "a finite range, low end first"),
            Self::Log(low, high) => {
                (*low > 0.0 && rising(*low, *high), "a finite range above 0, low end first")
            }
            Self::Integer(low, high) => (low <= high, "the low end first"),
            Self::Values(values) => (
                !values.is_empty() && values.iter().all(|value| value.is_finite()),
                "at least one value, all finite",
            ),
            Self::Categorical(choices) => (!choices.is_empty(), "at least one choice"),
        };
        (!met).then_some(need)
    }

    /// How many values there are, unless the parameter is continuous.
    pub(crate) fn cells(&self) -> Option<u64> {
        match self {
            Self::Real(low, high) | Self::Log(low, high) => (low == high).then_some(1),
            Self::Integer(low, high) => Some(u64::from(high.abs_diff(*low)) + 1),
            Self::Values(values) => Some(values.len() as u64),
            Self::Categorical(choices) => Some(choices.len() as u64),
        }
    }

    fn cell(&self, unit: f64) -> u64 {
        self.cells().map_or(0, |cells| ((unit * cells as f64) as u64).min(cells - 1))
    }

    /// The one position that stands for the value at `unit`.
    pub(crate) fn snap(&self, unit: f64) -> f64 {
        let unit = unit.clamp(0.0, 1.0);
        self.cells().map_or(unit, |cells| (self.cell(unit) as f64 + 0.5) / cells as f64)
    }

    fn value(&self, unit: f64) -> Value {
        let cell = self.cell(unit);
        match *self {
            Self::Real(low, high) => {
                Value::Real((low * (1.0 - unit) + high * unit).clamp(low, high))
            }
            Self::Log(low, high) => {
                Value::Real((low.powf(1.0 - unit) * high.powf(unit)).clamp(low, high))
            }
            Self::Integer(low, _) => Value::Integer(low.saturating_add_unsigned(cell as u32)),
            Self::Values(ref values) => Value::Real(values[cell as usize]),
            Self::Categorical(ref choices) => Value::Category(choices[cell as usize].clone()),
        }
    }
}

/// The value of one parameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// Of a real, logarithmic or listed parameter.
    Real(f64),
    /// Of an integer parameter.
    Integer(i32),
    /// Of a categorical parameter.
    Category(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Four significant digits, without an exponent or trailing zeros.
            Self::Real(value) => format!("{value:.3e}").parse().unwrap_or(*value).fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Category(name) => name.fmt(f),
        }
    }
}

/// A value for every parameter of a [`Space`]. It displays as `depth = 3, rate = 0.1`.
///
/// The getters fail when the space has no such parameter of that type.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Point(Vec<(String, Value)>);

impl Point {
    /// The value of a real, logarithmic or listed parameter.
    pub fn real(&self, name: &str) -> Result<f64> {
        match self.get(name) {
            Some(Value::Real(value)) => Ok(*value),
            _ => Err(self.lacks(name, "a real number")),
        }
    }

    /// The value of an integer parameter, as any integer type that can hold it.
    pub fn integer<T: TryFrom<i32>>(&self, name: &str) -> Result<T> {
        match self.get(name) {
            Some(Value::Integer(value)) => T::try_from(*value).ok(),
            _ => None,
        }
        .ok_or_else(|| self.lacks(name, &format!("an integer ({})", std::any::type_name::<T>())))
    }

    /// The choice made for a categorical parameter.
    pub fn category(&self, name: &str) -> Result<&str> {
        match self.get(name) {
            Some(Value::Category(choice)) => Ok(choice),
            _ => Err(self.lacks(name, "a category")),
        }
    }

    /// Names and values, in the order of the space.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    fn lacks(&self, name: &str, kind: &str) -> Error {
        Error::invalid("search point", self, format!("{kind} named `{name}`"))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<_> = self.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        f.write_str(&pairs.join(", "))
    }
}
