//! The thermal pipeline, from files to diagnoses.

mod damage;
mod flir;
mod grading;
mod matrix;
mod raster;
mod real_data;
mod recipes;
mod scenes;
mod support;
mod yard;
