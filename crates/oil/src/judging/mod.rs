//! From the samples of one part to indications of its oil's quality, its gases and its paper.

pub(crate) mod aspect;
mod doubts;
pub(crate) mod estimate;
mod facts;
mod gas_facts;
mod gas_results;
pub(crate) mod gassing;
pub(crate) mod grading;
mod quality;
pub(crate) mod service;
mod solid;
pub(crate) mod standing;
pub(crate) mod walk;
