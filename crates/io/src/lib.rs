//! Readers for tables, waveforms and lists of labelled files.
