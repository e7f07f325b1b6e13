//! Features of a wavelet decomposition.
