//! Excel's older `.xls`.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsOptions};

use super::biff::Biff;
use super::sheets::{Sheets, is_placeholder, result_of, unreadable};
use crate::error::Result;

pub(super) fn read(bytes: &[u8], sheets: &mut Sheets) -> Result<()> {
    let path = sheets.path;
    let failed = |cause| unreadable(path, cause);
    let mut options = XlsOptions::default();
    options.max_cells = sheets.options.limits.unpacked_bytes / size_of::<Data>();
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(failed)?;
    let biff = Biff::read(bytes).map_err(|cause| unreadable(path, cause))?;
    for (number, sheet) in workbook.sheets_metadata().to_vec().into_iter().enumerate() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        sheets.begin(&sheet.name, sheet.visible != SheetVisible::Visible);
        let merged = workbook.merge_cells_by_sheet_name(&sheet.name).map_err(failed)?;
        merged.into_iter().for_each(|region| sheets.merge(region));
        biff.hidden_rows(number).for_each(|row| sheets.hide(row, row));

        let (percent, formulas) = (biff.percent_cells(number), biff.formula_cells(number));
        let range = workbook.worksheet_range(&sheet.name).map_err(failed)?;
        // The format does not say who wrote it, but one real result shows that it was calculated.
        let mut results = formulas.iter().filter_map(|&place| range.get_value(place));
        let is_calculated = results.any(|value| !is_placeholder(value));
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let place = (top + row as u32, left + column as u32);
            let result = formulas.contains(&place).then(|| result_of(value.clone(), is_calculated));
            sheets.push(place, result.as_ref().unwrap_or(value), percent.contains(&place))?;
        }
    }
    Ok(())
}
