//! Tests of charts, pages and tables.

mod charts;
mod fleets;
mod pages;
mod tables;

/// Text that would be markup if it were not escaped.
const HOSTILE: &str = "</svg><script>alert('x')</script> & \"<img src=x onerror=alert(1)>\u{1}";
