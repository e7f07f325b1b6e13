//! Files of several channels, and files that are too long to keep in memory.

use std::path::Path;

use trafodiag_diagnosis::{Diagnosis, History, Judge, Measured, Pipeline, Plot, Record, Severity};
use trafodiag_fan::{Fan, Sound};

use crate::{MODEL, clip, wave};

/// Sound that 16 bits hold exactly, of these takes of one class.
fn pcm(label: &str, takes: std::ops::Range<u64>) -> Vec<i16> {
    takes.flat_map(|take| clip(label, take).into_samples()).map(|x| (x * 32_768.0) as i16).collect()
}

fn write_stereo(path: &Path, left: &[i16], right: &[i16]) {
    let size = 4 * left.len() as u32;
    // Plain PCM, two channels, 16,000 frames a second of four bytes each.
    let format = [16, 0x0002_0001, 16_000, 64_000, 0x0010_0004].map(u32::to_le_bytes).concat();
    let mut bytes = [
        b"RIFF".as_slice(),
        &(36 + size).to_le_bytes(),
        b"WAVEfmt ",
        &format,
        b"data",
        &size.to_le_bytes(),
    ]
    .concat();
    bytes.extend(
        left.iter().zip(right).flat_map(|(l, r)| [l, r]).flat_map(|sample| sample.to_le_bytes()),
    );
    std::fs::write(path, bytes).unwrap();
}

fn diagnosis(record: &Record<Sound>) -> Diagnosis {
    MODEL.diagnose_histories(&[History::alone(Measured::of(record).unwrap())]).remove(0).unwrap()
}

#[test]
fn each_channel_of_a_short_or_a_long_file_gets_the_verdict_that_it_gets_in_memory() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("round.wav");
    let (healthy, faulty) = (pcm("normal", 100..105), pcm("malfunction", 300..305));
    // The long file lasts 160 s, and its second fan fails in the last 20.
    for repeats in [1, 8] {
        let (left, right) =
            (healthy.repeat(repeats), [healthy.repeat(repeats - 1), faulty.clone()].concat());
        write_stereo(&path, &left, &right);
        let records = Fan::default().read(&path).unwrap().records;
        let parts =
            Vec::from_iter(records.iter().map(|record| record.subject.part.as_deref().unwrap()));
        assert_eq!(parts, ["channel 1", "channel 2"]);
        for ((record, samples), severity) in
            records.iter().zip([&left, &right]).zip([Severity::Good, Severity::Act])
        {
            let whole = wave(samples.iter().map(|&x| f32::from(x) / 32_768.0).collect());
            let sound = record.value.as_ref().unwrap();
            assert_eq!(format!("{sound:?}").len() < 2000, repeats > 1, "only short files are held");
            assert_eq!(diagnosis(record), MODEL.diagnose(&whole).unwrap());
            assert_eq!(diagnosis(record).severity, severity);
            assert_eq!(Fan::fingerprint(sound), Fan::fingerprint(&whole.into()));
        }
        let charts = MODEL.draw(&History::alone(Measured::of(&records[1]).unwrap())).unwrap();
        let Plot::Heatmap { x_range, .. } = charts[1].plot else { panic!("not a spectrogram") };
        assert_eq!(x_range.1, 20.0 * repeats as f64, "the spectrogram shows the failure");

        write_stereo(&path, &left, &left);
        assert_eq!(Fan::default().read(&path).unwrap().records.len(), 1);
    }
}

#[test]
fn a_set_says_that_it_leaves_a_channel_out() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("normal")).unwrap();
    write_stereo(
        &folder.path().join("normal/both.wav"),
        &pcm("normal", 0..1),
        &pcm("normal", 1..2),
    );
    assert!(Fan::default().read_set(folder.path()).unwrap().notes[0].ends_with("both.wav"));
}
