//! Bands and indices of frequency response sweeps.
