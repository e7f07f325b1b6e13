//! The options of thermal pictures.

use clap::{Args, ValueEnum};
use trafodiag::thermal::{Overrides, PictureOptions, Region, TemperatureUnit, Thermal};

use super::Kind;
use crate::error::Result;
use crate::options::TableArgs;

#[derive(Clone, Copy, ValueEnum)]
enum Unit {
    #[value(alias = "c")]
    Celsius,
    #[value(alias = "f")]
    Fahrenheit,
    #[value(alias = "k")]
    Kelvin,
}

#[derive(Args)]
#[command(next_help_heading = "Thermal")]
pub struct ThermalOptions {
    /// The part of the picture to judge, in pixels from the top left
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT")]
    region: Option<Region>,
    /// Where the similar component to compare with is: in the reference picture, or without one in the same picture
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT")]
    reference_region: Option<Region>,
    /// The unit of temperature tables that state none [default: celsius]
    #[arg(long, ignore_case = true)]
    unit: Option<Unit>,
    /// The surface's emissivity, in place of a radiometric file's own
    #[arg(long, value_name = "SHARE")]
    emissivity: Option<f64>,
    /// The reflected temperature, in place of the file's
    #[arg(long, value_name = "CELSIUS", allow_negative_numbers = true)]
    reflected: Option<f64>,
    /// The distance to the surface, in place of the file's
    #[arg(long, value_name = "METRES")]
    distance: Option<f64>,
    /// The air's temperature, for grading hot spots and in place of a radiometric file's
    #[arg(long, value_name = "CELSIUS", allow_negative_numbers = true)]
    air: Option<f64>,
    /// The air's relative humidity, in place of the file's
    #[arg(long, value_name = "PERCENT")]
    humidity: Option<f64>,
    /// The transmission of an inspection window, in place of the file's
    #[arg(long, value_name = "SHARE")]
    window_transmission: Option<f64>,
}

impl Kind for ThermalOptions {
    type Pipeline = Thermal;
    type Input = TableArgs;

    fn pipeline(&self, input: &TableArgs) -> Result<Thermal> {
        let unit = self.unit.map(|unit| match unit {
            Unit::Celsius => TemperatureUnit::Celsius,
            Unit::Fahrenheit => TemperatureUnit::Fahrenheit,
            Unit::Kelvin => TemperatureUnit::Kelvin,
        });
        let overrides = Overrides {
            emissivity: self.emissivity,
            reflected_celsius: self.reflected,
            distance_metres: self.distance,
            air_celsius: self.air,
            humidity_percent: self.humidity,
            window_transmission: self.window_transmission,
        };
        Ok(Thermal {
            input: PictureOptions { read: input.options(), unit, overrides },
            region: self.region,
            reference_region: self.reference_region,
        })
    }
}
