//! Sound files as the fan's measurements, training sets and weather.

use std::path::{Path, PathBuf};

use trafodiag_diagnosis::{Contents, Record, Result, Setting};
use trafodiag_dsp::{Waveform, hash_samples};
use trafodiag_io::{Recording, WAVEFORM_EXTENSIONS, WaveformOptions, WaveformStream, list_files};
use trafodiag_learning::Dataset;

use crate::quality::check_audible;
use crate::sound::Sound;

/// A file with more samples than this, about four minutes at 16 kHz, is not kept in memory.
const MOST_HELD: usize = 1 << 22;

/// Each channel of a file, or the chosen one.
pub(crate) fn read(path: &Path, options: &WaveformOptions) -> Result<Contents<Sound>> {
    let mut short = options.clone();
    short.read.limits.samples = options.read.limits.samples.min(MOST_HELD);
    let Contents { records, register, skipped, notes } = match Contents::recording(path, &short) {
        Err(error)
            if error.setting() == Some(Setting::Limit)
                && options.read.limits.samples > MOST_HELD =>
        {
            return Contents::narrowed(options, |options| read_long(path, options));
        }
        read => read?,
    };
    let as_sound = |Record { source, subject, test, taken, is_reference, value }: Record<
        Waveform,
    >| {
        Record { source, subject, test, taken, is_reference, value: value.map(Sound::from) }
    };
    Ok(Contents { records: records.into_iter().map(as_sound).collect(), register, skipped, notes })
}

/// Goes through a long file once, to check it and to take each channel's fingerprint.
fn read_long(path: &Path, options: &WaveformOptions) -> Result<Contents<Sound>> {
    let mut stream = WaveformStream::open(path, options)?;
    let mut fingerprints = vec![0; stream.channel_numbers().count()];
    while let Some(chunks) = stream.next_chunks()? {
        fingerprints
            .iter_mut()
            .zip(chunks)
            .for_each(|(so_far, chunk)| *so_far = hash_samples(*so_far, chunk));
    }
    let (mut notes, mut channels) = (stream.notes().to_vec(), stream.channels());
    if channels > 1 && fingerprints == vec![fingerprints[0]; channels] {
        notes.push(format!("the {channels} channels are the same, and count as one"));
        channels = 1;
    }
    let sound = |(channel, fingerprint)| {
        let one = WaveformOptions { channel, ..options.clone() };
        (channel, Ok(Sound::in_file(path.to_owned(), one, stream.rate_hz(), fingerprint)))
    };
    let sounds = stream.channel_numbers().zip(fingerprints).take(channels).map(sound);
    Ok(Contents { notes, ..Contents::of_channels(path, channels, sounds) })
}

/// A labelled set. Of each file it takes the chosen channel, or else the first.
pub(crate) fn read_set(path: &Path, options: &WaveformOptions) -> Result<Dataset<Waveform>> {
    let input = options.clone();
    let load = move |file: &Path, _: Option<&Path>| Ok(Recording::read(file, &input)?.waveform);
    let mut set = Dataset::from_folder(path, WAVEFORM_EXTENSIONS, &options.read, load)?;
    let has_more = |name: &&str| {
        WaveformStream::open(name, options).is_ok_and(|file| file.channel_numbers().count() > 1)
    };
    let first = set.examples.iter().filter_map(|example| example.name.as_deref()).find(has_more);
    set.notes.extend(first.map(|name| {
        format!("only the first channel is used of files that have several, such as {name}")
    }));
    Ok(set)
}

/// The first channel of a sound file, or of each one in a folder.
pub(crate) fn read_noise(path: &Path, options: &WaveformOptions) -> Result<Vec<Waveform>> {
    let options = WaveformOptions { channel: 1, ..options.clone() };
    let read = |file: PathBuf| Ok(Recording::read(file, &options)?.waveform);
    let noise =
        list_files(path, WAVEFORM_EXTENSIONS)?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    check_audible(&noise).map_err(|error| error.about(path.display()))?;
    Ok(noise)
}
