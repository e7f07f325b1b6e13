//! Picture features, picture readers and the thermal pipeline.

use std::io::Cursor;

use criterion::Criterion;
use image::{ImageFormat, Rgb, RgbImage};
use trafodiag::diagnosis::{Model, Simulator, TrainOptions};
use trafodiag::features::image::{PATTERN_SHAPE, brightness, heat_pattern, resize, row_statistics};
use trafodiag::ndarray::{Array3, ArrayView3, Axis};
use trafodiag::thermal::{Load, Picture, PictureOptions, Recipe, Survey, SurveyOptions, Thermal};

fn features(criterion: &mut Criterion, image: &RgbImage) {
    let mut group = criterion.benchmark_group("picture features, 640x480");
    let colours = ArrayView3::from_shape((480, 640, 3), image.as_raw()).unwrap();
    group.bench_function("row statistics", |bench| bench.iter(|| row_statistics(colours).unwrap()));
    group.bench_function("resize", |bench| bench.iter(|| resize(colours, PATTERN_SHAPE).unwrap()));
    let levels = brightness(resize(colours, PATTERN_SHAPE).unwrap().view());
    group.bench_function("heat pattern", |bench| {
        bench.iter(|| heat_pattern(levels.view()).unwrap())
    });
}

fn readers(criterion: &mut Criterion, image: &RgbImage, celsius: &Array3<f32>) {
    let encoded = |name: &'static str| {
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, ImageFormat::from_path(name).unwrap()).unwrap();
        (name, bytes.into_inner())
    };
    let mut files =
        ["640x480.png", "640x480.jpg", "640x480.bmp", "640x480.tif"].map(encoded).to_vec();
    let lines = celsius.axis_iter(Axis(0)).map(|row| {
        row.iter().map(|value| format!("{value:.2}")).collect::<Vec<_>>().join(",") + "\n"
    });
    files.push(("640x480.csv", lines.collect::<String>().into_bytes()));
    if let Some(shared) = std::env::var_os("TRAFODIAG_SHARED") {
        let sample = std::path::Path::new(&shared).join("samples/flir_e40bx_sunflower.jpg");
        files.extend(std::fs::read(sample).map(|bytes| ("FLIR 160x120.jpg", bytes)));
    }
    let mut group = criterion.benchmark_group("picture readers");
    for (name, bytes) in files {
        group.bench_function(name, |bench| {
            bench.iter(|| Picture::from_bytes(name, &bytes, &PictureOptions::default()).unwrap())
        });
    }
}

fn surveys(criterion: &mut Criterion, picture: &Picture, reference: &Picture) {
    let mut group = criterion.benchmark_group("survey of temperatures");
    for (height, width) in [(120, 160), (480, 640)] {
        let [today, before] = [picture, reference]
            .map(|one| one.resized((height, width)).unwrap().remove_axis(Axis(2)));
        for (name, others) in
            [("alone", &[][..]), ("with a reference", &[(before.view(), Load::Unknown)])]
        {
            group.bench_function(format!("{width}x{height} {name}"), |bench| {
                bench.iter(|| Survey::new(today.view(), others, &SurveyOptions::default()).unwrap())
            });
        }
    }
}

pub fn benches(criterion: &mut Criterion) {
    let thermal = Thermal::default();
    let inspection = thermal.simulate("short-40", 1, 2).unwrap();
    let celsius = inspection.picture.resized((480, 640)).unwrap();
    let image = RgbImage::from_fn(640, 480, |x, y| {
        let level = celsius[[y as usize, x as usize, 0]];
        Rgb([5.0, 3.0, 1.0].map(|gain| (gain * level) as u8))
    });
    features(criterion, &image);
    readers(criterion, &image, &celsius);
    surveys(criterion, &inspection.picture, &thermal.simulate("healthy", 1, 2).unwrap().picture);

    let mut group = criterion.benchmark_group("thermal");
    let set = thermal.simulated_set(90, 1);
    let options = TrainOptions { validate: false, ..TrainOptions::default() };
    for (name, recipe) in [("default", Recipe::default()), ("paper", Recipe::paper())] {
        let train = || Model::train(&thermal, &recipe, &set, &options).unwrap();
        group.bench_function(format!("train {name}, 90 pictures"), |bench| bench.iter(train));
        let model = std::cell::LazyCell::new(train);
        group.bench_function(format!("diagnose {name}"), |bench| {
            let model = &*model;
            bench.iter(|| model.diagnose(&inspection).unwrap())
        });
    }
}
