//! For `#[serde(with = "...")]` on a field that holds an [`AnyModel`].
//!
//! The code that reads and writes every classifier is large, and serde would have each kind's crate
//! compile it anew. The compiler reuses another crate's instance of a generic function only if the
//! function is never inlined, so these two are marked so, and this crate makes their instances for
//! model files.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
#[cfg(doc)]
use trafodiag_models::AnyModel;

/// Writes `value` as it would write itself.
#[inline(never)]
pub fn serialize<T: Serialize, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    value.serialize(to)
}

/// Reads a value as it would read itself.
#[inline(never)]
pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    T::deserialize(from)
}
