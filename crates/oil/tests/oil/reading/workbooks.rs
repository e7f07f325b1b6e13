use jiff::civil::date;
use rust_xlsxwriter::{Format, Workbook, Worksheet};
use trafodiag_diagnosis::Contents;
use trafodiag_oil::Test::*;
use trafodiag_oil::{LabTable, Meaning, Reading, Sample};

use super::{read, reasons, show};
use crate::assert_says;

fn sheet(name: &str, text: &str) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap();
    for (row, line) in (0..).zip(text.lines()) {
        for (column, cell) in (0..).zip(line.split(',')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) if cell.starts_with('=') => sheet.write_formula(row, column, cell),
                Err(_) => sheet.write(row, column, cell),
            }
            .unwrap();
        }
    }
    sheet
}

fn book(sheets: impl IntoIterator<Item = Worksheet>) -> Contents<Sample> {
    let mut book = Workbook::new();
    sheets.into_iter().for_each(|sheet| book.push_worksheet(sheet));
    read(book.save_to_buffer().unwrap()).unwrap()
}

fn shown(contents: &Contents<Sample>) -> Vec<String> {
    contents.records.iter().map(show).collect()
}

#[test]
fn a_workbook_is_read_sheet_by_sheet() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/laboratory.xlsx");
    let table = LabTable::read(path, &Default::default()).unwrap();
    let rows: Vec<_> = table.samples().collect();
    assert_eq!(
        (rows.len(), rows[0].date, rows[0].unit.as_deref()),
        (3, Some(date(2024, 2, 1)), Some("T1"))
    );
    assert_eq!(rows[0].value(Dissipation90), Some(0.5), "a cell formatted as a percentage");
    assert_eq!(rows[1].reading(Colour), Some(Reading::Below(1.5)));
    assert_eq!(rows[2].value(Acetylene), Some(85.0));
    assert_eq!(table.columns[0].meaning, Some(Meaning::Unit));
    assert_says(table.notes.join("\n"), "\"Notes\" names no test");
}

#[test]
fn a_merged_cell_belongs_to_every_row_that_it_spans() {
    let mut oil = sheet("oil", "unit,date,H2\n,,10\n,,900\nT2,2024-05-02,5\nT2,,6");
    oil.merge_range(1, 0, 2, 0, "T1", &Format::new()).unwrap();
    oil.merge_range(1, 1, 2, 1, "2023-05-02", &Format::new()).unwrap();
    let expected = [
        "T1|2023-05-02: Hydrogen 10",
        "T1|2023-05-02: Hydrogen 900",
        "T2|2024-05-02: Hydrogen 5",
        "T2: Hydrogen 6",
    ];
    assert_eq!(shown(&book([oil])), expected);
}

#[test]
fn the_placeholder_of_a_formula_is_no_result() {
    let contents = book([sheet("oil", "unit,H2,C2H2\nT1,0,=100*3")]);
    assert_eq!(shown(&contents), ["T1: Hydrogen 0 ?"]);
    assert_says(&contents.records[0].value.as_ref().unwrap().reservations()[0].message, "formula");
}

#[test]
fn hidden_sheets_and_rows_are_read_marked_and_mentioned() {
    let [mut first, mut later] =
        ["first", "later"].map(|name| sheet(name, "unit,H2\nT1,900\nT1,10"));
    first.set_row_hidden(2).unwrap();
    later.set_hidden(true);
    let contents = book([first, later]);
    let hidden: Vec<_> =
        contents.records.iter().map(|record| record.value.as_ref().unwrap().hidden).collect();
    assert_eq!(hidden, [false, true, true, true]);
    assert_says(
        &contents.notes[0],
        "hidden rows of the sheet \"first\" can raise a failure, but clear none: row 3",
    );
    assert_says(&contents.notes[1], "the sheet \"later\" is hidden");
}

#[test]
fn a_sheets_name_may_be_its_transformer_its_day_or_its_compartment() {
    let of = |names: [&str; 2]| {
        shown(&book(names.map(|name| sheet(name, "H2\n9")))).join(" ").replace(" Hydrogen 9", "")
    };
    assert_eq!(of(["T1", "North 2"]), "T1: North 2:");
    assert_eq!(of(["TX1", "Unit 2"]), "TX1: Unit 2:");
    assert_eq!(of(["Sheet1", "Oil quality"]), ": :");
    assert_eq!(of(["2023", "DGA 2024-05-02"]), "2023-01-01: 2024-05-02:");
    assert_eq!(of(["Main tank", "T1 OLTC"]), ": T1|tap changer:");
}

#[test]
fn every_sheet_is_accounted_for() {
    let sheets = [
        ("oil", "unit,H2\nT1,9"),
        ("plates", "unit,kV\nT1,132"),
        ("about", "Kept by,Ann"),
        ("other", "a,b\n1,2"),
    ];
    let contents = book(sheets.map(|(name, text)| sheet(name, text)));
    assert_eq!((contents.records.len(), contents.register.len()), (1, 1));
    assert_eq!(
        reasons(&contents),
        "the sheet \"about\" names no test and was not used\n!the sheet \"other\" names no test and was not used\n"
    );
}
