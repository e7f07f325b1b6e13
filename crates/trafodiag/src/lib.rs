//! Power transformer diagnosis from five measurements.

pub use ndarray;
pub use trafodiag_diagnosis as diagnosis;
pub use trafodiag_dsp as dsp;
pub use trafodiag_features as features;
pub use trafodiag_io as io;
pub use trafodiag_models as models;
pub use trafodiag_optim as optim;

#[cfg(feature = "cnn")]
pub use trafodiag_cnn as cnn;
#[cfg(feature = "discharge")]
pub use trafodiag_discharge as discharge;
#[cfg(feature = "fan")]
pub use trafodiag_fan as fan;
#[cfg(feature = "fra")]
pub use trafodiag_fra as fra;
#[cfg(feature = "oil")]
pub use trafodiag_oil as oil;
#[cfg(feature = "report")]
pub use trafodiag_report as report;
#[cfg(feature = "thermal")]
pub use trafodiag_thermal as thermal;
