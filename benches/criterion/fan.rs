//! The fan pipeline, its monitor and its network.

use criterion::{Criterion, Throughput};
use trafodiag::diagnosis::{Model, NamedRecipe, Simulator, TrainOptions, Trainable};
use trafodiag::dsp::Waveform;
use trafodiag::fan::{Fan, Monitor, Recipe};

const STREAM_RATE_HZ: f64 = 44_100.0;
const STREAM_SECONDS: u64 = 60;

pub fn benches(criterion: &mut Criterion) {
    let fan = Fan::default();
    let options = TrainOptions { validate: false, ..TrainOptions::default() };
    let train = |recipe: &Recipe, clips| {
        Model::train(&fan, recipe, &fan.simulated_set(clips, 1), &options).unwrap()
    };
    let clip = |take| fan.simulate(Fan::CLASSES[take as usize % 2], 1, take).unwrap();
    // Trained only when a benchmark that needs it is chosen.
    let model = std::cell::LazyCell::new(|| train(&Recipe::default(), 300));

    for recipe in [Recipe::default(), Recipe::paper()] {
        let name = recipe.name();
        criterion.bench_function(&format!("fan/features of 4 s, {name}"), |bencher| {
            let (extractor, clip) =
                (fan.extractor(&recipe, &fan.simulated_set(10, 1)).unwrap(), clip(1));
            bencher.iter(|| fan.observe(&extractor, &clip).unwrap());
        });
        criterion.bench_function(&format!("fan/train on 20 clips, {name}"), |bencher| {
            bencher.iter(|| train(&recipe, 20))
        });
    }
    criterion.bench_function("fan/diagnose 4 s", |bencher| {
        let (model, clip) = (&*model, clip(1));
        bencher.iter(|| model.diagnose(&clip).unwrap());
    });

    // An element is a second of sound, so the throughput is the multiple of real time.
    criterion
        .benchmark_group("fan")
        .throughput(Throughput::Elements(STREAM_SECONDS))
        .bench_function("monitor at 44.1 kHz on one thread", |bencher| {
            let samples =
                (0..STREAM_SECONDS / 4).flat_map(|take| clip(take).into_samples()).collect();
            let stream = Waveform::new(samples, clip(0).rate_hz())
                .unwrap()
                .resampled(STREAM_RATE_HZ)
                .unwrap();
            let mut monitor = Monitor::new(model.clone(), STREAM_RATE_HZ).unwrap();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
            let mut listen = || {
                stream
                    .samples()
                    .chunks(4096)
                    .map(|chunk| monitor.push(chunk).unwrap().len())
                    .sum::<usize>()
            };
            bencher.iter(|| pool.install(&mut listen));
        });

    #[cfg(feature = "cnn")]
    network(criterion);
}

#[cfg(feature = "cnn")]
fn network(criterion: &mut Criterion) {
    use trafodiag::cnn::{CnnParams, Images, Trainer};

    let pixels = trafodiag::ndarray::Array3::from_shape_vec(
        (32, 128, 128),
        trafodiag::dsp::noise::white(32 * 128 * 128, 1),
    )
    .unwrap();
    let labels: Vec<usize> = (0..32).map(|image| image % 2).collect();
    let trainer = || Trainer::new(&CnnParams::default(), [128, 128], 2, 1).unwrap();
    criterion.bench_function("cnn/training step, 32×128×128", |bencher| {
        let (mut trainer, batch) = (trainer(), Images::new(pixels.view(), &labels, 2).unwrap());
        bencher.iter(|| trainer.step(&batch).unwrap());
    });
    criterion.bench_function("cnn/probabilities, 32×128×128", |bencher| {
        let network = trainer().network().unwrap();
        bencher.iter(|| network.probabilities(pixels.view()).unwrap());
    });
}
