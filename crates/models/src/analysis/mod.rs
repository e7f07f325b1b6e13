//! Analysis and preparation of tables of features.
