//! Winding faults from frequency response sweeps.
