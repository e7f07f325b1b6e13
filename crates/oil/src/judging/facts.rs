//! Graded results in words.

use std::fmt::{self, Write};

use jiff::civil::Date;
use trafodiag_diagnosis::Evidence;
use trafodiag_gas::Trend;

use super::grading::{Because, Graded};
use super::service::Service;
use super::standing::Track;
use crate::limit::OilGrade;
use crate::reading::Reading;
use crate::sample::{GOOD_TENSION, Sample};
use crate::table::is_transformer_voltage;
use crate::test::Test;

/// A time until a limit that is longer than this says nothing, years.
const HORIZON: f64 = 20.0;

/// Appends to a string, which cannot fail.
pub(crate) fn add(text: &mut String, more: fmt::Arguments<'_>) {
    text.write_fmt(more).unwrap_or_default();
}

/// A number to three significant digits and at most six decimals, or whole from 100 on.
pub(crate) struct Short(pub f64);

impl fmt::Display for Short {
    /// The digits are those of a whole number, which is much faster to print than a fraction.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SCALES: [f64; 7] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6];
        let size = self.0.abs();
        let mut decimals =
            [100.0, 10.0, 1.0, 0.1, 0.01, 0.001].iter().filter(|&&from| size < from).count();
        let mut digits = (size * SCALES[decimals] + 0.5) as u64;
        let is_negative = self.0 < 0.0 && digits > 0;
        while decimals > 0 && digits.is_multiple_of(10) {
            (digits, decimals) = (digits / 10, decimals - 1);
        }
        let (mut text, mut start) = ([b'.'; 24], 24);
        for place in 0.. {
            start -= 1 + usize::from(place == decimals && place > 0);
            text[start] = b'0' + (digits % 10) as u8;
            digits /= 10;
            if digits == 0 && place >= decimals {
                break;
            }
        }
        f.pad_integral(!is_negative, "", str::from_utf8(&text[start..]).unwrap_or_default())
    }
}

/// A span of days in the unit that suits it.
pub(crate) struct Period(pub f64);

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, unit) = match self.0 {
            ..60.0 => (self.0, "day"),
            60.0..715.0 => (self.0 / 30.44, "month"),
            _ => (self.0 / 365.25, "year"),
        };
        let count = count.round().max(1.0) as u32;
        write!(f, "{count} {unit}{}", if count == 1 { "" } else { "s" })
    }
}

/// Says `+2.5 kV a year over 4 years`.
pub(crate) fn add_rate(note: &mut String, trend: &Trend, unit: &str) {
    let gap = if unit.is_empty() { "" } else { " " };
    let (rate, period) = (Short(trend.per_year), Period(trend.days.into()));
    add(note, format_args!("; {rate:+}{gap}{unit} a year over {period}"));
}

impl fmt::Display for Graded {
    /// Writes `water 45 mg/kg`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = match self.reading {
            Reading::Exactly(_) => "",
            Reading::Below(_) => "<",
            Reading::Above(_) => ">",
        };
        let (unit, value) = (self.test.unit(), Short(self.reading.value()));
        // A method's name may end in a number, so it goes after the result.
        let (name, method) = match self.test.name().strip_prefix(Test::Breakdown.name()) {
            Some(method) => (Test::Breakdown.name(), method),
            None => (self.test.name(), ""),
        };
        let (gap, by) =
            (if unit.is_empty() { "" } else { " " }, if method.is_empty() { "" } else { " by" });
        write!(f, "{name} {bound}{value}{gap}{unit}{by}{method}")
    }
}

impl Graded {
    fn bad_side(&self) -> &'static str {
        if self.test.badness(1.0) > 0.0 { "above" } else { "below" }
    }

    /// The limit that a failure is past.
    fn passed_limit(&self) -> Option<f64> {
        let limit = self.limit?;
        match self.because {
            Some(Because::BadTension) => Some(GOOD_TENSION),
            _ if self.grade == OilGrade::Poor => limit.poor,
            _ => limit.fair.or(limit.poor),
        }
    }

    /// How far past its limit a failure is, as a ratio.
    pub fn excess(&self) -> f64 {
        let ratio = self.passed_limit().map_or(1.0, |limit| self.reading.value() / limit);
        ratio.powf(self.test.badness(1.0))
    }

    /// A failure in a line.
    pub fn summary(&self) -> String {
        let mut line = self.to_string();
        match (self.because, self.passed_limit()) {
            (Some(Because::Voltage), _) => line.push_str(", poor in a higher voltage class"),
            (Some(Because::Saturation), _) | (_, None) => {}
            (_, Some(limit)) => {
                let side =
                    if self.reading == Reading::Exactly(limit) { "at" } else { self.bad_side() };
                add(&mut line, format_args!(", {side} the limit of {}", Short(limit)));
            }
        }
        if let Some(percent) = self.saturation {
            add(&mut line, format_args!(", {percent:.0}% of saturation"));
        }
        line
    }
}

