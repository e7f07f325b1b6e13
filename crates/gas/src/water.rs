//! Water in a liquid, as a share of what the liquid can hold.
//!
//! Warm oil draws water from the paper and holds more of it, so mg/kg alone overstates the
//! wetness of a warm sample and hides that of a cold one.
//!
//! ```
//! use trafodiag_gas::{Liquid, water};
//!
//! let cold = water::relative_saturation(Liquid::Mineral, 19.0, 5.0).unwrap();
//! let hot = water::relative_saturation(Liquid::Mineral, 31.0, 75.0).unwrap();
//! assert_eq!((cold.round(), hot.round()), (67.0, 8.0));
//! ```

use crate::equipment::Liquid;

/// Under this relative saturation the insulation is dry, %.
pub const DRY: f64 = 5.0;
/// From this relative saturation it is wet, %.
pub const WET: f64 = 20.0;
/// Above this relative saturation it is very wet, %.
pub const VERY_WET: f64 = 30.0;

/// The water that saturates `liquid` at `celsius`, mg/kg. `None` for synthetic ester and
/// silicone, whose curves we lack, and outside −40 to 150 °C.
pub fn saturation(liquid: Liquid, celsius: f64) -> Option<f64> {
    let (a, b) = match liquid {
        Liquid::Mineral => (7.0895, 1567.0),
        Liquid::NaturalEster => (5.3318, 684.0),
        Liquid::SyntheticEster | Liquid::Silicone => return None,
    };
    (-40.0..=150.0).contains(&celsius).then(|| 10f64.powf(a - b / (celsius + 273.15)))
}

/// `mg_per_kg` as a percentage of the [`saturation`].
pub fn relative_saturation(liquid: Liquid, mg_per_kg: f64, celsius: f64) -> Option<f64> {
    Some(100.0 * mg_per_kg / saturation(liquid, celsius)?).filter(|percent| *percent >= 0.0)
}
