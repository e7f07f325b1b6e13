//! A finished page, and the charts in it.

use std::path::Path;

use askama::Template;
use trafodiag_diagnosis::{Chart, Error, Result, check_replaceable};
use trafodiag_fleet::report_mark::PAGE_START;

use crate::svg::without_caption;

/// One self-contained HTML file.
#[derive(Clone, Debug)]
pub struct Html(pub(crate) String);

impl Html {
    pub(crate) fn render(template: &impl Template) -> Result<Self> {
        let mut text = format!("{PAGE_START}\n");
        template.render_into(&mut text).map_err(Error::other)?;
        Ok(Self(text))
    }

    /// The page's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Checks that [`Html::save`] may write to `path`, which is worth knowing before long work.
    pub fn check_destination(path: impl AsRef<Path>) -> Result<()> {
        let is_page = |head: &[u8]| head.starts_with(PAGE_START.as_bytes());
        check_replaceable(path.as_ref(), "a page made by trafodiag", is_page)
    }

    /// Writes the page, whole or not at all. It replaces nothing but an earlier page.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Self::check_destination(&path)?;
        Ok(trafodiag_io::write_atomically(path.as_ref(), self.0.as_bytes())?)
    }
}

/// A chart in a page. It goes inline: a browser builds a whole document for each SVG that is an
/// image, which takes minutes for a large fleet.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<figure>{{ svg|safe }}{% if !caption.is_empty() %}<figcaption{% if repeats %} class="again"{% endif %}>{{ caption }}</figcaption>{% endif %}</figure>"#
)]
pub(crate) struct Figure<'a> {
    pub svg: String,
    pub caption: &'a str,
    /// Whether an earlier chart has the same caption, so that print can leave it out.
    pub repeats: bool,
}

impl<'a> Figure<'a> {
    pub fn of(chart: &'a Chart) -> Result<Self> {
        Ok(Self { svg: without_caption(chart)?, caption: &chart.caption, repeats: false })
    }
}
