use ndarray::array;
use trafodiag_thermal::{Picture, PictureOptions, TemperatureUnit};

use crate::support::{difference, read};

const CELSIUS: &str = "20.5,25,30\n-5,100,37.5\n10,15,45\n";
const FAHRENHEIT: &str = "68.9,77,86\n23,212,99.5\n50,59,113\n";
const KELVIN: &str = "293.65,298.15,303.15\n268.15,373.15,310.65\n283.15,288.15,318.15\n";

fn assert_is_the_scene(found: trafodiag_diagnosis::Result<Picture>, text: &str) {
    let scene =
        Picture::from_celsius(array![[20.5, 25.0, 30.0], [-5.0, 100.0, 37.5], [10.0, 15.0, 45.0]]);
    let found = found.unwrap_or_else(|error| panic!("{error} in\n{text}"));
    assert!(difference(&found, &scene.unwrap()) < 1e-4, "{text}");
}

#[test]
fn tables_as_programs_save_them_give_the_same_temperatures() {
    for text in [
        CELSIUS.to_owned(),
        format!("\u{feff}{}", CELSIUS.replace('\n', ",\r\n")),
        CELSIUS.replace(',', ";").replace('.', ","),
        CELSIUS.replace(',', "\t"),
        CELSIUS.replace(',', " "),
        format!("Phase F of bay K\nFile,C:\\temp\\f.jpg\n\n{CELSIUS}"),
        "File:,a.jpg\n\nFrame 1,20.5,25,30\n,-5,100,37.5\n,10,15,45\n".to_owned(),
        ",0,1,2\n0,20.5,25,30\n1,-5,100,37.5\n2,10,15,45\n".to_owned(),
        "°F,1,2,3\n1,68.9,77,86\n2,23,212,99.5\n3,50,59,113\n".to_owned(),
        FAHRENHEIT.replace(',', " °F,").replace('\n', " °F\n"),
        format!("Unit: °F\n{FAHRENHEIT}"),
        format!("Units,F\nAir,20 °C\n{FAHRENHEIT}"),
        format!("Temperature (F)\n{FAHRENHEIT}"),
        format!("Temperatures in F\n{FAHRENHEIT}"),
        format!("# unit=degF\n{FAHRENHEIT}"),
        format!("All temperatures in degrees Fahrenheit.\n\n{FAHRENHEIT}"),
        format!("{FAHRENHEIT}\nAll values in °F\n"),
        format!("Unit K\nUnit number 3, phase F\n{KELVIN}"),
        format!("Temperature [K]\n{KELVIN}"),
    ] {
        assert_is_the_scene(read("a.csv", text.as_bytes()), &text);
        let utf16: Vec<u8> = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_is_the_scene(read("a.TXT", &utf16), &text);
    }
    let windows = [b"Scale \xB0F\n", FAHRENHEIT.as_bytes()].concat();
    assert_is_the_scene(read("a.csv", &windows), "a degree sign in Windows-1252");
}

#[test]
fn the_option_gives_the_unit_only_where_the_file_does_not() {
    let options = PictureOptions { unit: Some(TemperatureUnit::Fahrenheit), ..Default::default() };
    for text in [FAHRENHEIT, &format!("Unit: °C\n{CELSIUS}")] {
        assert_is_the_scene(Picture::from_bytes("a.csv", text.as_bytes(), &options), text);
    }
    assert!(read("a.csv", CELSIUS.as_bytes()).unwrap().notes()[0].contains("°C is assumed"));
}

#[test]
fn doubtful_and_damaged_tables_are_refused_with_the_cause() {
    for (text, expected) in [
        (KELVIN.to_owned(), "as in kelvin"),
        (format!("Air 20 °C\nWall 70 °F\n{CELSIUS}"), "both"),
        (format!("Unit: °R\n{CELSIUS}"), "not a known unit"),
        (format!("Unit: counts\n{CELSIUS}"), "not a known unit"),
        ("0.5,21.5\n".repeat(200), "list of readings"),
        (CELSIUS.replace("100", "14200"), "raw counts"),
        (CELSIUS.replace("100", "NaN"), "line 2"),
        (CELSIUS.replace("100", ""), "line 2"),
        (CELSIUS.replace("100", "-9999"), "row 2, column 2"),
        (CELSIUS.replace(",45\n", ""), "line 3"),
    ] {
        let message = read("a.csv", text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("a.csv"), "{message}");
    }
    let setting = read("a.csv", KELVIN.as_bytes()).unwrap_err().setting();
    assert_eq!(setting, Some(trafodiag_io::Setting::TemperatureUnit));
}
