use trafodiag_io::{Quantity, ReadOptions, Table};

use crate::{assert_refused, columns, table};

const DATA: &str = "10,-1.5\n20,-2.5\n30,-3.5\n40,-4.5\n50,-5.5\n";

#[test]
fn notes_above_between_and_below_are_passed_over() {
    let expected = columns(&table(DATA)).unwrap();
    let long_notes: String = (0..30).map(|n| format!("Setting {n},{n}\n")).collect();
    for text in [
        format!("Title\nPoints,5\nSerial,1234\n\nf,gain\n{DATA}"),
        format!("{long_notes}f,gain\n{DATA}"),
        format!("f,gain\n-,-\n{DATA}"),
        format!("f,gain\n-,dB\n{DATA}"),
        format!("2024,7\nf,gain\n{DATA}"),
        format!("sep=,\nf,gain\n---,---\n{DATA}Total,-17.5\nEnd of export\n"),
        format!("```\n{}```\n", DATA.replace("30,", "# probe moved, 2\n30,")),
        DATA.replace('\n', ",,\n,,,\n"),
    ] {
        assert_eq!(columns(&table(&text)).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_damaged_row_is_reported_wherever_it_is() {
    for (line, row) in DATA.lines().enumerate() {
        let (first, second) = row.split_once(',').unwrap();
        for bad in ["NaN", "", "#DIV/0!", "n/a", "ca. 7"] {
            for damaged in [format!("{first},{bad}"), format!("{bad},{second}")] {
                let text = format!("f,gain\n{}", DATA.replace(row, &damaged));
                assert_refused(columns(&table(&text)), &[&format!("line {}", line + 2)]);
            }
        }
    }
    assert_refused(columns(&table("1.5\n-\n2.5\n3.5\n")), &["line 2"]);
    assert_refused(columns(&table("a,1.5\nb,2.5\nc,3.5\nd,lost\ne,4.5\n")), &["line 4"]);
    assert_refused(columns(&table("NaN\n1.5\n2.5\n3.5\n")), &["line 1"]);
    assert_refused(columns(&table("1.5\nca. 2\n2.5\n3.5\n")), &["line 2"]);
    assert_refused(columns(&table("1.5\n2.5\n3.5\n-inf\n")), &["line 4"]);
    assert_refused(columns(&table(&format!("f,gain\n{DATA}f,gain\n{DATA}"))), &["line 7"]);
    assert_refused(columns(&table("f,gain\n")), &["no rows of numbers"]);
}

#[test]
fn a_file_that_stops_inside_its_last_row_is_refused() {
    let text: String = (0..40).map(|n| format!("{n}.0,{:.4e}\n", f64::from(n) - 0.37)).collect();
    let last_row = text.trim_end().rfind('\n').unwrap() + 1;
    assert_eq!(columns(&table(text.trim_end())).unwrap()[1].len(), 40);
    for end in last_row + 1..text.len() - 1 {
        assert_refused(columns(&table(&text[..end])), &["line 40", "cut short"]);
    }
}

#[test]
fn decimal_commas_between_commas_are_refused() {
    assert_refused(columns(&table("f,gain\n10,5,-1,25\n20,5,-2,75\n")), &["decimal mark"]);
}

#[test]
fn units_are_found_wherever_headers_put_them() {
    let first = |header: &str| {
        let table = table(&format!("Title\n{header}\n{DATA}"));
        let block = table.block()?;
        block.values(&block.columns()[0], &Quantity::FREQUENCY).map(|values| values[0])
    };
    for header in [
        "f (kHz),gain",
        "F [KHZ],gain",
        "freq_khz,gain",
        "f/kHz,gain",
        "f,gain\nkHz,dB",
        "f,gain\n(kHz),",
        "# f（kHz）,gain",
        "Sweep,Sweep\nf in kHz,gain",
        "kHz,dB",
    ] {
        assert_eq!(first(header).unwrap(), 10_000.0, "{header}");
    }
    assert_eq!(first("f,gain").unwrap(), 10.0);
    assert_refused(first("f (rpm),gain"), &["line 2", "rpm", "kHz"]);
    assert_refused(first("f,gain\nrpm,dB"), &["rpm"]);
}

#[test]
fn a_unit_that_lost_its_prefix_in_decoding_is_not_taken_for_another() {
    let table =
        Table::from_bytes("x", b"t (\xb5s),v\n1,0.5\n2,0.5\n", &ReadOptions::default()).unwrap();
    assert_refused(table.block().unwrap().columns()[0].unit(&Quantity::TIME), &["UTF-8"]);
}

#[test]
fn a_matrix_loses_its_row_and_column_numbers_and_is_converted() {
    let read = |text: &str| {
        table(text).block()?.matrix(&Quantity::TEMPERATURE, Quantity::TEMPERATURE.unit("°F"))
    };
    let plain = read("32,50,68\n212,41,59\n77,86,95\n").unwrap();
    assert_eq!((plain.width, plain.height), (3, 3));
    assert_eq!(plain.values, [0.0, 10.0, 20.0, 100.0, 5.0, 15.0, 25.0, 30.0, 35.0]);
    assert_eq!(read(",0,1,2\n0,32,50,68\n1,212,41,59\n2,77,86,95\n").unwrap(), plain);
    assert_eq!(read("File:,a.jpg\n\nFrame 1,32,50,68\n,212,41,59\n,77,86,95\n").unwrap(), plain);
    assert_refused(read("32,50,68,70\n212,41,59\n77,86,95\n"), &["line 1", "more numbers"]);
    assert_refused(read("32,50,68\n212,41,59\n77,86,95\n77,86"), &["line 4", "cut short"]);
}

#[test]
fn settings_are_found_beside_and_under_their_names() {
    for text in [
        "Delta t,2,ms\n",
        "# delta_t = 2 ms\n",
        "Delta T (ms):;2\n",
        "X,CH1,Start,Delta t\nn,V,0,2e-3\n",
    ] {
        let table = table(text);
        assert_eq!(
            table.setting(&["deltat"]).unwrap().value(&Quantity::TIME).unwrap(),
            0.002,
            "{text}"
        );
        assert!(table.setting(&["delta"]).is_none());
    }
}
