//! Insulating oil condition from laboratory tests.
