//! Filters from a wanted frequency response.

use realfft::RealFftPlanner;
use rustfft::num_complex::Complex32;

use super::plan::{Fir, require_taps};
use crate::error::{Result, require, require_rate};
use crate::window::Window;

impl Fir {
    /// A symmetric filter whose amplitude gain at each frequency in Hz is about `gain(hz)`, by
    /// frequency sampling and a Hamming window. It resolves about 3 × `rate_hz` / `taps` hertz.
    ///
    /// # Errors
    /// An even number of taps, or a gain that is not finite.
    pub fn from_response(taps: usize, rate_hz: f64, gain: impl Fn(f64) -> f64) -> Result<Self> {
        Self::sampling(taps, rate_hz, &gain)
    }

    /// Not generic, or every crate that calls it would compile its own copy of rustfft.
    fn sampling(taps: usize, rate_hz: f64, gain: &dyn Fn(f64) -> f64) -> Result<Self> {
        require_taps(taps)?;
        require(taps % 2 == 1, "the number of taps", taps, "odd")?;
        require_rate(rate_hz)?;
        let len = (8 * taps).next_power_of_two();
        let fft = RealFftPlanner::new().plan_fft_inverse(len);
        let (mut spectrum, mut impulse) = (fft.make_input_vec(), fft.make_output_vec());
        for (bin, value) in spectrum.iter_mut().enumerate() {
            let gain = gain(bin as f64 * rate_hz / len as f64);
            require(gain.is_finite(), "a filter's gain", gain, "finite")?;
            *value = Complex32::from((gain / len as f64) as f32);
        }
        fft.process(&mut spectrum, &mut impulse).expect("the plan made the buffers");
        let window = Window::Hamming.symmetric(taps).into_iter().enumerate();
        Self::new(window.map(|(tap, weight)| weight * impulse[tap.abs_diff(taps / 2)]).collect())
    }

    /// The filter that flattens a sensor's response, given as (Hz, dB) at rising frequencies.
    ///
    /// Its gain is 1 where the sensor is most sensitive, and never more than `max_boost_db` above that:
    /// where a sensor is deaf there is only noise to amplify. The table is interpolated linearly, and
    /// its first and last values hold beyond its ends.
    pub fn compensating(
        response: &[(f64, f64)],
        max_boost_db: f64,
        taps: usize,
        rate_hz: f64,
    ) -> Result<Self> {
        require(response.len() >= 2, "the number of response points", response.len(), "2 or more")?;
        let acceptable = (0.0..=120.0).contains(&max_boost_db);
        require(acceptable, "the largest boost", max_boost_db, "from 0 to 120 dB")?;
        let mut below_hz = f64::NEG_INFINITY;
        for &(hz, db) in response {
            require(
                hz.is_finite() && db.is_finite() && hz >= 0.0 && hz > below_hz,
                "a response point",
                format_args!("{db} dB at {hz} Hz"),
                "finite, not below 0 Hz and at a higher frequency than the one before",
            )?;
            below_hz = hz;
        }
        let in_band = response.iter().filter(|point| point.0 <= rate_hz / 2.0).map(|point| point.1);
        let peak_db = in_band.fold(level_db(response, rate_hz / 2.0), f64::max);
        Self::from_response(taps, rate_hz, |hz| {
            10f64.powf((peak_db - level_db(response, hz)).min(max_boost_db) / 20.0)
        })
    }
}

fn level_db(response: &[(f64, f64)], hz: f64) -> f64 {
    let above = response.partition_point(|point| point.0 < hz).clamp(1, response.len() - 1);
    let ((low_hz, low_db), (high_hz, high_db)) = (response[above - 1], response[above]);
    low_db + (high_db - low_db) * ((hz - low_hz) / (high_hz - low_hz)).clamp(0.0, 1.0)
}
