//! Cooling fan faults from sound.
