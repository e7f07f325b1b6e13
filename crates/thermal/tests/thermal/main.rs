//! The thermal pipeline, from files to diagnoses.

mod alone;
mod blocks;
mod compared;
mod damage;
mod dates;
mod flir;
mod matrix;
mod raster;
mod real_data;
mod recipes;
mod rounds;
mod scenes;
mod support;
mod yard;
