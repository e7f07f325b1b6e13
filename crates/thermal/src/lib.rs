//! Faults and hot spots from thermal images.
