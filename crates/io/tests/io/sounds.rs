use std::f64::consts::TAU;
use std::io::Read;
use std::path::{Path, PathBuf};

use tempfile::tempdir;
use trafodiag_dsp::Waveform;
use trafodiag_io::{Limits, Recording, Result, WaveformOptions, WaveformStream, write_wav};

use crate::{assert_refused, put};

const COMPRESSED: [&str; 7] =
    ["tones.flac", "tones.ogg", "tones.mp3", "tones.m4a", "alac.m4a", "mulaw.wav", "adpcm.wav"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn channel(channel: usize) -> WaveformOptions {
    WaveformOptions { channel, ..WaveformOptions::default() }
}

fn read(bytes: &[u8], options: &WaveformOptions) -> Result<Recording> {
    Recording::read(put(&tempdir().unwrap(), "sound.wav", bytes), options)
}

fn chunk(id: &[u8], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

/// A WAV file at 8 kHz, with a chunk of odd length before its samples and another after them.
fn wav(tag: u16, bits: u16, channels: u16, extensible: bool, data: &[u8]) -> Vec<u8> {
    let frame = channels * bits / 8;
    let mut format =
        vec![if extensible { 0xfffe } else { tag }, channels, 8000, 0, 0, 0, frame, bits];
    if extensible {
        format.extend([22, bits, 0, 0, tag, 0, 0, 0x10, 0x80, 0xaa00, 0x3800, 0x719b]);
    }
    let format: Vec<_> = format.into_iter().flat_map(u16::to_le_bytes).collect();
    let chunks = [
        chunk(b"fmt ", &format),
        chunk(b"note", b"odd"),
        chunk(b"data", data),
        chunk(b"LIST", b"INFO"),
    ];
    chunk(b"RIFF", &[&b"WAVE"[..], &chunks.concat()].concat())
}

fn data_size_at(bytes: &[u8]) -> usize {
    bytes.windows(4).position(|id| id == b"data").unwrap() + 4
}

#[test]
fn every_encoding_of_wav_is_read_at_every_small_length() {
    let encode = |tag, bits: u16, value: f32| match (tag, bits) {
        (1, 8) => vec![(value * 128.0 + 128.0) as u8],
        (1, _) => ((f64::from(value) * 2f64.powi(31)) as i32).to_le_bytes()
            [4 - usize::from(bits / 8)..]
            .to_vec(),
        (_, 32) => value.to_le_bytes().to_vec(),
        _ => f64::from(value).to_le_bytes().to_vec(),
    };
    for (tag, bits) in [(1, 8), (1, 16), (1, 24), (1, 32), (3, 32), (3, 64)] {
        for (channels, extensible) in [(1, false), (3, true)] {
            for length in (1..40).chain([30_000]) {
                let all: Vec<_> =
                    (0..length * channels).map(|n| (n * 7 % 256) as f32 / 128.0 - 1.0).collect();
                let data: Vec<_> = all.iter().flat_map(|&value| encode(tag, bits, value)).collect();
                let found =
                    read(&wav(tag, bits, channels as u16, extensible, &data), &channel(channels))
                        .unwrap();
                let expected: Vec<_> =
                    all.chunks(channels).map(|frame| frame[channels - 1]).collect();
                assert_eq!(found.waveform.samples(), expected);
                assert_eq!((found.channels, found.waveform.rate_hz()), (channels, 8000.0));
            }
        }
    }
}

#[test]
fn rf64_takes_its_length_from_its_own_chunk() {
    let plain = wav(1, 16, 1, false, &[0, 0x40, 0, 0xc0]);
    let sizes = chunk(b"ds64", &[0, 4, 2, 0].map(u64::to_le_bytes).concat()[..28]);
    let mut bytes = [b"RF64\xff\xff\xff\xffWAVE", &sizes[..], &plain[12..]].concat();
    let at = data_size_at(&bytes);
    bytes[at..at + 4].fill(0xff);
    assert_eq!(read(&bytes, &channel(1)).unwrap().waveform.samples(), [0.5, -0.5]);
}

#[test]
fn a_wav_written_to_a_pipe_is_read_to_its_end_with_a_note() {
    let mut bytes = wav(1, 16, 1, false, &[0, 0x40, 0, 0xc0]);
    let at = data_size_at(&bytes);
    bytes[at..at + 4].fill(0xff);
    let found = read(&bytes[..at + 8], &channel(1)).unwrap();
    assert_eq!(found.waveform.samples(), [0.5, -0.5]);
    assert!(found.notes[0].contains("length"));
}

#[test]
fn damaged_and_oversized_wavs_are_refused() {
    let bytes = wav(1, 16, 1, false, &[1; 200]);
    for end in 4..data_size_at(&bytes) + 204 {
        assert_refused(read(&bytes[..end], &channel(1)), &["cut short"]);
    }
    assert_refused(read(&wav(1, 16, 1, false, &[]), &channel(1)), &["0"]);
    assert_refused(read(&wav(1, 16, 0, false, &[0; 4]), &channel(1)), &["has 0"]);
    let not_finite = [0.0, 1.0, f32::NAN].map(f32::to_le_bytes).concat();
    assert_refused(read(&wav(3, 32, 1, false, &not_finite), &channel(1)), &["sample 2"]);
    assert_refused(read(b"<html>not found</html>", &channel(1)), &["sound.wav"]);
    let mut options = channel(1);
    options.read.limits = Limits { samples: 99, ..Limits::default() };
    assert_refused(read(&bytes, &options), &["100 samples", "99"]);
}

#[test]
fn compressed_files_hold_their_tones() {
    for name in COMPRESSED {
        for (number, hz, amplitude) in [(1, 440.0, 0.5), (2, 1000.0, 0.25)] {
            let found = Recording::read(fixture(name), &channel(number)).unwrap();
            assert_eq!((found.channels, found.waveform.rate_hz()), (2, 8000.0), "{name}");
            let samples = found.waveform.samples();
            assert!((4000..4100).contains(&samples.len()), "{name}: {}", samples.len());
            // In phase with the sine that was encoded, so no encoder's delay is left in front.
            let product = |(n, &sample): (usize, &f32)| {
                f64::from(sample) * (TAU * hz * n as f64 / 8000.0).sin()
            };
            let measured = samples[..4000].iter().enumerate().map(product).sum::<f64>() / 2000.0;
            assert!((measured / amplitude - 1.0).abs() < 0.06, "{name}: {measured}");
        }
    }
}

#[test]
fn an_mp3_without_a_length_is_read_to_its_end_with_a_note() {
    let found = Recording::read(fixture("no-length.mp3"), &channel(1)).unwrap();
    assert!(found.waveform.seconds() >= 3.0, "{}", found.waveform.seconds());
    assert!(found.notes[0].contains("length"));
}

#[test]
fn compressed_files_cut_short_are_refused() {
    let folder = tempdir().unwrap();
    for name in COMPRESSED {
        let bytes = std::fs::read(fixture(name)).unwrap();
        for percent in [10, 50, 80, 90] {
            let cut = Recording::read(
                put(&folder, name, &bytes[..bytes.len() * percent / 100]),
                &channel(1),
            );
            assert!(cut.is_err(), "{name} cut to {percent}%");
        }
    }
}

#[test]
fn a_written_wav_reads_back_exactly_whole_and_in_chunks() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("out.wav");
    let waveform =
        Waveform::new((0..50_000).map(|n| (n as f32).sin() * 3.0).collect(), 1e6).unwrap();
    write_wav(&path, &waveform).unwrap();
    assert_eq!(Recording::read(&path, &channel(1)).unwrap().waveform, waveform);
    let (mut stream, mut streamed) =
        (WaveformStream::open(&path, &channel(1)).unwrap(), Vec::new());
    while let Some(chunk) = stream.next_chunk().unwrap() {
        assert!(chunk.len() < 20_000);
        streamed.extend_from_slice(chunk);
    }
    assert_eq!(streamed, waveform.samples());
    assert_refused(write_wav(&path, &Waveform::new(vec![0.0], 0.5).unwrap()), &["0.5 Hz"]);
}

#[test]
fn a_live_stream_may_split_a_sample_between_reads() {
    let pieces = [0u8].chain(&[0x40u8, 0][..]).chain(&[0xc0u8][..]);
    let mut stream = WaveformStream::from_pcm16(pieces, 8000.0).unwrap();
    assert_eq!(stream.next_chunk().unwrap(), Some(&[0.5][..]));
    assert_eq!(stream.next_chunk().unwrap(), Some(&[-0.5][..]));
    assert_eq!(stream.next_chunk().unwrap(), None);
    assert_refused(WaveformStream::from_pcm16(std::io::empty(), f64::NAN), &["rate"]);
}
