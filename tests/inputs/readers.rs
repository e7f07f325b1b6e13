//! Mutated files are refused or read, and what is read can be diagnosed.

use std::io::{Cursor, Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageFormat, RgbImage};
use rand::Rng;
use rand::seq::SliceRandom;
use trafodiag::diagnosis::{DiagnoseOptions, Diagnoser, History, Inputs, Pipeline, Progress};
use trafodiag::discharge::Sensor;
use trafodiag::fra::Fra;
use trafodiag::io::{LabelledFiles, ReadOptions, Recording, Table, WaveformOptions, write_wav};
use trafodiag::oil::{Oil, OilLimits};
use trafodiag::thermal::Thermal;

use crate::mutation::{Random, fuzz, mutated};
use crate::shared;

/// An extension and a file's content.
type Seed = (&'static str, Vec<u8>);

fn text(extension: &'static str, head: &str, rows: usize, row: impl Fn(f64) -> String) -> Seed {
    let rows: String = (0..rows).map(|index| row(index as f64) + "\n").collect();
    (extension, format!("{head}{rows}").into_bytes())
}

fn file(folder: &Path, name: &'static str) -> Seed {
    (name.rsplit('.').next().unwrap(), std::fs::read(folder.join(name)).unwrap())
}

fn fixtures(names: &[&'static str]) -> Vec<Seed> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/io/tests/fixtures");
    names.iter().map(|name| file(&folder, name)).collect()
}

/// Files that instruments wrote, where they are at hand.
fn real(names: &[&'static str]) -> Vec<Seed> {
    shared()
        .iter()
        .flat_map(|shared| names.iter().map(|name| file(&shared.join("samples"), name)))
        .collect()
}

fn fuzz_files(target: &str, rounds: u64, seeds: &[Seed], check: impl FnMut(&Path) -> bool) {
    let draw = |random: &mut Random| {
        let (extension, bytes) = seeds.choose(random).unwrap();
        (*extension, mutated(bytes, random))
    };
    fuzz(target, rounds, draw, check);
}

/// Whether a file gives any diagnosis, after everything that the commands do with it.
fn diagnoses<P: Pipeline + Default>(references: Vec<PathBuf>) -> impl Fn(&Path) -> bool {
    let pipeline = P::default();
    let reader = Inputs::new(pipeline.clone(), &references, None).unwrap();
    let options = DiagnoseOptions { references, ..DiagnoseOptions::default() };
    let diagnoser = Diagnoser::new(pipeline.clone(), options).unwrap();
    move |path| {
        drop(pipeline.inspect(path));
        let (files, mut found) = ([path.to_owned()], Vec::new());
        let draw = |histories: &[History<'_, _>]| {
            histories.iter().map(|one| pipeline.charts(one)).collect()
        };
        let drawn =
            reader.map(&files, &Progress::default(), draw, |_| ControlFlow::<()>::Continue(()));
        let diagnosed = diagnoser.diagnose_files(&files, |input| {
            found.extend(input.result);
            ControlFlow::<()>::Continue(())
        });
        assert!(drawn.is_ok() && diagnosed.is_ok());
        assert!(found.iter().all(|diagnosis| (0.0..=1.0).contains(&diagnosis.probability)));
        !found.is_empty()
    }
}

fn reads_waveform(path: &Path) -> bool {
    Recording::read(path, &WaveformOptions { rate_hz: Some(1e6), ..WaveformOptions::default() })
        .is_ok()
}

#[test]
fn oscilloscope_exports() {
    let seeds = [
        text("csv", "Time;Kanal A\n(µs);(mV)\n\n", 40, |n| {
            format!("{n},5;{}", n.sin()).replace('.', ",")
        }),
        text("csv", "X,CH1,Start,Increment,\nSequence,Volt,0,1e-6\n", 40, |n| {
            format!("{n},{:.2e},", n.sin())
        }),
        text("csv", "Record Length,40,,0,0\n", 39, |n| {
            format!(",,,{:e},{:.3}", (n + 1.0) * 1e-6, n.sin())
        }),
        text("txt", "# Sample rate: 1 MHz\n", 70, |n| format!("{:.4}", n.sin())),
        text("txt", "t [s]  v [V]\n", 5, |n| format!("{:e}  {}", n * 1e-4, n.sin())),
    ];
    fuzz_files("scope", 1500, &seeds, reads_waveform);
}

#[test]
fn sound_files() {
    let folder = tempfile::tempdir().unwrap();
    let waveform = trafodiag::dsp::Waveform::new(vec![0.25; 40], 8000.0).unwrap();
    write_wav(folder.path().join("float.wav"), &waveform).unwrap();
    let mut seeds = fixtures(&[
        "tones.flac",
        "tones.ogg",
        "tones.mp3",
        "tones.m4a",
        "alac.m4a",
        "mulaw.wav",
        "adpcm.wav",
    ]);
    seeds.push(file(folder.path(), "float.wav"));
    seeds.extend(real(&["rf64.wav", "pcm24_extensible.wav", "pcm8_stereo.wav"]));
    fuzz_files("sound", 500, &seeds, reads_waveform);
}

#[test]
fn sweeps() {
    let (hz, db) = (|n: f64| 20.0 * 1.1f64.powf(n), |n: f64| -40.0 + 20.0 * (n / 7.0).sin());
    let two_port = |n| format!("{:.3} 0 0 {:.2} {:.1} 0 0 0 0", hz(n), db(n), db(n + 9.0));
    let version_2 = "[Version] 2.0\n# Hz S DB R 50\n[Number of Ports] 2\n[Two-Port Data Order] 21_12\n\
                     [Number of Frequencies] 120\n[Network Data]\n";
    let mut seeds = vec![
        text("s2p", "! a winding\n# Hz S DB R 50\n", 120, two_port),
        text("ts", version_2, 120, two_port),
        text("csv", "Winding:,H1\n\nFrequency (kHz),Magnitude (dB),Phase (°)\n", 120, |n| {
            format!("{:.5},{:.2},{:.1}", hz(n) / 1e3, db(n), db(n + 9.0))
        }),
    ];
    let folder = tempfile::tempdir().unwrap();
    let reference = folder.path().join("reference.s2p");
    std::fs::write(&reference, &seeds[0].1).unwrap();
    seeds.extend(real(&["ma_defaults_noise_v1.s2p", "ma_version2.ts", "ri_latin1.s2p"]));
    fuzz_files("sweep", 400, &seeds, diagnoses::<Fra>(vec![reference]));
}

#[test]
fn pictures() {
    let colours = RgbImage::from_fn(24, 16, |x, y| [10 * x as u8, 15 * y as u8, 40].into());
    let encoded = |extension| {
        let mut bytes = Cursor::new(Vec::new());
        let format = ImageFormat::from_extension(extension).unwrap();
        DynamicImage::from(colours.clone()).write_to(&mut bytes, format).unwrap();
        (extension, bytes.into_inner())
    };
    let mut seeds = ["png", "jpg", "bmp", "tiff"].map(encoded).to_vec();
    seeds.push(text("csv", "Unit: °F\n", 12, |n| format!("{},", 70.5 + n).repeat(12)));
    fuzz_files("picture", 500, &seeds, diagnoses::<Thermal>(Vec::new()));
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn radiometric_jpegs() {
    let seeds = real(&["flir_ax8_pipe.jpg", "flir_e40bx_sunflower.jpg"]);
    assert!(!seeds.is_empty(), "TRAFODIAG_SHARED is not set");
    fuzz_files("flir", 60, &seeds, diagnoses::<Thermal>(Vec::new()));
}

#[test]
fn laboratory_tables() {
    let seeds = [
        text("csv", "unit,sampledate,acidnum,water,color,d877,pf25,ift\n", 6, |n| {
            format!("T1,201{n}-03-04,0.0{n},1{n},L1.5,4{n},<0.05,3{n}")
        }),
        text(
            "csv",
            "Report\nUnit;Date;TAN;BDV;H2;CH4;C2H2;C2H4;C2H6;kV\n;;mg KOH/g;kV;ppm;ppm;ppm;ppm;ppm;\n",
            6,
            |n| format!("\"T {n}\";1{n}.02.2020;0,1{n};60+;1{n}0;9{n};ND;5{n};7;110"),
        ),
        text(
            "csv",
            "Gases in vol%\nsite,unit,date,Main tank,,OLTC,\n,,,H2,C2H2,H2,C2H2\n",
            4,
            |n| format!("North,T{n},2020-03-04,0.01,0,0.2,1.250\n,,2021-03-04,0.02,0,0.3,2"),
        ),
        text("csv", "", 3, |n| {
            format!(
                "Transformer:,T{n}\nTest,Unit,2020-03-04,2021-03-04,Limit\nH2,ppm,9,9{n},100\nAgua,ppm,8,9,30"
            )
        }),
    ];
    fuzz_files("oil", 600, &seeds, diagnoses::<Oil>(Vec::new()));
}

#[test]
fn lists_and_settings() {
    let seeds = [
        text("csv", "file,label,group,reference\n", 1, |_| {
            "case.csv,\"a, b\",1,.\\case.csv".to_owned()
        }),
        text("csv", "Frequency (kHz),Sensitivity (dB)\n", 20, |n| {
            format!("{},{:.1}", 20.0 * (n + 1.0), 60.0 + n.sin())
        }),
        text("csv", "test,up_to_kv,fair,poor\n", 1, |_| "acidity,170,0.1,0.2".to_owned()),
    ];
    let options = ReadOptions::default();
    fuzz_files("lists", 600, &seeds, |path| {
        LabelledFiles::read(path, &[], &options).is_ok()
            | Sensor::read(path, &options).is_ok()
            | OilLimits::read(path, &options).is_ok()
    });
}

/// Changes one part of a zip archive and packs it again, so that the change passes the checksums.
fn mutated_archive(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut packed = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let chosen = random.gen_range(0..archive.len());
    for index in 0..archive.len() {
        let (mut part, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut content).unwrap();
        packed.start_file(String::from_utf8_lossy(part.name_raw()), stored).unwrap();
        packed
            .write_all(&if index == chosen { mutated(&content, random) } else { content })
            .unwrap();
    }
    packed.finish().unwrap().into_inner()
}

#[test]
fn workbooks() {
    let seeds = fixtures(&["oil.xlsx", "oil.xls", "layout.xls", "layout.ods"]);
    let draw = |random: &mut Random| match seeds.choose(random).unwrap() {
        (extension @ ("xlsx" | "ods"), bytes) => (*extension, mutated_archive(bytes, random)),
        (extension, bytes) => (*extension, mutated(bytes, random)),
    };
    fuzz("workbook", 500, draw, |path| {
        Table::read(path, &ReadOptions::default()).is_ok_and(|table| table.block().is_ok())
    });
}
