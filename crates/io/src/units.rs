//! Units as headers spell them.

use crate::error::{encoding_advice, quoted};

/// A unit: its spellings, and how its values convert to its quantity's base unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    names: &'static [&'static str],
    scale: f64,
    offset: f64,
}

impl Unit {
    /// A unit worth `scale` base units, with its usual spelling first. Spellings match whatever
    /// their letter case, spaces, points, brackets and degree signs, and `u` matches `µ`.
    pub const fn new(names: &'static [&'static str], scale: f64) -> Self {
        Self { names, scale, offset: 0.0 }
    }

    /// The usual spelling.
    pub fn name(&self) -> &'static str {
        self.names.first().copied().unwrap_or_default()
    }

    /// Converts a value in this unit to the base unit.
    #[inline]
    pub fn to_base(&self, value: f64) -> f64 {
        (value + self.offset) * self.scale
    }
}

/// Something measured, and the units in which files may state it.
///
/// ```
/// use trafodiag_io::{Quantity, Unit};
///
/// const TENSION: Quantity = Quantity::new(
///     "interfacial tension",
///     &[Unit::new(&["mN/m", "dyn/cm"], 1.0), Unit::new(&["N/m"], 1000.0)],
/// );
/// assert_eq!(TENSION.unit("[n/m]").map(|unit| unit.to_base(0.5)), Some(500.0));
/// assert_eq!(TENSION.unit("psi"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    name: &'static str,
    units: &'static [Unit],
}

impl Quantity {
    /// Time, in seconds.
    pub const TIME: Self = Self::new(
        "time",
        &[
            Unit::new(&["s", "sec", "secs", "second", "seconds"], 1.0),
            Unit::new(&["ms", "msec", "millisecond", "milliseconds"], 1e-3),
            Unit::new(&["µs", "usec", "microsecond", "microseconds"], 1e-6),
            Unit::new(&["ns", "nsec", "nanosecond", "nanoseconds"], 1e-9),
            Unit::new(&["ps"], 1e-12),
        ],
    );
    /// Frequency, in hertz.
    pub const FREQUENCY: Self = Self::new(
        "frequency",
        &[
            Unit::new(&["Hz", "hertz"], 1.0),
            Unit::new(&["kHz"], 1e3),
            Unit::new(&["MHz"], 1e6),
            Unit::new(&["GHz"], 1e9),
            Unit::new(&["rad/s"], 1.0 / std::f64::consts::TAU),
        ],
    );
    /// Temperature, in degrees Celsius.
    pub const TEMPERATURE: Self = Self::new(
        "temperature",
        &[
            Unit::new(&["°C", "℃", "degC", "celsius"], 1.0),
            Unit { names: &["°F", "℉", "degF", "fahrenheit"], scale: 5.0 / 9.0, offset: -32.0 },
            Unit { names: &["K", "kelvin"], scale: 1.0, offset: -273.15 },
        ],
    );
    /// An angle, in degrees.
    pub const ANGLE: Self = Self::new(
        "angle",
        &[
            Unit::new(&["°", "deg", "degree", "degrees"], 1.0),
            Unit::new(&["rad", "radian", "radians"], 180.0 / std::f64::consts::PI),
        ],
    );

    /// A quantity with the `name` that messages give it.
    pub const fn new(name: &'static str, units: &'static [Unit]) -> Self {
        Self { name, units }
    }

    /// The unit that `text` spells, if it is one of this quantity's.
    pub fn unit(&self, text: &str) -> Option<Unit> {
        self.units.iter().copied().find(|unit| unit.names.iter().any(|name| same_unit(name, text)))
    }

    /// The message for a unit that is not one of this quantity's.
    pub fn unknown(&self, text: &str) -> String {
        let known: Vec<_> = self.units.iter().map(Unit::name).collect();
        let (found, advice) = (quoted(text), encoding_advice(text));
        format!("{found} is not a known unit of {}{advice}; use {}", self.name, known.join(", "))
    }
}

fn same_unit(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        // A degree sign counts only where it is the whole unit.
        let has_letters = text.chars().any(|c| c.is_ascii_alphabetic());
        text.chars()
            .map(|c| match crate::names::plain(c) {
                'µ' | 'μ' => 'u',
                'º' | '˚' => '°',
                c => c.to_ascii_lowercase(),
            })
            .filter(move |&c| !(" ._()[]".contains(c) || (c == '°' && has_letters)))
    }
    letters(a).eq(letters(b))
}

/// Whether a cell under a column's name looks like a unit of any kind.
pub(crate) fn looks_like_unit(text: &str) -> bool {
    const OTHERS: &[&str] = &[
        "V", "mV", "uV", "kV", "volt", "volts", "Pa", "dB", "%", "ppm", "mg/kg", "mN/m", "dyn/cm",
        "mgKOH/g", "dynes/cm", "ul/l", "mg/g", "ppmv", "ppmw", "unit", "units",
    ];
    let quantities = [Quantity::TIME, Quantity::FREQUENCY, Quantity::TEMPERATURE, Quantity::ANGLE];
    (text.starts_with(['(', '[']) && text.ends_with([')', ']']))
        || OTHERS.iter().any(|name| same_unit(name, text))
        || quantities.iter().any(|quantity| quantity.unit(text).is_some())
}
