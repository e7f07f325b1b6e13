//! What a history of gases comes to, and how it is put into words.

use std::fmt;

use jiff::civil::Date;

use crate::gases::Gas;
use crate::naming::NamedFault;

/// How much the gases give cause to worry, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Concern {
    /// No gas is high or rising.
    Good,
    /// Nothing measured is high or rising, but this gas, which could show a fault, is missing.
    Incomplete(Gas),
    /// Sample again sooner than usual.
    Watch,
    /// A fault is open.
    Act,
}

/// The number behind a [`Sign`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// The level is above this limit.
    Level {
        /// In ppm.
        limit: f64,
    },
    /// The gas has risen.
    Rise {
        /// The level that it rose from, ppm.
        from: f64,
        /// The days that it took.
        days: i32,
    },
}

/// What one sample showed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sign {
    /// The gas that gives the most concern.
    pub gas: Gas,
    /// Its level in that sample, ppm.
    pub ppm: f64,
    /// Why that gives concern.
    pub cause: Cause,
    /// The level or rise over its limit, so above 1.
    pub excess: f64,
    /// The day of that sample, if it has one.
    pub date: Option<Date>,
    /// The fault, if the gases are enough to name it.
    pub fault: Option<NamedFault>,
}

/// What the samples after a [`Sign`] have shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    /// There are none: the sign is in the newest sample.
    New,
    /// The gassing has not yet been seen to stop.
    Open,
    /// The gases then dropped as they do when the oil is degassed or changed, which is no repair.
    Degassed,
    /// The gassing has stopped, or the gas is old.
    Steady,
}

/// The verdict on a compartment as of one sample. It displays as one line with number and date.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GasVerdict {
    /// How much to worry.
    pub concern: Concern,
    /// For `Watch` and `Act`, the days within which to do something. 0 means to take the unit out
    /// of service, or not to energise it.
    pub within_days: Option<u16>,
    /// For `Watch` and `Act`, what was seen.
    pub sign: Option<Sign>,
    /// What has happened since.
    pub course: Course,
}

/// A concentration with no more digits than a laboratory's result deserves.
struct Ppm(f64);

impl fmt::Display for Ppm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = if self.0 < 100.0 { 10.0 } else { 1.0 };
        write!(f, "{}", (self.0 * scale).round() / scale)
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(fault) = self.fault {
            write!(f, "{}: ", fault.family)?;
        }
        let (gas, ppm) = (self.gas, Ppm(self.ppm));
        match self.cause {
            Cause::Level { limit } => write!(f, "{gas} {ppm} ppm, above {}", Ppm(limit))?,
            Cause::Rise { from, days } => {
                write!(f, "{gas} {} → {ppm} ppm in ", Ppm(from))?;
                match days {
                    1 => write!(f, "1 day")?,
                    ..=90 => write!(f, "{days} days")?,
                    91..=715 => write!(f, "{:.0} months", f64::from(days) / 30.44)?,
                    _ => write!(f, "{:.0} years", f64::from(days) / 365.25)?,
                }
            }
        }
        self.date.map_or(Ok(()), |date| write!(f, ", on {date}"))
    }
}

impl fmt::Display for GasVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.sign, self.concern) {
            (None, Concern::Incomplete(gas)) => write!(f, "{gas} was not measured"),
            (None, _) => f.write_str("no sign of a fault in the gases"),
            (Some(sign), _) => {
                let since = match self.course {
                    Course::New => "",
                    Course::Open => "; not yet seen to stop",
                    Course::Degassed => "; much lower since, but degassing is no repair",
                    Course::Steady => "; no longer rising",
                };
                write!(f, "{sign}{since}")
            }
        }
    }
}
