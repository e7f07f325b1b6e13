//! Picture features against slow, obvious versions and closed forms.

mod pattern;
mod resize;
mod rows;