impl Track {
    /// The next limit that the result is heading for, and the years until then.
    fn next_limit(&self, trend: &Trend) -> Option<(f64, f64)> {
        let limit = self.result.limit?;
        let is_ahead = |&value: &f64| limit.test.badness(value - trend.newest) > 0.0;
        let next = [limit.fair, limit.poor].into_iter().flatten().find(is_ahead)?;
        Some((next, trend.years_until(next).filter(|&years| years <= HORIZON)?))
    }

    /// The result with its limits and its `trend`. `today` is the day of the newest sample.
    pub fn evidence(&self, trend: Option<Trend>, today: Option<Date>) -> Evidence {
        let result @ Graded { test, reading, date, limit, grade, .. } = self.result;
        let mut note = String::with_capacity(if limit.is_some() { 96 } else { 48 });
        if let Some(date) = date.filter(|_| date != today) {
            add(&mut note, format_args!("on {date}; "));
        }
        if !matches!(reading, Reading::Exactly(_)) {
            add(&mut note, format_args!("reported as {reading}; "));
        }
        add(&mut note, format_args!("{grade}"));
        if let Some(limit) = limit {
            let side = result.bad_side();
            let from = if limit.includes_fair() { "from" } else { side };
            let bounds = [("fair", from, limit.fair), ("poor", side, limit.poor)];
            let bounds = bounds.into_iter().filter_map(|(name, side, at)| Some((name, side, at?)));
            for ((name, side, value), mark) in bounds.zip([';', ',']) {
                add(&mut note, format_args!("{mark} {name} {side} {}", Short(value)));
            }
            if limit.test != test {
                note.push_str("; method not stated, taken as IEC 60156");
            }
        }
        note.push_str(match result.because {
            Some(Because::Voltage) => "; but poor in a higher voltage class",
            Some(Because::BadTension) => "; but under 30 it counts as bad oil",
            Some(Because::Saturation) | None => "",
        });
        if let Some(percent) = result.saturation {
            add(&mut note, format_args!("; {}% of saturation", Short(percent.round())));
        }
        if let Some(trend) = trend {
            add_rate(&mut note, &trend, test.unit());
            if let Some((limit, years)) = self.next_limit(&trend) {
                let (limit, period) = (Short(limit), Period(years * 365.25));
                add(&mut note, format_args!(", which reaches {limit} in about {period}"));
            }
        }
        Evidence::measured(test.name(), reading.value(), test.unit()).noting(note)
    }
}

/// The values in a sample that no real one can have.
pub(crate) fn impossible(sample: &Sample) -> impl Iterator<Item = Evidence> {
    let voltage = sample.voltage_kv.filter(|&kv| !is_transformer_voltage(kv)).map(|kv| {
        format!("voltage {kv} kV was treated as missing; for volts, end the header with (V)")
    });
    let missing =
        |(test, reading): (Test, Reading)| format!("{test} {reading} was treated as missing");
    sample
        .impossible()
        .map(missing)
        .chain(voltage)
        .map(|note| Evidence::stated("impossible value", note))
}

/// Which limits were used.
pub(crate) fn voltage_class(service: &Service<'_>) -> Evidence {
    let limits = service.limits();
    let lowest = || limits.limit(Test::Water, None).map(|limit| limit.up_to_kv);
    let name = limits.name();
    let note = match service.kv {
        Some(kv) => format!("{} kV, limits of {name}", Short(kv)),
        None => match lowest().filter(|kv| kv.is_finite()) {
            Some(kv) => format!("not given: assumed up to {kv} kV, the lowest of {name}"),
            None => format!("not given; limits of {name}"),
        },
    };
    Evidence::stated("voltage class", note)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_numbers_are_those_that_rounding_and_printing_give() {
        for step in 0..6000 {
            let size =
                f64::from(step % 2000) * 10f64.powi(step / 2000 * 4 - 8) * 1.03_f64.powi(step % 7);
            let scale = 10f64.powi((2.0 - size.log10().floor()).clamp(0.0, 6.0) as i32);
            for value in [size, -size] {
                let rounded = (value * scale).round() / scale + 0.0;
                assert_eq!(format!("{0} {0:+}", Short(value)), format!("{rounded} {rounded:+}"));
            }
        }
    }
}
