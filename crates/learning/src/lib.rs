//! Training, validation and model files for transformer diagnoses.
