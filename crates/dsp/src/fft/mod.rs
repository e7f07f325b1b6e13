//! The steps before and after rustfft's transforms, joined with the passes that callers make anyway.

pub(crate) mod real;
pub(crate) mod rows;
