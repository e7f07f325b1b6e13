//! Plain scenes of rectangles, whose right answers can be worked out by hand.

use ndarray::{Array2, s};
use rand::Rng;
use rand_distr::StandardNormal;
use trafodiag_diagnosis::Diagnosis;
use trafodiag_thermal::{Inspection, Picture, Thermal};

use crate::yard::random;

/// A frame of 200×150 with a tank, three bushings with 35% of its rise, and five radiators.
#[derive(Clone)]
pub struct Blocks(pub Array2<f32>);

impl Blocks {
    pub fn new(air: f32, tank: f32) -> Self {
        let frame = Self(Array2::from_elem((150, 200), air)).with(30, 60, 140, 36, tank);
        let frame = (0..5).fold(frame, |frame, n| frame.radiator(n, tank - 7.0));
        (0..3).fold(frame, |frame, phase| frame.bushing(phase, air + 0.35 * (tank - air)))
    }

    pub fn with(mut self, x: usize, y: usize, width: usize, height: usize, celsius: f32) -> Self {
        self.0.slice_mut(s![y..y + height, x..x + width]).fill(celsius);
        self
    }

    pub fn radiator(self, index: usize, celsius: f32) -> Self {
        self.with(30 + 29 * index, 99, 24, 38, celsius)
    }

    pub fn bushing(self, phase: usize, celsius: f32) -> Self {
        self.with(56 + 40 * phase, 20, 8, 40, celsius)
    }

    pub fn terminal(self, phase: usize, celsius: f32) -> Self {
        self.with(56 + 40 * phase, 20, 8, 7, celsius)
    }

    /// With the air in the top so many rows replaced by sky.
    pub fn under_sky(mut self, rows: usize, sky: f32) -> Self {
        let air = self.0[[149, 0]];
        self.0
            .slice_mut(s![..rows, ..])
            .mapv_inplace(|value| if value == air { sky } else { value });
        self
    }

    /// Seen with a camera of this `(height, width)`, which is zoomed and moved by so many pixels.
    pub fn seen(self, shape: (usize, usize), zoom: f32, (down, across): (f32, f32)) -> Self {
        let source = |at: usize, side: usize, own: f32, shift: f32| {
            (((at as f32 + 0.5) / side as f32 - 0.5) * own / zoom + own / 2.0 + shift)
                .clamp(0.0, own - 1.0) as usize
        };
        Self(Array2::from_shape_fn(shape, |(y, x)| {
            self.0[[source(y, shape.0, 150.0, down), source(x, shape.1, 200.0, across)]]
        }))
    }

    /// Out of focus: each pixel is the mean of five by five.
    pub fn blurred(self) -> Self {
        Self(Array2::from_shape_fn(self.0.dim(), |(y, x)| {
            let (rows, columns) = (y.max(2) - 2..(y + 3).min(150), x.max(2) - 2..(x + 3).min(200));
            self.0.slice(s![rows, columns]).mean().unwrap()
        }))
    }

    /// With a detector's noise, and cut off at `ceiling`.
    pub fn shot_up_to(&self, ceiling: f32, seed: u64) -> Picture {
        let mut rng = random(seed);
        let noisy = self.0.mapv(|celsius| celsius + 0.1 * rng.sample::<f32, _>(StandardNormal));
        Picture::from_celsius(noisy.mapv(|celsius| celsius.min(ceiling))).unwrap()
    }

    pub fn shot(&self, seed: u64) -> Picture {
        self.shot_up_to(f32::MAX, seed)
    }

    pub fn alone(&self) -> Diagnosis {
        Thermal::default().diagnose_without_model(&self.shot(0).into()).unwrap()
    }

    pub fn against(&self, reference: &Self) -> Diagnosis {
        let inspection = Inspection { picture: self.shot(0), references: vec![reference.shot(1)] };
        Thermal::default().diagnose_without_model(&inspection).unwrap()
    }
}

#[track_caller]
pub fn assert_near(found: Option<f64>, expected: f64) {
    assert!(
        found.is_some_and(|found| (found - expected).abs() < 1.0),
        "{found:?} is not {expected}"
    );
}
