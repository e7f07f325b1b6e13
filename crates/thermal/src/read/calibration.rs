//! From a detector's counts to the temperature of what it looks at.

use std::ops::RangeInclusive;

use ndarray::Array2;
use trafodiag_diagnosis::{Error, Result};

use crate::radiometry::{Overrides, Radiometry};

pub(super) const ZERO_CELSIUS: f64 = 273.15;
/// What a pixel reads as when it sends less than the surroundings alone would, as open sky can.
const COLDEST_CELSIUS: f64 = -80.0;

/// A field of [`Radiometry`], and what it can and should be.
struct Parameter<'a> {
    name: &'static str,
    value: &'a mut f64,
    given: Option<f64>,
    possible: RangeInclusive<f64>,
    plausible: RangeInclusive<f64>,
}

impl Radiometry {
    /// A black body at no distance, which gives what thermographers call apparent temperatures.
    const APPARENT: Self = Self {
        emissivity: 1.0,
        reflected_celsius: 20.0,
        distance_metres: 0.0,
        air_celsius: 20.0,
        humidity_percent: 50.0,
        window_transmission: 1.0,
        window_celsius: 20.0,
    };

    #[rustfmt::skip]
    fn parameters(&mut self, given: &Overrides) -> [Parameter<'_>; 6] {
        let parameter = |name, value, given, possible, plausible| Parameter { name, value, given, possible, plausible };
        [
            parameter("emissivity", &mut self.emissivity, given.emissivity, 0.01..=1.0, 0.5..=1.0),
            parameter("reflected temperature (°C)", &mut self.reflected_celsius, given.reflected_celsius, -273.0..=2000.0, -60.0..=80.0),
            parameter("distance (m)", &mut self.distance_metres, given.distance_metres, 0.0..=10_000.0, 0.0..=300.0),
            parameter("air temperature (°C)", &mut self.air_celsius, given.air_celsius, -100.0..=100.0, -60.0..=60.0),
            parameter("humidity (%)", &mut self.humidity_percent, given.humidity_percent, 0.0..=100.0, 0.0..=100.0),
            parameter("window transmission", &mut self.window_transmission, given.window_transmission, 0.01..=1.0, 0.3..=1.0),
        ]
    }

    /// Applies `overrides`, and lists the file's own values that are implausible. A value that the
    /// user gives is trusted if it is possible at all.
    pub(super) fn settle(&mut self, overrides: &Overrides) -> Result<Vec<String>> {
        let mut doubts = Vec::new();
        for Parameter { name, value, given, possible, plausible } in self.parameters(overrides) {
            let span = |range: RangeInclusive<f64>| format!("{} to {}", range.start(), range.end());
            match given {
                Some(given) if possible.contains(&given) => *value = given,
                Some(given) => {
                    return Err(Error::unsuitable(format!("{name} {given}"), span(possible)));
                }
                None if plausible.contains(value) => {}
                None => doubts.push(format!(
                    "the file's {name} of {value:.2} {} (usually {})",
                    Self::IMPLAUSIBLE,
                    span(plausible)
                )),
            }
        }
        Ok(doubts)
    }
}

/// A camera's factory calibration.
#[derive(Debug, Clone)]
pub(super) struct Calibration {
    /// Planck's law as the detector sees it: counts = r1 / (r2·(exp(b / T) − f)) − o.
    pub r1: f64,
    pub r2: f64,
    pub b: f64,
    pub f: f64,
    pub o: f64,
    /// The air as two absorbers: the first one's share, and each one's dry and wet extinction.
    pub x: f64,
    pub alpha: [f64; 2],
    pub beta: [f64; 2],
    /// The top of the measuring range that the camera was set to, °C.
    pub highest_celsius: f64,
}

impl Calibration {
    /// The temperatures in °C behind `counts`, or none if the calibration is damaged. What makes
    /// them untrustworthy is added to `doubts`.
    pub(super) fn temperatures(
        &self,
        counts: &Array2<u16>,
        scene: &Radiometry,
        doubts: &mut Vec<String>,
    ) -> Option<Array2<f32>> {
        let celsius = self.solve(counts, scene).or_else(|| {
            doubts.push("no temperatures fit the scene's parameters, so these are apparent temperatures (emissivity 1)".into());
            self.solve(counts, &Radiometry::APPARENT)
        })?;
        let top = self.signal(self.highest_celsius);
        if self.highest_celsius > 0.0 && counts.iter().any(|&count| f64::from(count) + self.o > top)
        {
            doubts.push(format!(
                "part of the picture is beyond the camera's range of {:.0} °C and may be hotter than it reads",
                self.highest_celsius
            ));
        }
        Some(celsius)
    }

    /// Inverts  signal = w·(τ·(ε·object + (1 − ε)·reflected) + (1 − τ)·air) + (1 − w)·window.
    fn solve(&self, counts: &Array2<u16>, scene: &Radiometry) -> Option<Array2<f32>> {
        let (emissivity, window, air) =
            (scene.emissivity, scene.window_transmission, self.transmission(scene));
        if ![emissivity, window, air].iter().all(|share| (0.001..=1.001).contains(share)) {
            return None;
        }
        let part =
            |share: f64, celsius| if share == 0.0 { 0.0 } else { share * self.signal(celsius) };
        let stray = part(window * air * (1.0 - emissivity), scene.reflected_celsius)
            + part(window * (1.0 - air), scene.air_celsius)
            + part(1.0 - window, scene.window_celsius);
        let (gain, floor) = (window * air * emissivity, self.signal(COLDEST_CELSIUS));
        let mut too_cold = 0;
        let celsius = counts.mapv(|count| {
            let object = (f64::from(count) + self.o - stray) / gain;
            too_cold += usize::from(object.is_nan() || object < floor);
            (self.b / (self.r1 / (self.r2 * object.max(floor)) + self.f).ln() - ZERO_CELSIUS) as f32
        });
        let sound = celsius.iter().all(|value| (-100.0..1e5).contains(value));
        (sound && too_cold * 10 < counts.len() * 9).then_some(celsius)
    }

    fn signal(&self, celsius: f64) -> f64 {
        self.r1 / (self.r2 * ((self.b / (celsius + ZERO_CELSIUS)).exp() - self.f))
    }

    /// The air's transmission, applied once over the whole distance as FLIR's own software does.
    fn transmission(&self, scene: &Radiometry) -> f64 {
        let t = scene.air_celsius;
        let saturation = (1.5587 + t * (6.939e-2 + t * (-2.7816e-4 + t * 6.8455e-7))).exp();
        let vapour = (scene.humidity_percent / 100.0 * saturation).sqrt();
        let through = |i: usize| {
            (-scene.distance_metres.sqrt() * (self.alpha[i] + self.beta[i] * vapour)).exp()
        };
        self.x * through(0) + (1.0 - self.x) * through(1)
    }
}
