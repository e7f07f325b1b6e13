//! The model file.
//!
//! `TRAFODIAG MODEL\n`, the format version (u32), the length of the kind (u8), the kind, the model
//! as MessagePack with named fields, and a CRC-32 of all that. Integers are little-endian.

use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Error, ErrorKind, ModelCard, Result, check_replaceable};
use trafodiag_io::{Limits, read_bytes, write_atomically};
use trafodiag_models::AnyModel;

use crate::compiled_once;
use crate::familiarity::Familiarity;
use crate::learnt::Learnt;
use crate::model::Model;
use crate::trainable::Trainable;

const MAGIC: &[u8] = b"TRAFODIAG MODEL\n";
/// Format 2 adds fields with defaults. An earlier release would ignore them and misread the model.
const FORMAT: u32 = 2;
/// Far deeper than any real model nests, and far too shallow to exhaust the stack.
const DEEPEST: usize = 64;

fn refused(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::ModelFile, message)
}

/// The format version, the kind, and what follows them.
fn split_header(bytes: &[u8]) -> Result<(u32, &[u8], &[u8])> {
    let cut_short = || Error::damaged_model("it is cut short");
    let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| {
        if MAGIC.starts_with(bytes) {
            cut_short()
        } else {
            refused("this is not a trafodiag model file")
        }
    })?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let (&length, rest) = rest.split_first().ok_or_else(cut_short)?;
    let (kind, rest) = rest.split_at_checked(length.into()).ok_or_else(cut_short)?;
    Ok((u32::from_le_bytes(*version), kind, rest))
}

/// The bytes of a file that holds this `model` of this `kind`.
fn encode(kind: &str, model: &impl Serialize) -> Result<Vec<u8>> {
    let length = u8::try_from(kind.len())
        .map_err(|_| Error::unsuitable(format!("the kind {kind}"), "at most 255 bytes"))?;
    let mut bytes = [MAGIC, &FORMAT.to_le_bytes(), &[length], kind.as_bytes()].concat();
    rmp_serde::encode::write_named(&mut bytes, model).map_err(Error::other)?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The MessagePack of a file that is whole and of the `wanted` kind.
fn checked_body<'a>(bytes: &'a [u8], wanted: &str) -> Result<&'a [u8]> {
    let (version, kind, rest) = split_header(bytes)?;
    if version > FORMAT {
        return Err(refused(format!(
            "the model file has format {version}, newer than format {FORMAT}, which this release reads: upgrade trafodiag"
        )));
    }
    let (body, checksum) =
        rest.split_last_chunk().ok_or_else(|| Error::damaged_model("it is cut short"))?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
        return Err(Error::damaged_model("its checksum is wrong, so it was cut short or changed"));
    }
    if kind != wanted.as_bytes() {
        return Err(refused(format!(
            "this is a model of the wrong kind: it is for {}, and one for {} is needed",
            String::from_utf8_lossy(kind),
            wanted
        )));
    }
    Ok(body)
}

fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    let mut decoder = rmp_serde::Deserializer::from_read_ref(body);
    decoder.set_max_depth(DEEPEST);
    T::deserialize(&mut decoder).map_err(Error::damaged_model)
}

/// What the models of all kinds have in common.
#[derive(Serialize, Deserialize)]
struct Common(
    #[serde(with = "compiled_once")] ModelCard,
    #[serde(with = "compiled_once")] AnyModel,
    #[serde(with = "compiled_once")] Familiarity,
);

/// Nothing calls this. It makes this crate compile the instances of [`compiled_once`] that the kinds share.
#[used]
static INSTANCES: fn(&[u8]) -> Result<Vec<u8>> = |body| encode("", &decode::<Common>(body)?);

impl<P: Trainable> Model<P> {
    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        encode(P::KIND, &*self.learnt)
    }

    /// Opens the bytes of a model file, with the pipeline's default settings.
    #[inline(never)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let learnt: Learnt<P> = decode(checked_body(bytes, P::KIND)?)?;
        if learnt.card.classes.is_empty() {
            return Err(Error::damaged_model("it has no classes"));
        }
        Ok(Self { pipeline: P::default(), learnt: Arc::new(learnt), notes: Vec::new() })
    }

    /// The model that comes with the pipeline.
    pub fn built_in() -> Result<Self> {
        Self::from_bytes(P::BUILT_IN.ok_or_else(|| Error::no_model(P::KIND))?)
    }

    /// Opens a model file, with the pipeline's default settings.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_within(path, &Limits::default())
    }

    /// Opens a model file of at most [`Limits::unpacked_bytes`].
    pub fn load_within(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        let path = path.as_ref();
        let named = |error: Error| Error::new(error.kind(), format!("{}: {error}", path.display()));
        Self::from_bytes(&read_bytes(path, limits)?).map_err(named)
    }

    /// Checks that [`Model::save`] may write to `path`, which is worth knowing before training.
    pub fn check_destination(path: impl AsRef<Path>) -> Result<()> {
        let is_ours =
            |head: &[u8]| split_header(head).is_ok_and(|(_, kind, _)| kind == P::KIND.as_bytes());
        check_replaceable(path.as_ref(), &format!("a model for {}", P::KIND), is_ours)
    }

    /// Writes the model file, whole or not at all. It replaces nothing but a model of this kind.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Self::check_destination(&path)?;
        Ok(write_atomically(path.as_ref(), &self.to_bytes()?)?)
    }
}
