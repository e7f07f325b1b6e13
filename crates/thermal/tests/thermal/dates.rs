//! The dates in pictures' files.

use image::ImageFormat;
use trafodiag_diagnosis::Pipeline;
use trafodiag_io::DateOrder;
use trafodiag_thermal::{Picture, PictureOptions, Thermal};

use crate::flir::{SHOT, Shot};
use crate::support::{encode, gradient, read, with_app1};

const TABLE: &str = "20.5,25,30\n-5,100,37.5\n10,15,45\n";

fn day(picture: Picture) -> String {
    picture.taken().map(|day| day.to_string()).unwrap_or_default()
}

#[test]
fn an_exports_notes_give_its_date() {
    for (notes, expected) in [
        ("Date: 2024-05-13", "2024-05-13"),
        ("Date,2024/05/13 10:15:00", "2024-05-13"),
        ("Time = 2024:05:13 10:15:00", "2024-05-13"),
        ("Captured 2024-05-13T10:15:00+02:00", "2024-05-13"),
        ("Datum,02.05.2024", "2024-05-02"),
        ("Image time,5/13/2024 10:15:00 AM", "2024-05-13"),
        ("Taken 13 May 2024", "2024-05-13"),
        (
            "Calibration date,2019-01-20\nExported,2025-01-20\nFile,a_2021-01-20.jpg\nDate,2024-05-13",
            "2024-05-13",
        ),
        ("Date: 2000-01-01 06:54:26", ""),
        ("Camera 2015, serial 20240, 320/240", ""),
    ] {
        assert_eq!(
            day(read("a.csv", format!("{notes}\n{TABLE}").as_bytes()).unwrap()),
            expected,
            "{notes}"
        );
    }
}

#[test]
fn an_open_order_of_day_and_month_gives_the_earlier_date_and_a_note() {
    let text = format!("Unit: °C\nDate: 03/11/2024\n{TABLE}");
    let open = read("a.csv", text.as_bytes()).unwrap();
    assert!(open.notes()[0].contains("order of day and month"));
    assert_eq!(day(open), "2024-03-11");
    let mut options = PictureOptions::default();
    options.read.date_order = Some(DateOrder::DayFirst);
    assert_eq!(day(Picture::from_bytes("a.csv", text.as_bytes(), &options).unwrap()), "2024-11-03");
}

/// The JPEG with an EXIF directory that holds only the tag DateTimeOriginal.
fn with_exif(jpeg: &[u8], moment: &str) -> Vec<u8> {
    let directory = |tag: u32, kind: u32, count: u32, value: u32| {
        [&[0, 1][..], &[tag << 16 | kind, count, value, 0].map(u32::to_be_bytes).concat()].concat()
    };
    let (first, second) = (directory(0x8769, 4, 1, 26), directory(0x9003, 2, 20, 44));
    with_app1(
        jpeg,
        &[b"Exif\0\0MM\0*\0\0\0\x08", &first[..], &second, moment.as_bytes(), &[0]].concat(),
    )
}

#[test]
fn cameras_give_the_day_of_the_exposure_unless_their_clock_was_never_set() {
    let jpeg = encode(gradient(), ImageFormat::Jpeg);
    for (moment, expected) in [
        ("2023:07:09 14:03:00", "2023-07-09"),
        ("2000:01:01 00:03:00", ""),
        ("0000:00:00 00:00:00", ""),
    ] {
        assert_eq!(day(read("a.jpg", &with_exif(&jpeg, moment)).unwrap()), expected);
    }
    // 01:46 on 9 September 2001 in universal time was the evening before, five hours to the west.
    let flir = Shot { seconds: 1_000_000_000, minutes_behind: 300, ..SHOT }.jpeg();
    assert_eq!(day(read("a.jpg", &with_exif(&flir, "2023:07:09 14:03:00")).unwrap()), "2001-09-08");
}

#[test]
fn the_record_of_a_file_carries_its_date() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.csv");
    std::fs::write(&file, format!("Date: 2024-05-13\n{TABLE}")).unwrap();
    let records = Thermal::default().read(&file).unwrap().records;
    assert_eq!(records[0].taken.unwrap().to_string(), "2024-05-13");
}
