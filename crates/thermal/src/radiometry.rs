//! The conditions under which a camera turned radiation into temperatures.

use serde::Serialize;

/// The scene as the camera's operator described it, which turns radiation into temperature.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Radiometry {
    /// Of the surface, 0 to 1: about 0.95 for paint and porcelain.
    pub emissivity: f64,
    /// The apparent temperature of what the surface reflects, °C.
    pub reflected_celsius: f64,
    /// From the camera to the surface, m.
    pub distance_metres: f64,
    /// The temperature of the air between them, °C.
    pub air_celsius: f64,
    /// The relative humidity of that air, %.
    pub humidity_percent: f64,
    /// The share of radiation that an inspection window lets through; 1 without a window.
    pub window_transmission: f64,
    /// The temperature of that window, °C.
    pub window_celsius: f64,
}

/// Values to use in place of those that a radiometric file holds; the fields are [`Radiometry`]'s.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Overrides {
    /// Above 0 and at most 1.
    pub emissivity: Option<f64>,
    /// °C.
    pub reflected_celsius: Option<f64>,
    /// m.
    pub distance_metres: Option<f64>,
    /// °C.
    pub air_celsius: Option<f64>,
    /// 0 to 100.
    pub humidity_percent: Option<f64>,
    /// Above 0 and at most 1.
    pub window_transmission: Option<f64>,
}

impl Radiometry {
    /// The words by which a doubt says that a parameter needs an override.
    pub(crate) const IMPLAUSIBLE: &str = "is implausible";
}
