//! The dated record of each transformer, and the ranking of a fleet.
