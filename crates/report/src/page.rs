//! A page of text, tables and charts, such as a study.

use askama::Template;
use trafodiag_diagnosis::{Chart, Result};

use crate::html::{Figure, Html};

#[derive(Clone, Debug)]
enum Block {
    Heading(String),
    Paragraph(String),
    Table(Vec<String>, Vec<Vec<String>>),
    Charts(Vec<Chart>),
}

/// A page that is built from top to bottom.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Template)]
#[template(path = "page.html")]
struct PageTemplate<'a> {
    title: &'a str,
    blocks: Vec<(&'a Block, Vec<Figure<'a>>)>,
}

fn texts(cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    cells.into_iter().map(|cell| cell.to_string()).collect()
}

impl Page {
    /// An empty page.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Heading(text.into()))
    }

    /// Adds plain text.
    pub fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Paragraph(text.into()))
    }

    /// Adds a table.
    pub fn table(
        &mut self,
        header: impl IntoIterator<Item = impl ToString>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl ToString>>,
    ) -> &mut Self {
        self.push(Block::Table(texts(header), rows.into_iter().map(texts).collect()))
    }

    /// Adds charts, side by side where there is room.
    pub fn charts(&mut self, charts: impl IntoIterator<Item = Chart>) -> &mut Self {
        self.push(Block::Charts(charts.into_iter().collect()))
    }

    /// Adds an evaluation: its score with its method, its notes, and the scores of each class.
    #[cfg(feature = "learning")]
    pub fn scores(&mut self, evaluation: &trafodiag_learning::Evaluation) -> &mut Self {
        self.paragraph(evaluation.to_string());
        for note in &evaluation.notes {
            self.paragraph(format!("Note: {note}."));
        }
        let mut rows = evaluation.class_table().into_iter();
        self.table(rows.next().unwrap_or_default(), rows)
    }

    /// Draws the charts and writes the HTML.
    pub fn to_html(&self) -> Result<Html> {
        let mut blocks = Vec::new();
        for block in &self.blocks {
            blocks.push((
                block,
                if let Block::Charts(charts) = block {
                    charts.iter().map(Figure::of).collect::<Result<_>>()?
                } else {
                    Vec::new()
                },
            ));
        }
        Html::render(&PageTemplate { title: &self.title, blocks })
    }
}
