//! The readers, from files in the page cache. Those of pictures are timed in `thermal`.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use criterion::{Criterion, Throughput};
use trafodiag::diagnosis::Model;
use trafodiag::dsp::Waveform;
use trafodiag::fra::Sweep;
use trafodiag::io::{LabelledFiles, ReadOptions, Recording, Table, WaveformOptions, write_wav};
use trafodiag::oil::{LabTable, Oil};

fn bench<T, E: Debug>(
    criterion: &mut Criterion,
    path: &Path,
    read: impl Fn(&Path) -> Result<T, E>,
) {
    let mut group = criterion.benchmark_group("read");
    group.throughput(Throughput::Bytes(path.metadata().unwrap().len()));
    let name = path.file_name().unwrap().to_string_lossy();
    group.bench_function(name, |bencher| bencher.iter(|| read(path).unwrap()));
    group.finish();
}

fn text(path: PathBuf, head: &str, rows: usize, row: impl Fn(f64) -> String) -> PathBuf {
    let rows: String = (0..rows).map(|index| row(index as f64) + "\n").collect();
    std::fs::write(&path, format!("{head}{rows}")).unwrap();
    path
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/io/tests/fixtures").join(name)
}

pub fn benches(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    waveforms(criterion, folder.path());
    sweeps(criterion, folder.path());
    tables(criterion, folder.path());
}

fn waveforms(criterion: &mut Criterion, folder: &Path) {
    let wav = folder.join("5s.wav");
    let samples = (0..220_500).map(|n| (n as f32).sin()).collect();
    write_wav(&wav, &Waveform::new(samples, 44_100.0).unwrap()).unwrap();
    let timed = |n: f64| format!("{:.6e};{:.5}", n * 1e-6, n.sin());
    let made = [
        wav,
        text(folder.join("10k-values.txt"), "", 10_000, |n| format!("{:.6}", 100.0 * n.sin())),
        text(folder.join("100k-scope.csv"), "Time (s);CH1 (V)\n", 100_000, timed),
        text(folder.join("100k-scope-commas.csv"), "Time (s);CH1 (V)\n", 100_000, |n| {
            timed(n).replace('.', ",")
        }),
    ];
    let options = WaveformOptions { rate_hz: Some(1e6), ..WaveformOptions::default() };
    for path in
        made.into_iter().chain(["tones.flac", "tones.ogg", "tones.mp3", "tones.m4a"].map(fixture))
    {
        bench(criterion, &path, |path| Recording::read(path, &options));
    }
}

fn sweeps(criterion: &mut Criterion, folder: &Path) {
    let point = |n: f64| {
        (20.0 * 1.011f64.powf(n), -40.0 + 20.0 * (n / 50.0).sin(), 90.0 * (n / 50.0).cos())
    };
    let touchstone = text(folder.join("1040-points.s2p"), "# Hz S DB R 50\n", 1040, |n| {
        let (hz, db, degrees) = point(n);
        format!("{hz:.4} 0 0 {db:.6} {degrees:.6} 0 0 0 0")
    });
    let csv = text(
        folder.join("1040-points.csv"),
        "Frequency (Hz),Magnitude (dB),Phase (deg)\n",
        1040,
        |n| {
            let (hz, db, degrees) = point(n);
            format!("{hz:.4},{db:.6},{degrees:.6}")
        },
    );
    for path in [touchstone, csv] {
        bench(criterion, &path, |path| Sweep::read(path, &ReadOptions::default()));
    }
}

fn tables(criterion: &mut Criterion, folder: &Path) {
    let options = ReadOptions::default();
    let oil =
        text(folder.join("10k-oil.csv"), "unit,date,acidity,water,colour,bdv,ift\n", 10_000, |n| {
            let (unit, year, ageing) = ((n / 10.0).floor(), 2010.0 + n % 10.0, n.sin().abs());
            format!(
                "T{unit},{year}-03-14,{:.3},{:.0},L2.5,55,{:.1}",
                0.2 * ageing,
                5.0 + 20.0 * ageing,
                42.0 - 20.0 * ageing
            )
        });
    bench(criterion, &oil, |path| LabTable::read(path, &options));
    bench(criterion, &fixture("oil.xlsx"), |path| Table::read(path, &options));

    let labels = text(folder.join("labels.csv"), "file,label,group\n", 1000, |n| {
        std::fs::write(folder.join(format!("{n}.wav")), "").unwrap();
        format!("{n}.wav,normal,run{}", n % 10.0)
    });
    bench(criterion, &labels, |path| LabelledFiles::read(path, &[], &options));

    let model = folder.join("oil.model");
    if Model::<Oil>::built_in().is_ok_and(|built_in| built_in.save(&model).is_ok()) {
        bench(criterion, &model, |path| Model::<Oil>::load(path));
    }
}
