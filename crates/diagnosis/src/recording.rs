//! Sound files as records, for the kinds that listen. Each channel is a part of its own.

use std::path::Path;

use trafodiag_dsp::Waveform;
use trafodiag_io::{Recording, Setting, WaveformOptions};

use crate::contents::{Contents, Skipped};
use crate::error::Result;
use crate::record::{Record, Source, Subject};

fn channel_name(number: usize) -> String {
    format!("channel {number}")
}

impl<M> Contents<M> {
    /// The contents of a file that has so many `channels`, from those that were `read`, each with
    /// its number from 1. The rest are listed as left out.
    pub fn of_channels(
        path: &Path,
        channels: usize,
        read: impl IntoIterator<Item = (usize, Result<M>)>,
    ) -> Self {
        let (file, mut left_out) = (Source::file(path), Vec::from_iter(1..=channels));
        let record = |(number, value)| {
            left_out.retain(|&other| other != number);
            match channel_name(number) {
                _ if channels == 1 => Record::new(file.clone(), value),
                name => Record::new(file.within(&*name), value).of(Subject::part(name)),
            }
        };
        let contents: Self = read.into_iter().map(record).collect();
        let skipped = |number| {
            Skipped::harmless(file.within(channel_name(number)), "another channel was chosen")
        };
        Self { skipped: left_out.into_iter().map(skipped).collect(), ..contents }
    }

    /// Calls `read`, and calls it again for the only channel if the file lacks the chosen one and
    /// has no other to choose from. So references of one channel serve any choice.
    pub fn narrowed(
        options: &WaveformOptions,
        read: impl Fn(&WaveformOptions) -> Result<Self>,
    ) -> Result<Self> {
        read(options).or_else(|error| {
            let every =
                WaveformOptions { channel: WaveformOptions::EVERY_CHANNEL, ..options.clone() };
            let again = (error.setting() == Some(Setting::Channel)).then(|| read(&every).ok());
            let mut only = again.flatten().filter(|all| all.records.len() == 1).ok_or(error)?;
            only.notes.push(format!(
                "the file has one channel, which stands for channel {}",
                options.channel
            ));
            Ok(only)
        })
    }
}

impl Contents<Waveform> {
    /// Reads every channel of a sound file or an oscilloscope's export, or the chosen one. Channels
    /// that are all copies of the first, as a phone writes one microphone, count as one.
    pub fn recording(path: &Path, options: &WaveformOptions) -> Result<Self> {
        Self::narrowed(options, |options| {
            let mut read = Recording::read_channels(path, options)?;
            let readable = || read.iter().filter_map(|(_, recording)| recording.as_ref().ok());
            let Some(first) = readable().next() else {
                return Ok(read.swap_remove(0).1.map(|_| Self::default())?);
            };
            let mut notes: Vec<String> = readable().flat_map(|one| one.notes.clone()).collect();
            notes.sort();
            notes.dedup();
            let mut channels = first.channels;
            if channels > 1 && readable().filter(|&one| one == first).count() == channels {
                notes.push(format!("the {channels} channels are the same, and count as one"));
                channels = 1;
                read.truncate(1);
            }
            let waveform = |(number, recording): (usize, trafodiag_io::Result<Recording>)| {
                (number, recording.map(|recording| recording.waveform).map_err(Into::into))
            };
            Ok(Self { notes, ..Self::of_channels(path, channels, read.into_iter().map(waveform)) })
        })
    }
}
