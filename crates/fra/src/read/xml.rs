//! What the vendors' XML files share: bounds on their size, their fields, and their points.

use std::path::Path;

use roxmltree::{Document, Node};
use trafodiag_io::{Error, Limits, Result};

/// The tags that a file may hold besides two for each point.
const TAGS_OF_NOTES: usize = 100_000;

/// Parses a file whose root element must be `root`. `format` names it in a refusal.
pub(super) fn parse<'a>(
    path: &Path,
    text: &'a str,
    (format, root): (&str, &str),
    limits: &Limits,
) -> Result<Document<'a>> {
    let tags = text.bytes().filter(|&byte| byte == b'<').count();
    let most_tags = limits.sweep_points.saturating_mul(2).saturating_add(TAGS_OF_NOTES);
    Limits::check(path, "XML tags", tags as u64, most_tags)?;
    let document = Document::parse(text.trim_start())
        .map_err(|cause| misfit(path, format, &format!("its XML is damaged ({cause})")))?;
    let found = document.root_element().tag_name().name();
    if !found.eq_ignore_ascii_case(root) {
        let problem = format!("it begins with <{found:.40}> where <{root}> is needed");
        return Err(misfit(path, format, &problem));
    }
    Ok(document)
}

/// The refusal of a file that does not have the layout of its format.
pub(super) fn misfit(path: &Path, format: &str, problem: &str) -> Error {
    let advice = "export the sweeps as CSV (frequency, magnitude, phase) or Touchstone";
    Error::content(
        path,
        None,
        format!("this is not a {format} file as we know it: {problem}; {advice}"),
    )
}

/// The elements of this name, at any depth below `node`.
pub(super) fn all<'a, 'input>(
    node: Node<'a, 'input>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    node.descendants().filter(move |node| node.tag_name().name().eq_ignore_ascii_case(name))
}

/// The text of a node's own child of this name. It is empty if there is no such child.
pub(super) fn field(node: Node<'_, '_>, name: &str) -> String {
    let child = node.children().find(|child| child.tag_name().name().eq_ignore_ascii_case(name));
    let pieces = child.iter().flat_map(Node::children).filter(Node::is_text);
    pieces.filter_map(|piece| piece.text()).collect::<String>().trim().to_owned()
}

/// The `N` numbers of a point, which commas separate. `NaN` stands for a value that is missing.
pub(super) fn numbers<const N: usize>(point: &str) -> std::result::Result<[f64; N], String> {
    let refusal = || format!("found {:?}, but need {N} numbers", format!("{:.80}", point.trim()));
    let (mut values, mut fields) = ([0.0; N], point.split(','));
    for value in &mut values {
        let parsed = fields.next().and_then(|field| fast_float2::parse(field.trim()).ok());
        *value = parsed.ok_or_else(refusal)?;
    }
    if fields.all(|field| field.trim().is_empty()) { Ok(values) } else { Err(refusal()) }
}
