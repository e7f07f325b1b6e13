use std::io::{Cursor, Write};

use trafodiag_io::{Limits, ReadOptions, Result, Table};
use zip::write::SimpleFileOptions;

use crate::{assert_refused, columns};

/// A workbook from each sheet's `<row>` elements. Style 1 is a date and style 2 a percentage.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    workbook_with(sheets, "")
}

fn workbook_with(sheets: &[&str], settings: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut part = |name: &str, xml: &str| {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let (mut list, mut relations) = (String::new(), String::new());
    for (n, rows) in sheets.iter().enumerate() {
        list += &format!(r#"<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>"#);
        relations += &relation(n, "worksheet", &format!("worksheets/s{n}.xml"));
        part(
            &format!("xl/worksheets/s{n}.xml"),
            &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
    }
    part(
        "_rels/.rels",
        &format!(
            "<Relationships>{}</Relationships>",
            relation(0, "officeDocument", "xl/workbook.xml")
        ),
    );
    part(
        "xl/workbook.xml",
        &format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{list}</sheets>{settings}</workbook>"#),
    );
    part("xl/_rels/workbook.xml.rels", &format!("<Relationships>{relations}</Relationships>"));
    part(
        "xl/styles.xml",
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="10"/></cellXfs></styleSheet>"#,
    );
    zip.finish().unwrap().into_inner()
}

fn text(at: &str, text: &str) -> String {
    format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

fn numbers(rows: usize) -> String {
    (3..3 + rows)
        .map(|n| format!(r#"<row><c r="B{n}"><v>{n}</v></c><c r="C{n}"><v>1.234</v></c></row>"#))
        .collect()
}

fn read(bytes: &[u8]) -> Result<Table> {
    Table::from_bytes("book.xlsx", bytes, &ReadOptions::default())
}

#[test]
fn the_sheet_with_the_data_is_read_and_errors_name_it() {
    let notes = format!("<row>{}</row>", text("A1", "Notes"));
    let table = read(&workbook(&[&notes, &numbers(2), ""])).unwrap();
    assert_eq!(columns(&table).unwrap(), [[3.0, 4.0], [1.234, 1.234]]);
    assert_refused(table.rows().next().unwrap().cell(0).number(), &["sheet \"S1\", row 3"]);
    assert_refused(read(&workbook(&[&numbers(20), &numbers(20)])), &["S0", "S1", "both hold data"]);
}

#[test]
fn cells_are_read_as_the_sheet_shows_them() {
    let stored = r#"<c r="A1" s="1"><v>45322</v></c><c r="B1" s="2"><v>0.0007</v></c><c r="C1"><v>1.234</v></c>"#;
    let typed = ["D1", "E1", "F1"].map(|at| text(at, " 0,5 ")).concat();
    let table = read(&workbook(&[&format!("<row>{stored}{typed}</row>")])).unwrap();
    let row = table.rows().next().unwrap();
    assert_eq!([row.cell(0).text(), row.cell(1).text()], ["2024-01-31", "0.07%"]);
    assert_eq!([row.cell(2).number().unwrap(), row.cell(3).number().unwrap()], [1.234, 0.5]);
}

#[test]
fn a_cell_in_the_far_corner_costs_only_its_row() {
    let rows = format!("<row>{}</row><row>{}</row>", text("A1", "a"), text("XFD1048576", "z"));
    assert_eq!(read(&workbook(&[&rows])).unwrap().rows().len(), 2);
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused_even_if_it_understates_its_size() {
    let mut bytes = workbook(&[&" ".repeat(200_000)]);
    let limits = Limits { unpacked_bytes: 100_000, ..Limits::default() };
    let options = ReadOptions { limits, ..ReadOptions::default() };
    assert_refused(Table::from_bytes("x", &bytes, &options), &["unpacked bytes", "100000"]);
    let entry = bytes.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&100u32.to_le_bytes());
    assert_refused(Table::from_bytes("x", &bytes, &options), &["cannot read"]);
}

#[test]
fn parts_that_swell_in_memory_have_a_share_of_the_limit() {
    let limits = Limits { unpacked_bytes: 2400, ..Limits::default() };
    let options = ReadOptions { limits, ..ReadOptions::default() };
    assert_refused(
        Table::from_bytes("x", &workbook(&[""]), &options),
        &["bytes of styles", "limit of 80"],
    );
}

#[test]
fn a_workbook_cut_short_is_refused() {
    let bytes = workbook(&[&numbers(5)]);
    assert_refused(read(&bytes[..bytes.len() - 40]), &["cannot read this as a workbook"]);
}

#[test]
fn old_and_new_workbooks_from_other_programs_read_alike() {
    for bytes in
        [&include_bytes!("../fixtures/oil.xlsx")[..], include_bytes!("../fixtures/oil.xls")]
    {
        let table = read(bytes).unwrap();
        let texts: Vec<_> =
            table.rows().skip(1).flat_map(|row| row.cells()).map(|cell| cell.text()).collect();
        assert_eq!(texts, ["T1", "2024-01-31", "0.125", "12", "T2", "2023-06-01", "1.234", "<5"]);
    }
}

#[test]
fn percentages_in_an_old_workbook_are_read_as_shown() {
    let table = read(include_bytes!("../fixtures/percent.xls")).unwrap();
    let line = |row: trafodiag_io::Row<'_>| {
        row.cells().map(|cell| cell.text()).collect::<Vec<_>>().join(" ")
    };
    let shown = [
        "25% 25% 0.25 0.25 0.25 25% 25%",
        "0.05% 0.05% 0.0005 0.0005 0.0005 0.05% 0.05%",
        "200% 200% 2 2 2 200% 200%",
    ];
    assert_eq!(table.rows().map(line).collect::<Vec<_>>(), shown);
}

#[test]
fn merged_cells_hidden_rows_and_formulas_are_known_in_every_format() {
    for bytes in
        [&include_bytes!("../fixtures/layout.xls")[..], include_bytes!("../fixtures/layout.ods")]
    {
        let table = read(bytes).unwrap();
        let [first, second] = table.rows().collect::<Vec<_>>()[..] else { panic!("{table:?}") };
        assert_eq!(format!("{first:?}"), r#"["T1 & T2", "25%", "2024-01-31"]"#);
        assert_eq!([second.cell(0).text(), second.merged_cell(0).text()], ["", "T1 & T2"]);
        assert_eq!([first.is_hidden(), second.is_hidden()], [false, true]);
        assert_refused(second.cell(1).number(), &["formula with no stored value"]);
    }
}

#[test]
fn a_formulas_zero_counts_only_in_a_workbook_that_was_calculated() {
    let row = r#"<row><c r="A1"><f>1-1</f><v>0</v></c><c r="B1"><f>1+1</f><v>2</v></c><c r="C1"><f>1+2</f><v/></c><c r="D1"><v>0</v></c></row>"#;
    for (settings, first) in [
        ("", None),
        (r#"<calcPr fullCalcOnLoad="1"/>"#, None),
        (r#"<calcPr calcId="1"/>"#, Some(0.0)),
    ] {
        let table = read(&workbook_with(&[row], settings)).unwrap();
        let numbers: Vec<_> = table.row(0).cells().map(|cell| cell.number().ok()).collect();
        assert_eq!(numbers, [first, Some(2.0), None, Some(0.0)], "{settings}");
        assert!(table.row(0).cell(2).is_result());
    }
}

#[test]
fn cells_that_repeat_past_the_limit_are_refused_before_they_are_made() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("content.xml", SimpleFileOptions::default()).unwrap();
    let row = r#"<table-row number-rows-repeated="1000000"><table-cell value="1" number-columns-repeated="16000"/></table-row>"#;
    write!(zip, "<table name=\"a\">{row}</table>").unwrap();
    assert_refused(read(&zip.finish().unwrap().into_inner()), &["16000000000 cells"]);
}
