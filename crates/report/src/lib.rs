//! Transformer assessments and charts as HTML and SVG.
