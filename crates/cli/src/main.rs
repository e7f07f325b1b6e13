//! The `trafodiag` command.

fn main() {}
