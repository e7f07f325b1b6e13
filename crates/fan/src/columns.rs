//! Where each group of features lies in a row.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use trafodiag_features::acoustic::FrameFeatures;

use crate::signature::{self, detail};
use crate::spectrogram;

const STATISTICS: usize = 2 * FrameFeatures::NAMES.len();

/// What a row holds, in order: the paper's frame statistics if wanted, the signature, its detail, and
/// the network's pixels if wanted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Columns {
    pub has_statistics: bool,
    pub has_image: bool,
    /// False only in a model file that was trained without the detail.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_detail: bool,
}

impl Columns {
    pub fn statistics(self) -> Range<usize> {
        0..if self.has_statistics { STATISTICS } else { 0 }
    }

    /// Where these columns of the signature are.
    pub fn of_signature(self, part: Range<usize>) -> Range<usize> {
        self.statistics().end + part.start..self.statistics().end + part.end
    }

    pub fn signature(self) -> Range<usize> {
        self.of_signature(0..signature::WIDTH)
    }

    pub fn detail(self) -> Range<usize> {
        let start = self.signature().end;
        start..start + if self.has_detail { detail::WIDTH } else { 0 }
    }

    /// The columns over which a new model takes the distance to its training data.
    pub fn compared(self) -> Range<usize> {
        self.detail().start + detail::COMPARED.start..self.detail().start + detail::COMPARED.end
    }

    pub fn width(self) -> usize {
        self.image().end
    }

    pub fn image(self) -> Range<usize> {
        let start = self.detail().end;
        start..start + if self.has_image { spectrogram::PIXELS } else { 0 }
    }
}
