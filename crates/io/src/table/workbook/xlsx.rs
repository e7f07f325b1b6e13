//! Excel's `.xlsx`.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};

use super::package::{Package, attribute, is_true};
use super::sheets::{Sheets, is_percent, is_placeholder, result_of, unreadable};
use crate::error::Result;

/// Goes cell by cell: a dense range would fill the whole sheet for one cell in its far corner.
pub(super) fn read(bytes: &[u8], package: &mut Package, sheets: &mut Sheets) -> Result<()> {
    let path = sheets.path;
    let failed = |cause| unreadable(path, cause);
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(failed)?;
    let (parts, is_calculated) = parts(package)?;
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let name = &sheet.name;
        sheets.begin(name, sheet.visible != SheetVisible::Visible);
        let holds = survey(package, parts.get(name).map_or("", String::as_str), sheets)?;
        if holds.contains("mergeCell") {
            let merged = workbook.merge_cells_by_sheet_name(name).map_err(failed)?;
            merged.into_iter().for_each(|region| sheets.merge(region));
        }
        let mut doubtful = HashSet::new();
        if holds.contains("f") {
            let mut reader = workbook.worksheet_cells_reader(name).map_err(failed)?;
            while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(failed)? {
                if cell.formula.is_some() && is_placeholder(&cell.value.into()) {
                    doubtful.insert(cell.pos);
                }
            }
        }
        let mut reader = workbook.worksheet_cells_reader(name).map_err(failed)?;
        let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
        let percent: Vec<_> =
            formats.map(|f| f.is_some_and(|f| is_percent(&f.format_code))).collect();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(failed)? {
            let (place, mut value) = (cell.get_position(), Data::from(cell.get_value().clone()));
            if doubtful.contains(&place) {
                value = result_of(value, is_calculated);
            }
            sheets.push(place, &value, percent.get(style) == Some(&true))?;
        }
    }
    Ok(())
}

/// The part that holds each sheet, and whether a spreadsheet program calculated the formulas.
fn parts(package: &mut Package) -> Result<(HashMap<String, String>, bool)> {
    let (mut targets, mut parts, mut is_calculated) = (HashMap::new(), HashMap::new(), false);
    package.elements("workbook.xml.rels", |_, element| {
        targets.extend(attribute(element, "Id").zip(attribute(element, "Target")));
    })?;
    package.elements("workbook.xml", |name, element| match name {
        "sheet" => {
            let target = attribute(element, "id").and_then(|id| targets.get(&id));
            let part = target.map(|target| target.trim_start_matches(['/', '.']).to_owned());
            parts.extend(attribute(element, "name").zip(part));
        }
        // Libraries leave this element out, or ask with it for the calculation that they skipped.
        "calcPr" => is_calculated = !is_true(element, "fullCalcOnLoad"),
        _ => {}
    })?;
    Ok((parts, is_calculated))
}

/// Marks a sheet's hidden rows, which calamine does not report, and says whether it has formulas
/// (`f`) and merged cells (`mergeCell`), each of which costs another pass.
fn survey(package: &mut Package, part: &str, sheets: &mut Sheets) -> Result<HashSet<&'static str>> {
    let (mut holds, mut line) = (HashSet::new(), 0u32);
    package.elements(part, |name, element| match name {
        "row" => {
            let stated = attribute(element, "r").and_then(|line| line.parse().ok());
            line = stated.unwrap_or(line.saturating_add(1)).max(1);
            if is_true(element, "hidden") {
                sheets.hide(line - 1, line - 1);
            }
        }
        _ => holds.extend(["f", "mergeCell"].into_iter().find(|&wanted| wanted == name)),
    })?;
    Ok(holds)
}
