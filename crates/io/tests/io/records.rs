use trafodiag_io::{Date, DateOrder, ReadOptions, Records, Result, Table};

use crate::{assert_refused, table};

fn records(table: &Table) -> Result<Records<'_>> {
    table.records("a unit or a test", |column| ["unit", "date", "acid"].contains(&column.key()))
}

fn acids(text: &str) -> Result<Vec<f64>> {
    let table = table(text);
    let records = records(&table)?;
    let acid = records.require(&["acid"])?.index();
    records.rows().map(|row| row?.cell(acid).number()).collect()
}

fn dates(cells: &[&str], date_order: Option<DateOrder>) -> Result<Vec<Date>> {
    let text = format!("unit;date\nT1;{}\n", cells.join("\nT1;"));
    let table = Table::from_bytes(
        "x",
        text.as_bytes(),
        &ReadOptions { date_order, ..ReadOptions::default() },
    )?;
    let records = records(&table)?;
    let order = records.date_order(&records.columns()[1])?;
    records.rows().map(|row| Ok(row?.cell(1).date(order)?.unwrap())).collect()
}

#[test]
fn the_header_is_found_among_titles_units_and_totals() {
    for text in [
        "unit,acid\nT1,0.1\n#2,0.2",
        "unit,acid\n,-\nT1,0.1\nT2,0.2\n",
        "Oil report\nUnit:,all\n\nWho,What\n UNIT , Acid (mg KOH/g) \nT1,0.1\n,\nT2,0.2\nTotal,0.3\n",
        "unit;acid\n;mg KOH/g\nT1;0,1\n# resampled\nunit;acid\nT2;0,2\n",
    ] {
        assert_eq!(acids(text).unwrap(), [0.1, 0.2], "{text}");
    }
}

#[test]
fn rows_and_headers_that_do_not_fit_are_refused() {
    assert_refused(acids("a,b\n1.5,2\n"), &["no header with a unit or a test", "a, b"]);
    assert_refused(acids("unit,water\nT1,2\n"), &["\"acid\" is needed", "water"]);
    assert_refused(acids("acid,Acid\n0.1,0.2\n"), &["keep one"]);
    assert_refused(acids("unit,acid\nT1,0,1\n"), &["line 2", "3 cells", "decimal comma"]);
    assert_refused(acids("unit,acid,ift\nT1,0.1,30\nT2,0."), &["line 3", "cut short"]);
}

#[test]
fn usual_dates_are_read() {
    let expected = Date::new(2024, 1, 31).unwrap();
    for text in [
        "2024-01-31",
        "2024/1/31",
        "2024-01-31T23:30:00+05:30",
        "31/01/2024 9:15 PM",
        "1/31/24",
        "31.01.2024",
        "31 Jan 2024",
        "31-JAN-24",
        "January 31st, 2024",
        "20240131",
        "45322",
        "45322.75",
        "2024年1月31日",
    ] {
        assert_eq!(dates(&[text], None).unwrap(), [expected], "{text}");
    }
    for text in ["2024-02-30", "soon", "31/31/2024", "12", "1/2/3/4", "1/2/20245"] {
        assert_refused(dates(&[text], None), &["line 2", text]);
    }
}

#[test]
fn day_and_month_are_settled_by_the_column_or_the_option() {
    let month = |cells: &[&str], order| dates(cells, order).map(|dates| dates[0].month());
    assert_eq!(month(&["01/02/2024", "13/02/2024"], None).unwrap(), 2);
    assert_eq!(month(&["01/02/2024", "02/13/2024"], None).unwrap(), 1);
    assert_eq!(month(&["01.02.2024"], None).unwrap(), 2);
    assert_eq!(month(&["01/02/2024"], Some(DateOrder::MonthFirst)).unwrap(), 1);
    assert_refused(
        month(&["03/03/2024", "01/02/2024"], None),
        &["line 3", "01/02/2024", "DateOrder"],
    );
    assert_refused(month(&["13/02/2024", "02/13/2024"], None), &["line 2", "line 3"]);
}
