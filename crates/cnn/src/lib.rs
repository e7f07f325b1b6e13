//! A small convolutional network for spectrograms.
