//! What every transformer diagnosis shares: training, validation, model files and assessment.
