//! Tests of the shared machinery, on a pipeline whose right answers are plain.

mod blind_spots;
mod evaluation;
mod gauge;
mod healthy_only;
mod model_file;
mod verdicts;
