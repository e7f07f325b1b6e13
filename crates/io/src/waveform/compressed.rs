//! FLAC, Ogg Vorbis, MP3, M4A and compressed WAV, through Symphonia.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::ops::Range;
use std::path::Path;

use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_MP3};
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::options::WaveformOptions;
use super::source::{NO_LENGTH, Opened, Source, cut_short, joined};
use crate::read::reserve;
use crate::{Error, Result};

/// An encoder may add so many packets of padding after the last sample.
const PADDING_PACKETS: usize = 3;

pub(super) fn is_compressed(head: &[u8]) -> bool {
    [&b"fLaC"[..], b"OggS", b"ID3"].iter().any(|magic| head.starts_with(magic))
        || head.get(4..8) == Some(b"ftyp")
}

/// Whether the eight bytes that open a FLAC or MP4 file come again. Their readers stop at the end
/// of the first file without a word. The file is left at its start.
fn starts_again(file: &mut File) -> io::Result<bool> {
    let (mut head, mut piece) = (Vec::new(), Vec::new());
    file.take(8).read_to_end(&mut head)?;
    let (mut found, is_silent) = (false, head.starts_with(b"fLaC") || head.ends_with(b"ftyp"));
    while is_silent && !found && file.take(1 << 16).read_to_end(&mut piece)? > 0 {
        found = memchr::memmem::find(&piece, &head).is_some();
        piece.drain(..piece.len().saturating_sub(head.len()));
    }
    file.rewind().map(|()| found)
}

struct Decoding {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    stated: Option<u64>,
    done: u64,
    packets_past_end: usize,
    /// The rate and the number of channels, known from the first packet.
    shape: Option<(u32, usize)>,
    chosen: Range<usize>,
    /// The packet that was decoded last and is not yet handed on.
    planes: Vec<Vec<f32>>,
}

pub(super) fn open(path: &Path, options: &WaveformOptions) -> Result<Opened<'static>> {
    let failed = |failure| describe(path, failure);
    let (mut file, size) = crate::read::open(path)?;
    if size > 0 && starts_again(&mut file).map_err(|cause| Error::file(path, cause))? {
        return Err(joined(path));
    }
    let stream = MediaSourceStream::new(Box::new(file), Default::default());
    let probe = symphonia::default::get_probe();
    let format = probe
        .probe(&Hint::new(), stream, Default::default(), Default::default())
        .map_err(failed)?;
    let no_sound = || Error::content(path, None, "the file holds no sound");
    let track = format.default_track(TrackType::Audio).ok_or_else(no_sound)?;
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(no_sound)?;

    // Without an encoder's own header, the length of MP3 and AAC is only an estimate.
    let is_aac = codec.codec == CODEC_ID_AAC;
    let is_estimate = is_aac || (codec.codec == CODEC_ID_MP3 && track.delay.is_none());
    // Gapless decoding would cut the sound off at that estimate.
    let trimming = AudioDecoderOptions::default().gapless(!is_estimate);
    let decoder =
        symphonia::default::get_codecs().make_audio_decoder(codec, &trimming).map_err(failed)?;
    let (track, stated) = (track.id, track.num_frames.filter(|_| !is_estimate));
    let mut decoding = Decoding {
        format,
        decoder,
        track,
        stated,
        done: 0,
        packets_past_end: 0,
        shape: None,
        chosen: 0..0,
        planes: Vec::new(),
    };
    decoding.decode_next(path)?;
    if is_aac {
        // The first frame only primes the decoder, and Symphonia does not trim it.
        decoding.decode_next(path)?;
    }
    let (rate, channels) = decoding.shape.ok_or_else(no_sound)?;
    let chosen = options.chosen(path, channels)?;
    decoding.chosen = chosen.clone();
    // AAC that is cut short ends inside a frame, which is an error by itself.
    let notes = Vec::from_iter((stated.is_none() && !is_aac).then(|| NO_LENGTH.to_owned()));
    let source = Box::new(decoding);
    let rate_hz = f64::from(rate);
    Ok(Opened { source, rate_hz, channels, chosen, length: stated, notes, columns: Vec::new() })
}

impl Decoding {
    /// Decodes a packet into `planes`, which it leaves empty at the end. A damaged packet is an
    /// error: passing over it would join two sounds with a click.
    fn decode_next(&mut self, path: &Path) -> Result<()> {
        let packet = loop {
            match self.format.next_packet().map_err(|failure| describe(path, failure))? {
                Some(packet) if packet.track_id != self.track => {}
                Some(packet) => break packet,
                None => {
                    self.planes.clear();
                    return self.check_length(path);
                }
            }
        };
        // The decoder would trim away all that lies past the stated end, or fail on its header.
        self.packets_past_end += usize::from(self.stated.is_some_and(|stated| self.done >= stated));
        if self.packets_past_end > PADDING_PACKETS {
            return Err(joined(path));
        }
        let sound = self.decoder.decode(&packet).map_err(|failure| describe(path, failure))?;
        let shape = (sound.spec().rate(), sound.num_planes());
        if *self.shape.get_or_insert(shape) != shape {
            return Err(describe(path, Failure::ResetRequired));
        }
        self.done += sound.frames() as u64;
        sound.copy_to_vecs_planar(&mut self.planes);
        Ok(())
    }

    fn check_length(&self, path: &Path) -> Result<()> {
        match self.stated {
            Some(stated) if self.done < stated => Err(cut_short(path, self.done, stated)),
            _ => Ok(()),
        }
    }
}

impl Source for Decoding {
    fn append(&mut self, path: &Path, channels: &mut [Vec<f32>]) -> Result<bool> {
        let Some(planes) = self.planes.get(self.chosen.clone()) else { return Ok(false) };
        for (samples, plane) in channels.iter_mut().zip(planes) {
            reserve(samples, plane.len(), path)?;
            samples.extend_from_slice(plane);
        }
        self.decode_next(path)?;
        Ok(true)
    }
}

fn describe(path: &Path, failure: Failure) -> Error {
    let problem = match failure {
        Failure::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
            "the file is cut short".to_owned()
        }
        Failure::IoError(cause) => return Error::file(path, cause),
        Failure::ResetRequired => {
            "another recording is joined on, or the rate or the channels change partway through \
             the file; save each part as its own file"
                .to_owned()
        }
        Failure::Unsupported(what) => format!(
            "the file is damaged, or is not WAV, FLAC, Ogg Vorbis, MP3, AAC or ALAC ({what}); convert it to WAV"
        ),
        other => format!("the file is damaged ({other})"),
    };
    Error::content(path, None, problem)
}
