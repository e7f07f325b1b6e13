use std::f64::consts::TAU;
use std::io::Read;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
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
    // A file of 200 or 208 bytes looks like a phone's, whose header states the size of the whole.
    for end in (4..data_size_at(&bytes) + 204).filter(|end| ![200, 208].contains(end)) {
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

fn read_all(bytes: &[u8], options: &WaveformOptions) -> Result<Vec<(usize, Result<Recording>)>> {
    Recording::read_channels(put(&tempdir().unwrap(), "sound.wav", bytes), options)
}

/// 16-bit samples that rise and fall.
fn ramp(count: usize) -> Vec<u8> {
    (0..count).flat_map(|n| ((n * 331 % 2001) as i16 - 1000).to_le_bytes()).collect()
}

#[test]
fn every_channel_is_read_whole_and_in_chunks_unless_one_is_chosen() {
    let folder = tempdir().unwrap();
    let plain = put(&folder, "four.wav", wav(1, 16, 4, false, &ramp(120_000)));
    let text = put(&folder, "two.csv", "t (ms),A,B\n0,1,4\n1,2,5\n2,3,6\n");
    for (path, count) in
        COMPRESSED.map(|name| (fixture(name), 2)).into_iter().chain([(plain, 4), (text, 2)])
    {
        let every = WaveformOptions::default();
        let mut stream = WaveformStream::open(&path, &every).unwrap();
        assert_eq!(stream.channel_numbers(), 1..=count);
        let streaming = std::thread::spawn(move || {
            let mut streamed = vec![Vec::new(); count];
            while let Some(chunks) = stream.next_chunks().unwrap() {
                streamed
                    .iter_mut()
                    .zip(chunks)
                    .for_each(|(all, chunk)| all.extend_from_slice(chunk));
            }
            streamed
        });
        let (all, streamed) =
            (Recording::read_channels(&path, &every).unwrap(), streaming.join().unwrap());
        assert_eq!(all.len(), count);
        for (number, recording) in all {
            let alone = Recording::read(&path, &channel(number)).unwrap();
            assert_eq!(alone.waveform.samples(), streamed[number - 1]);
            assert_eq!(recording.unwrap(), alone);
        }
        let second = Recording::read_channels(&path, &channel(2)).unwrap();
        assert_eq!((second.len(), second[0].0), (1, 2));
    }
}

#[test]
fn a_bad_value_costs_only_its_own_channel() {
    let floats = [0.5, 0.0, 0.25, f32::NAN].map(f32::to_le_bytes).concat();
    let mut found = read_all(&wav(3, 32, 2, false, &floats), &WaveformOptions::default()).unwrap();
    assert_refused(found.pop().unwrap().1, &["sample 1"]);
    assert_eq!(found.pop().unwrap().1.unwrap().waveform.samples(), [0.5, 0.25]);

    let row = |n: usize| format!("{n},{},{}\n", n % 3, if n == 20 { "over" } else { "1" });
    let (folder, rows) = (tempdir().unwrap(), (0..40).map(row).collect::<String>());
    let path = put(&folder, "scope.csv", format!("t (ms),A,B\n{rows}"));
    let mut found = Recording::read_channels(path, &WaveformOptions::default()).unwrap();
    assert_refused(found.pop().unwrap().1, &["line 22", "over"]);
    assert_eq!(found.pop().unwrap().1.unwrap().waveform.samples().len(), 40);
}

#[test]
fn the_limits_count_all_the_channels_that_are_read() {
    let mut options = WaveformOptions::default();
    assert_refused(read_all(&wav(1, 16, 65, false, &ramp(65)), &options), &["65 channels", "64"]);
    assert!(read(&wav(1, 16, 65, false, &ramp(65)), &channel(65)).is_ok());
    options.read.limits.samples = 99;
    assert_refused(read_all(&wav(1, 16, 4, false, &ramp(100)), &options), &["100 samples", "99"]);
}

#[test]
fn joined_files_are_refused_or_read_whole() {
    let (even, odd) = (wav(1, 16, 1, false, &ramp(50)), wav(1, 8, 1, false, &[7; 33]));
    let mut piped = even[..even.len() - 12].to_vec();
    piped[data_size_at(&even)..][..4].fill(0xff);
    let tagged = [&even[..], b"TAG", &[b' '; 125]].concat();
    for first in
        [&even[..], &even[..even.len() - 12], &odd, &odd[..odd.len() - 13], &piped, &tagged]
    {
        assert_refused(read(&[first, &even].concat(), &channel(1)), &["joined"]);
    }
    assert_refused(read(&[even, chunk(b"data", &ramp(9))].concat(), &channel(1)), &["joined"]);

    let folder = tempdir().unwrap();
    for name in COMPRESSED.into_iter().chain(["no-length.mp3"]) {
        let once = Recording::read(fixture(name), &channel(1)).unwrap().waveform.seconds();
        let twice = put(&folder, name, std::fs::read(fixture(name)).unwrap().repeat(2));
        if let Ok(found) = Recording::read(twice, &channel(1)) {
            assert!(found.waveform.seconds() > 1.95 * once, "{name}");
        }
    }
}

#[test]
fn a_join_is_found_wherever_it_falls_between_two_reads() {
    let second = wav(1, 16, 1, false, &ramp(50));
    // The first read of a file takes 4,096 bytes.
    for samples in 1990..2040 {
        let mut piped = wav(1, 16, 1, false, &vec![1; 2 * samples]);
        let size_at = data_size_at(&piped);
        piped[size_at..][..4].fill(0xff);
        piped.truncate(piped.len() - 12);
        assert_refused(read(&[&piped[..], &second].concat(), &channel(1)), &["joined"]);
    }
}

#[test]
fn sound_past_the_stated_length_is_refused_and_tags_are_not() {
    let whole = wav(1, 16, 1, false, &ramp(500));
    for stated in [0_u32, 2, 400, 900] {
        let mut bytes = whole.clone();
        bytes[data_size_at(&whole)..][..4].copy_from_slice(&stated.to_le_bytes());
        assert_refused(read(&bytes, &channel(1)), &["more data follows"]);
    }
    let id3 = [&b"ID3\x03\0\0\0\0\x01\x02"[..], &[9; 130]].concat();
    let tag = [&b"TAG"[..], &[b'x'; 125]].concat();
    for tail in [id3, tag, vec![0; 9000], chunk(b"smpl", b"odd"), b"LIST\xff\0\0\0cut".into()] {
        let found = read(&[&whole[..], &tail].concat(), &channel(1)).unwrap();
        assert_eq!(found.waveform.samples().len(), 500);
    }
}

#[test]
fn a_phone_may_count_its_header_as_samples() {
    let whole = wav(1, 16, 2, false, &ramp(500));
    let clean = read(&whole, &channel(2)).unwrap();
    for (less, is_read) in [(0, true), (8, true), (4, false)] {
        let mut bytes = whole[..whole.len() - 12].to_vec();
        let stated = bytes.len() as u32 - less;
        bytes[data_size_at(&whole)..][..4].copy_from_slice(&stated.to_le_bytes());
        assert_eq!(read(&bytes, &channel(2)).ok().as_ref(), is_read.then_some(&clean));
    }
}

#[test]
fn twenty_four_bits_are_found_at_either_end_of_four_bytes() {
    let padded = |values: &[i32], place: fn(i32) -> i32| {
        let data: Vec<u8> = values.iter().flat_map(|&value| place(value).to_le_bytes()).collect();
        let mut bytes = wav(1, 32, 2, false, &data);
        bytes[34] = 24;
        read(&bytes, &channel(2))
    };
    for peak in [300, 8_000_000] {
        // The silence at the start outlasts the reader's buffer.
        let sound = (0..4000).map(|n| (f64::from(peak) * f64::from(n).sin()) as i32);
        let values: Vec<i32> = std::iter::repeat_n(0, 40_000).chain(sound).collect();
        let expected: Vec<f32> = values.chunks(2).map(|v| v[1] as f32 / 8_388_608.0).collect();
        let places: [fn(i32) -> i32; 3] = [|v| v << 8, |v| v, |v| v & 0xff_ffff];
        for place in places {
            assert_eq!(padded(&values, place).unwrap().waveform.samples(), expected);
        }
        assert_refused(padded(&values, |v| (v as f32 / 7.0).to_bits() as i32), &["all four"]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_wav_never_panics_and_never_gives_more_samples_than_it_has_bytes(
        (bits, channels) in (prop::sample::select(vec![8_u16, 16, 24, 32]), 1_u16..5),
        changes in prop::collection::vec((0_usize..80, any::<u8>()), 0..4),
        (cut, tail) in (0_usize..40, prop::collection::vec(any::<u8>(), 0..40)),
    ) {
        let mut bytes = wav(1, bits, channels, false, &ramp(144));
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        bytes.truncate(bytes.len() - cut);
        bytes.extend(tail);
        let found = read_all(&bytes, &WaveformOptions::default()).unwrap_or_default();
        let read = found.iter().filter_map(|(_, recording)| recording.as_ref().ok());
        // Damage may turn the format into ADPCM, which has two samples a byte.
        prop_assert!(read.map(|one| one.waveform.samples().len()).sum::<usize>() <= 2 * bytes.len());
    }

    #[test]
    fn no_stated_length_drops_sound_silently(stated in 0_u32..1200) {
        let mut bytes = wav(1, 16, 1, false, &ramp(500));
        bytes.truncate(bytes.len() - 12);
        let at = data_size_at(&bytes);
        bytes[at..at + 4].copy_from_slice(&stated.to_le_bytes());
        if let Ok(found) = read(&bytes, &channel(1)) {
            prop_assert!((496..=500).contains(&found.waveform.samples().len()));
        }
    }

    #[test]
    fn plain_lines_give_what_the_table_reader_gives(
        values in prop::collection::vec(-2e3..2e3_f64, 2..60),
        (decimals, end) in (0_usize..8, prop::sample::select(vec!["\n", "\r\n"])),
    ) {
        let text: String = values.iter().map(|value| format!("{value:.decimals$}{end}")).collect();
        let (folder, options) = (tempdir().unwrap(), WaveformOptions { rate_hz: Some(1e6), ..channel(1) });
        let read = |text: &str| Recording::read(put(&folder, "a.txt", text), &options).unwrap();
        // A byte-order mark sends the same lines the long way.
        prop_assert_eq!(read(&text), read(&format!("\u{feff}{text}")));
    }
}
