use proptest::prelude::*;
use trafodiag_io::{Decimal, LabValue, Limits, Quantity, ReadOptions, Table, Unit};

use crate::{assert_refused, columns, table};

fn texts(table: &Table) -> Vec<Vec<&str>> {
    table.rows().map(|row| row.cells().map(|cell| cell.text()).collect()).collect()
}

#[test]
fn quotes_hold_separators_quotes_and_line_ends() {
    let table = table("a, \"b,\"\"c\"\"\" ,\"d\r\ne\"\r\n\r\n5\" pipe,\"x\"y,z\r");
    assert_eq!(texts(&table), [["a", "b,\"c\"", "d\r\ne"], ["5\" pipe", "\"x\"y", "z"]]);
    assert_eq!(table.rows().map(|row| row.line()).collect::<Vec<_>>(), [1, 4]);
}

#[test]
fn files_that_are_no_table_are_refused() {
    let read = |bytes: &[u8]| Table::from_bytes("x.csv", bytes, &ReadOptions::default());
    assert_refused(read(b"a,b\n1,\"cut"), &["line 2", "never closed"]);
    assert_refused(read(b" \r\n,,\n"), &["empty"]);
    assert_refused(read(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"), &["not a text table"]);
    assert_refused(Table::read("sweep.TFRA", &ReadOptions::default()), &["Omicron", "export"]);
}

#[test]
fn numbers_are_read_however_they_are_marked() {
    let forms = [
        ("1234.5", 1234.5),
        ("1234,5", 1234.5),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("1\u{a0}234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("1.234.567", 1_234_567.0),
        ("0,125", 0.125),
        ("-1,5E-3", -0.0015),
        ("−2.5", -2.5),
        ("(2.5)", -2.5),
        ("2.5-", -2.5),
        ("１２．５", 12.5),
        ("+.5", 0.5),
        (",5", 0.5),
    ];
    for (text, expected) in forms {
        let table = table(&format!("a\t{text}\n"));
        assert_eq!(table.rows().next().unwrap().cell(1).number().unwrap(), expected, "{text}");
    }
    for text in
        ["NaN", "inf", "1e999", "31.01.2024", "1,2,3", "12 34", "1-2", "-", "1e", "0x10", "()"]
    {
        let table = table(&format!("a\t{text}\n"));
        assert_refused(
            table.rows().next().unwrap().cell(1).number(),
            &["line 1", "column 2", text],
        );
    }
}

#[test]
fn three_digits_after_a_mark_follow_the_other_numbers() {
    let second = |text: &str| columns(&table(text)).map(|columns| columns[1][0]);
    assert_eq!(second("0,5;1.234\n1,5;950\n2,5;12\n").unwrap(), 1234.0);
    assert_eq!(second("0.5;1.234\n1.5;950\n").unwrap(), 1.234);
    assert_eq!(second("0.5,\"1,234\"\n1.5,950\n2.5,12\n").unwrap(), 1234.0);
    assert_eq!(second("1;1,234\n2;950\n").unwrap(), 1.234);
    assert_refused(second("1\t1,234\n2\t950\n"), &["line 1", "1.234 or 1234", "Decimal"]);
    assert_refused(second("1;1.234\n2;950\n"), &["Decimal"]);
    for (decimal, expected) in [(Decimal::Point, 1234.0), (Decimal::Comma, 1.234)] {
        let options = ReadOptions { decimal: Some(decimal), ..ReadOptions::default() };
        let table = Table::from_bytes("x", b"1\t1,234\n2\t950\n", &options).unwrap();
        assert_eq!(columns(&table).unwrap()[1][0], expected);
    }
}

#[test]
fn one_comma_a_line_is_settled_by_the_file_or_refused() {
    let read = |text: &str| {
        Table::from_bytes("x", text.as_bytes(), &ReadOptions::default()).and_then(|t| columns(&t))
    };
    assert_eq!(read("3,25\n-1,05\n2,50\n").unwrap(), [[3.25, -1.05, 2.5]]);
    assert_eq!(read("0,25\n1,17\n2,50\n").unwrap(), [[0.0, 1.0, 2.0], [25.0, 17.0, 50.0]]);
    assert_eq!(read("a,b\n3,25\n1,17\n").unwrap(), [[3.0, 1.0], [25.0, 17.0]]);
    assert_eq!(read("3,125.5\n1,170.5\n").unwrap(), [[3.0, 1.0], [125.5, 170.5]]);
    assert_refused(read("\n3,25\n1,17\n2,50\n"), &["line 2", "3,25", "Decimal"]);
}

#[test]
fn laboratory_cells_give_bounds_and_gaps() {
    const VOLTAGE: Quantity =
        Quantity::new("voltage", &[Unit::new(&["kV"], 1.0), Unit::new(&["V"], 1e-3)]);
    let table = table("<0,5;L1.5;> 60;60+;ND;ND <1;-;;n/a;42 kV;2000 V;7*;3 psi;about 3\n");
    let read = |column| table.rows().next().unwrap().cell(column).reading(&VOLTAGE, None);
    use LabValue::{Above, Below, Missing, NotDetected, Value};
    let expected = [
        Below(0.5),
        Below(1.5),
        Above(60.0),
        Above(60.0),
        NotDetected,
        Below(1.0),
        Missing,
        Missing,
        Missing,
        Value(42.0),
        Value(2.0),
        Value(7.0),
    ];
    assert_eq!((0..12).map(|column| read(column).unwrap()).collect::<Vec<_>>(), expected);
    assert_refused(read(12), &["psi", "kV, V"]);
    assert_refused(read(13), &["about 3"]);
}

#[test]
fn limits_are_kept_and_can_be_raised() {
    let text = "1.5,2\n".repeat(1000);
    let read = |limits| {
        Table::from_bytes("x", text.as_bytes(), &ReadOptions { limits, ..ReadOptions::default() })
    };
    assert_refused(read(Limits { table_rows: 500, ..Limits::default() }), &["1000 rows", "500"]);
    assert_refused(read(Limits { unpacked_bytes: 6000, ..Limits::default() }), &["cells"]);
    assert_eq!(read(Limits { table_rows: 1000, ..Limits::default() }).unwrap().rows().len(), 1000);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_numbers_survive_any_dialect(
        rows in prop::collection::vec([-1e4..1e4, -1.0..1.0, -1e-6..1e-6], 2..80),
        (separator, mark) in prop::sample::select(vec![
            (",", "."), (", ", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("  ", "."), (" ", ","), ("|", ","),
        ]),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n"]),
        title in prop::sample::select(vec!["", "Site 4, bay 2; morning\n", "# a note\nPoints: 3\n"]),
        utf16: bool,
    ) {
        let line = |row: &[f64; 3]| row.map(|value| value.to_string().replace('.', mark)).join(separator) + line_end;
        let text = format!("\u{feff}{title}{}", rows.iter().map(line).collect::<String>());
        let bytes = if utf16 { text.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.into_bytes() };
        let found = columns(&Table::from_bytes("x", &bytes, &ReadOptions::default()).unwrap()).unwrap();
        let expected: Vec<Vec<_>> = (0..3).map(|column| rows.iter().map(|row| row[column]).collect()).collect();
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn a_stated_encoding_is_used_unless_a_byte_order_mark_says_otherwise() {
    let options = ReadOptions { encoding: "latin1".parse().ok(), ..ReadOptions::default() };
    for bytes in [&b"S\xfcd,1\n"[..], "\u{feff}Süd,1\n".as_bytes()] {
        assert_eq!(Table::from_bytes("x", bytes, &options).unwrap().row(0).cell(0).text(), "Süd");
    }
    assert!("klingon".parse::<trafodiag_io::Encoding>().is_err());
}

#[test]
fn a_truncated_table_keeps_its_first_rows() {
    for text in ["a,1\nb,\nc,3\n", "\"a\"\"\",1\nb,\n\"c\"\"\",3\n"] {
        let (whole, mut cut) = (table(text), table(text));
        cut.truncate(2);
        let shown = |table: &Table| table.rows().map(|row| format!("{row:?}")).collect::<Vec<_>>();
        assert_eq!(shown(&cut), shown(&whole)[..2]);
    }
}
