use std::sync::Arc;

use burn::tensor::Tensor;
use ndarray::ArrayView3;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::adam::Moments;
use crate::layout::{ArraySpec, Layout, Start};
use crate::network::{self, Pass};
use crate::{Cnn, CnnParams, Error, Images, Result};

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
    parameters: Vec<Tensor<1>>,
    statistics: Vec<Tensor<1>>,
    moments: Vec<Moments>,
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
        let [parameters, statistics] = [layout.parameters(), layout.statistics()]
            .map(|specs| specs.iter().map(|spec| initial(spec, &mut rng)).collect::<Vec<_>>());
        let moments = layout.parameters().iter().map(|spec| Moments::new(spec.length)).collect();
        Ok(Self { layout, params: params.clone(), parameters, statistics, moments, steps: 0, rng })
    }

    /// Takes one Adam step on all of `batch`, and returns its mean cross-entropy in nats before the step.
    pub fn step(&mut self, batch: &Images) -> Result<f64> {
        self.weighted_step(batch.pixels, batch.labels, &vec![1.0; self.layout.classes])
    }

    /// The network as it stands.
    pub fn network(&self) -> Result<Cnn> {
        let specs = self.layout.parameters().into_iter().chain(self.layout.statistics());
        let arrays = specs
            .zip(self.parameters.iter().chain(&self.statistics))
            .map(|(spec, tensor)| Ok((spec.name, network::values(tensor.clone())?)))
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
        let targets = self.targets(labels, class_weights)?;
        let keep = self.dropout_mask(labels.len()).autodiff();
        let tracked: Vec<_> =
            self.parameters.iter().map(|tensor| tensor.clone().autodiff().require_grad()).collect();
        let mut statistics = Vec::new();
        let pass = Pass::Training { keep: &keep, statistics: &mut statistics };
        let logs =
            network::forward(&self.layout, &tracked, network::batch(pixels).autodiff(), pass);
        let loss = (logs * targets.autodiff()).sum();
        let value = network::values(loss.clone())?[0];
        let mut all_gradients = loss.backward();
        let gradients: Option<Vec<_>> =
            tracked.into_iter().map(|tensor| tensor.grad_remove(&mut all_gradients)).collect();
        // The graph shares the parameters, which could then not be updated in place.
        drop((loss, all_gradients));
        let gradients = gradients.ok_or_else(|| Error::tensor("a gradient is missing"))?;
        self.update(gradients, statistics)?;
        Ok(f64::from(value))
    }

    fn update(&mut self, gradients: Vec<Tensor<1>>, statistics: Vec<Tensor<1>>) -> Result<()> {
        self.steps = self.steps.saturating_add(1);
        let steps = f64::from(self.steps);
        let rate = self.params.learning_rate * (steps / WARM_UP_STEPS).min(1.0);
        let arrays = self.parameters.iter_mut().zip(gradients).zip(&mut self.moments);
        for ((parameter, gradient), moments) in arrays {
            // The tensor is taken out, so that nothing shares its numbers and they are not copied.
            let mut weights = std::mem::replace(parameter, network::vector(vec![0.0])).into_data();
            let gradient = gradient.into_data();
            let gradient = gradient.as_slice().map_err(Error::tensor)?;
            moments.step(
                weights.as_mut_slice().map_err(Error::tensor)?,
                gradient,
                self.steps,
                rate as f32,
            );
            *parameter = network::from_data(weights);
        }
        // A plain mean at first, so that the arbitrary starting values leave no trace.
        let share = MOMENTUM.max(steps.recip());
        for (running, batch) in self.statistics.iter_mut().zip(statistics) {
            *running = running.clone().mul_scalar(1.0 - share) + batch.mul_scalar(share);
        }
        Ok(())
    }

    /// Factors whose product with the log probabilities sums to the weighted mean cross-entropy.
    fn targets(&self, labels: &[usize], class_weights: &[f32]) -> Result<Tensor<2>> {
        let classes = self.layout.classes;
        let mut targets = vec![0.0; labels.len() * classes];
        for (row, &label) in targets.chunks_exact_mut(classes).zip(labels) {
            let weight = class_weights.get(label).ok_or(Error::Label { label, classes })?;
            row[label] = -weight / labels.len() as f32;
        }
        Ok(network::tensor(targets, [labels.len(), classes]))
    }

    fn dropout_mask(&mut self, images: usize) -> Tensor<2> {
        let (units, kept) = (self.layout.dense[0], 1.0 - self.params.dropout);
        let mask =
            (0..images * units).map(|_| f32::from(self.rng.gen_bool(kept)) / kept as f32).collect();
        network::tensor(mask, [images, units])
    }
}

/// Weights are uniform in ±1/√(inputs of the unit).
fn initial(spec: &ArraySpec, rng: &mut Xoshiro256PlusPlus) -> Tensor<1> {
    network::vector(match spec.start {
        Start::Constant(value) => vec![value; spec.length],
        Start::Random { fan_in } => {
            let bound = (fan_in as f32).sqrt().recip();
            (0..spec.length).map(|_| rng.gen_range(-bound..bound)).collect()
        }
    })
}
