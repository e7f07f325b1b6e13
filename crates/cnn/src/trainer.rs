use std::sync::Arc;

use ndarray::{Array2, ArrayView3};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::adam::{Learned, Step};
use crate::batch::Batch;
use crate::dense::Head;
use crate::error::{Error, Result};
use crate::images::Images;
use crate::layout::{ArraySpec, Layout, Start};
use crate::model::Cnn;
use crate::params::CnnParams;

/// Adam's first steps move every weight by the full rate, which throws a wide dense layer far off.
const WARM_UP_STEPS: f64 = 20.0;
/// The share of a batch in the running statistics.
const MOMENTUM: f64 = 0.1;

/// A network in training, one batch at a time, for callers who write their own loop.
///
/// [`CnnParams::train`] is the usual loop.
pub struct Trainer {
    layout: Layout,
    params: CnnParams,
    pub(crate) parameters: Vec<Learned>,
    statistics: Vec<Vec<f32>>,
    batch: Batch,
    steps: u32,
    pub(crate) rng: Xoshiro256PlusPlus,
}

impl Trainer {
    /// A network of random weights for images of `size` (rows, columns).
    pub fn new(params: &CnnParams, size: [usize; 2], classes: usize, seed: u64) -> Result<Self> {
        params.check()?;
        let layout = Layout { size, channels: params.channels, dense: params.dense, classes };
        layout.check()?;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let parameters =
            layout.parameters().iter().map(|spec| Learned::new(&initial(spec, &mut rng))).collect();
        let statistics = layout.statistics().iter().map(|spec| initial(spec, &mut rng)).collect();
        let (params, batch) = (params.clone(), Batch::new(&layout));
        Ok(Self { layout, params, parameters, statistics, batch, steps: 0, rng })
    }

    /// Takes one Adam step on all of `batch`, and returns its mean cross-entropy in nats before the step.
    pub fn step(&mut self, batch: &Images) -> Result<f64> {
        self.weighted_step(batch.pixels, batch.labels, &vec![1.0; self.layout.classes])
    }

    /// The network as it stands.
    pub fn network(&self) -> Result<Cnn> {
        let specs = self.layout.parameters().into_iter().chain(self.layout.statistics());
        let weights = self.parameters.iter().map(|learned| learned.weights.to_vec());
        let arrays = specs
            .zip(weights.chain(self.statistics.iter().cloned()))
            .map(|(spec, values)| {
                let finite = values.iter().fold(true, |finite, value| finite & value.is_finite());
                if finite { Ok((spec.name, values)) } else { Err(Error::Diverged) }
            })
            .collect::<Result<_>>()?;
        Ok(Cnn { layout: self.layout, arrays: Arc::new(arrays), history: Vec::new() })
    }

    pub(crate) fn weighted_step(
        &mut self,
        pixels: ArrayView3<f32>,
        labels: &[usize],
        class_weights: &[f32],
    ) -> Result<f64> {
        self.layout.check_size(pixels)?;
        let classes = self.layout.classes;
        if let Some(&label) = labels.iter().find(|&&label| label >= classes) {
            return Err(Error::Label { label, classes });
        }
        let keep = self.dropout_mask(labels.len());
        let weights: Vec<&[f32]> = self.parameters.iter().map(|array| &*array.weights).collect();
        let (norms, statistics) = self.batch.forward(&weights[..9], pixels);
        let head = Head::forward(self.batch.flat.view(), &weights[9..], Some(keep))?;
        let (loss, gradient) = cross_entropy(&head.log_probabilities, labels, class_weights);

        self.steps = self.steps.saturating_add(1);
        let steps = f64::from(self.steps);
        let rate = self.params.learning_rate * (steps / WARM_UP_STEPS).min(1.0);
        let step = Step::new(self.steps, rate as f32);
        let (convolutions, dense) = self.parameters.split_at_mut(9);
        head.backward(gradient, self.batch.flat.view_mut(), dense, step);
        self.batch.backward(&norms, pixels, convolutions, step);

        // A plain mean at first, so that the arbitrary starting values leave no trace.
        let share = MOMENTUM.max(steps.recip()) as f32;
        for (running, batch) in self.statistics.iter_mut().flatten().zip(statistics.concat()) {
            *running = *running * (1.0 - share) + batch * share;
        }
        Ok(loss)
    }

    /// The factor of each unit of the first dense layer, by image.
    pub(crate) fn dropout_mask(&mut self, images: usize) -> Array2<f32> {
        let kept = 1.0 - self.params.dropout;
        Array2::from_shape_simple_fn((images, self.layout.dense[0]), || {
            f32::from(self.rng.gen_bool(kept)) / kept as f32
        })
    }
}

/// The weighted mean cross-entropy, and its gradient by the values that enter the softmax.
fn cross_entropy(
    logs: &Array2<f64>,
    labels: &[usize],
    class_weights: &[f32],
) -> (f64, Array2<f32>) {
    let share = |image: usize| f64::from(class_weights[labels[image]]) / labels.len() as f64;
    let loss = (0..labels.len()).map(|image| -logs[[image, labels[image]]] * share(image)).sum();
    let gradient = Array2::from_shape_fn(logs.dim(), |(image, class)| {
        let error = logs[[image, class]].exp() - f64::from(class == labels[image]);
        // What is smaller teaches nothing, and would fill the passes with slow subnormal numbers.
        if error.abs() < 1e-12 { 0.0 } else { (error * share(image)) as f32 }
    });
    (loss, gradient)
}

/// Weights are uniform in ±1/√(inputs of the unit).
fn initial(spec: &ArraySpec, rng: &mut Xoshiro256PlusPlus) -> Vec<f32> {
    match spec.start {
        Start::Constant(value) => vec![value; spec.length],
        Start::Random { fan_in } => {
            let bound = (fan_in as f32).sqrt().recip();
            (0..spec.length).map(|_| rng.gen_range(-bound..bound)).collect()
        }
    }
}
