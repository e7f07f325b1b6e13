//! Features of sound.
