//! Partial discharge and its source from acoustic records.
