use trafodiag_io::{DateOrder, DatePrecision, date_in_name, fold_name};

#[test]
fn spellings_of_one_name_fold_together_and_other_names_do_not() {
    let groups: &[&[&str]] = &[
        &["T1", "t-01", " T 001 ", "Т1", "Ｔ１"],
        &["T11", "T 11"],
        &["T1-1", "T1.1", "T01/01"],
        &["T10"],
        &["T0", "T00"],
        &["T"],
        &["7167", "000000007167"],
        &["Süd", "SUD", "Su\u{308}d"],
        &["Söd"],
        &["Straße 2", "STRASSE_2"],
        &["北1"],
        &["南1"],
    ];
    let all = || (0..).zip(groups).flat_map(|(id, names)| names.iter().map(move |name| (id, name)));
    for ((one, a), (other, b)) in all().flat_map(|a| all().map(move |b| (a, b))) {
        assert_eq!(fold_name(a) == fold_name(b), one == other, "{a} and {b}");
    }
}

#[test]
fn dates_are_found_in_names() {
    use DatePrecision::{Day, Month, Year};
    for (name, date, precision, rest) in [
        ("2026", "2026-01-01", Year, ""),
        ("2027-01-02 trip", "2027-01-02", Day, "trip"),
        ("Factory 2009", "2009-01-01", Year, "Factory"),
        ("baseline2009", "2009-01-01", Year, "baseline"),
        ("16_Y1-Y2_2021-02-03_04-05-06_0", "2021-02-03", Day, "16_Y1-Y2 0"),
        ("1_A-a_2020-01-02_03-04-05", "2020-01-02", Day, "1_A-a"),
        ("IR_20240502", "2024-05-02", Day, "IR"),
        ("IR_20240502_131500", "2024-05-02", Day, "IR"),
        ("20240502131500", "2024-05-02", Day, ""),
        ("02.05.2024", "2024-05-02", Day, ""),
        ("02.05.24", "2024-05-02", Day, ""),
        ("05-23-2024", "2024-05-23", Day, ""),
        ("02-05-2024", "2024-01-01", Year, ""),
        ("H1-H0 (3 März 2024)", "2024-03-03", Day, "H1-H0"),
        ("T1 May 2024", "2024-05-01", Month, "T1"),
        ("2024-05 outage", "2024-05-01", Month, "outage"),
        ("T1_2019", "2019-01-01", Year, "T1"),
        ("IR 2019", "2019-01-01", Year, "IR"),
        ("2019 A1-N", "2019-01-01", Year, "A1-N"),
        ("T-2001 2024-05-02", "2024-05-02", Day, "T-2001"),
    ] {
        let found = date_in_name(name, None).unwrap_or_else(|| panic!("{name}"));
        let found = (found.date.to_string(), found.precision, found.rest);
        assert_eq!(found, (date.to_owned(), precision, rest.to_owned()), "{name}");
    }
    let settled = date_in_name("02-05-2024 040506", Some(DateOrder::MonthFirst)).unwrap();
    assert_eq!(format!("{} {}", settled.date, settled.time.unwrap()), "2024-02-05 04:05:06");
    for name in
        ["0001", "run08_2012", "IR_2012", "FLIR2012", "TX 2001", "2000 kVA", "2048", "", "é"]
    {
        assert_eq!(date_in_name(name, None), None, "{name}");
    }
}
