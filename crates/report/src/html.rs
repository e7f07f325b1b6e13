//! A finished page.

use std::path::Path;

use askama::Template;
use rayon::prelude::*;
use trafodiag_diagnosis::{Chart, check_replaceable};

use crate::{Error, Result, chart_svg};

/// Every page begins with this, which is how an earlier one is told from other files.
const SIGNATURE: &str = "<!DOCTYPE html><!-- made by trafodiag -->";

/// One self-contained HTML file.
#[derive(Clone, Debug)]
pub struct Html(String);

impl Html {
    pub(crate) fn render(template: &impl Template) -> Result<Self> {
        let mut text = format!("{SIGNATURE}\n");
        template.render_into(&mut text).map_err(Error::drawing)?;
        Ok(Self(text))
    }

    /// The page's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Checks that [`Html::save`] may write to `path`, which is worth knowing before long work.
    pub fn check_destination(path: impl AsRef<Path>) -> Result<()> {
        Ok(check_replaceable(path.as_ref(), "a page made by trafodiag", |head| {
            head.starts_with(SIGNATURE.as_bytes())
        })?)
    }

    /// Writes the page, whole or not at all. It replaces nothing but an earlier page.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Self::check_destination(&path)?;
        Ok(trafodiag_io::write_atomically(path.as_ref(), self.0.as_bytes())?)
    }
}

/// Draws charts for a page. They go inline: a browser builds a whole document for each SVG that
/// is an image, which takes minutes for a large fleet.
pub(crate) fn figures(charts: &[Chart]) -> Result<Vec<String>> {
    charts.par_iter().map(chart_svg).collect()
}
