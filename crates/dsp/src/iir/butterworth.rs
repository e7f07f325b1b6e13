//! Butterworth filters, by the bilinear transform of their analogue sections.

use std::f64::consts::PI;

use rustfft::num_complex::Complex64;
use serde::{Deserialize, Serialize};

use super::cascade::Section;
use super::plan::Iir;
use crate::error::{Result, require, require_rate};

const MAX_ORDER: usize = 32;

/// The frequencies that a filter lets through. At each edge, in Hz, it is 3 dB down.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Pass {
    /// Those below the edge.
    Below(f64),
    /// Those above the edge.
    Above(f64),
    /// Those between the lower and the upper edge.
    Between(f64, f64),
    /// All but those between the lower and the upper edge.
    Outside(f64, f64),
}

/// The coefficients of s², s and 1.
type Quadratic = [f64; 3];

impl Iir {
    /// The filter with the flattest passband, as SciPy's `butter` designs it. It falls by
    /// 6 × `order` dB an octave beyond each edge.
    ///
    /// # Errors
    /// An order outside 1 to 32, or edges that do not rise from above 0 Hz to below half of `rate_hz`.
    pub fn butterworth(order: usize, pass: Pass, rate_hz: f64) -> Result<Self> {
        require_rate(rate_hz)?;
        let needed = format_args!("from 1 to {MAX_ORDER}");
        require((1..=MAX_ORDER).contains(&order), "the filter's order", order, needed)?;
        let edges_hz = match pass {
            Pass::Below(hz) | Pass::Above(hz) => vec![0.0, hz, rate_hz / 2.0],
            Pass::Between(low, high) | Pass::Outside(low, high) => {
                vec![0.0, low, high, rate_hz / 2.0]
            }
        };
        require(
            edges_hz.is_sorted_by(|a, b| a < b),
            "the filter's band",
            format_args!("{pass:?}"),
            format_args!("rising, above 0 Hz and below {} Hz", rate_hz / 2.0),
        )?;
        let warp = |hz: f64| (PI * (hz / rate_hz)).tan();
        let mut sections = Vec::new();
        // Of each pair of poles, the one above the real axis; the least resonant first.
        for step in ((order + 1) % 2..order).step_by(2) {
            let pole = -Complex64::cis(-PI * step as f64 / (2 * order) as f64);
            match pass {
                Pass::Below(hz) => sections.push(one_edge(pole, warp(hz), false)),
                Pass::Above(hz) => sections.push(one_edge(pole, warp(hz), true)),
                Pass::Between(low, high) => {
                    let (low, high) = (warp(low), warp(high));
                    sections.extend(two_edges(pole, low, high, [0.0, high - low, 0.0]));
                }
                Pass::Outside(low, high) => {
                    let (low, high) = (warp(low), warp(high));
                    sections.extend(two_edges(pole, low, high, [1.0, 0.0, low * high]));
                }
            }
        }
        Self::new(sections)
    }
}

/// The low-pass or high-pass section of a pole of the prototype, whose own edge is at 1.
fn one_edge(pole: Complex64, edge: f64, is_high: bool) -> Section {
    if pole.im == 0.0 {
        let [b0, b1] = if is_high { [1.0, -1.0] } else { [edge, edge] };
        return [b0, b1, 0.0, edge + 1.0, edge - 1.0, 0.0];
    }
    let above = if is_high { [1.0, 0.0, 0.0] } else { [0.0, 0.0, edge * edge] };
    bilinear(above, with_conjugate(pole * edge))
}

/// The sections into which a band turns a pole of the prototype: the roots of
/// s² − pole × width × s + centre², each over the numerator `above`.
fn two_edges(pole: Complex64, low: f64, high: f64, above: Quadratic) -> Vec<Section> {
    let (width, centre_squared) = (high - low, low * high);
    if pole.im == 0.0 {
        return vec![bilinear(above, [1.0, width, centre_squared])];
    }
    let half = pole * (width / 2.0);
    // The smaller root comes from the product of the two, as their difference would lose its digits.
    let larger = half * (1.0 + (1.0 - centre_squared / (half * half)).sqrt());
    [larger, centre_squared / larger].map(|root| bilinear(above, with_conjugate(root))).into()
}

fn with_conjugate(root: Complex64) -> Quadratic {
    [1.0, -2.0 * root.re, root.norm_sqr()]
}

/// Puts (z − 1) / (z + 1) for s.
fn bilinear(above: Quadratic, below: Quadratic) -> Section {
    let [[b0, b1, b2], [a0, a1, a2]] =
        [above, below].map(|[c2, c1, c0]| [c2 + c1 + c0, 2.0 * (c0 - c2), c2 - c1 + c0]);
    [b0, b1, b2, a0, a1, a2]
}
