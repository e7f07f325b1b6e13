use std::fs;

use tempfile::tempdir;
use trafodiag_io::{CsvWriter, write_atomically};

use crate::{assert_refused, put};

#[test]
fn text_never_begins_a_formula_and_numbers_stay_numbers() {
    let mut csv = CsvWriter::new(Vec::new());
    for text in ["=A1", "+1", "-x", "@SUM(1)", " =1", "a;=1", "a,=1", "a-b"] {
        csv.text(text).unwrap();
    }
    csv.end_row().unwrap();
    for number in [-1.5, f64::NAN, 1e-300, 0.1 + 0.2] {
        csv.number(number).unwrap();
    }
    csv.end_row().unwrap();
    let expected =
        "'=A1,'+1,'-x,'@SUM(1),' =1,a;'=1,\"a,=1\",a-b\n-1.5,,1e-300,0.30000000000000004\n";
    assert_eq!(String::from_utf8(csv.finish().unwrap()).unwrap(), expected);
}

#[test]
fn a_closed_pipe_can_be_told_from_other_failures() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut csv = CsvWriter::new(writer);
    assert!(csv.text(&"a".repeat(100_000)).unwrap_err().is_broken_pipe());
}

#[test]
fn a_file_is_replaced_whole_and_nothing_is_left_beside_it() {
    let folder = tempdir().unwrap();
    let path = put(&folder, "fan.model", "earlier");
    // A second name for the earlier file shows that it was never written into.
    let witness = folder.path().join("witness");
    fs::hard_link(&path, &witness).unwrap();
    write_atomically(&path, b"later").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"later");
    assert_eq!(fs::read(&witness).unwrap(), b"earlier");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_refused(write_atomically(folder.path().join("absent/x"), b""), &["absent"]);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempdir().unwrap();
    let (path, link) = (put(&folder, "real", "earlier"), folder.path().join("link"));
    symlink(&path, &link).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    write_atomically(&link, b"later").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"later");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o440)).unwrap();
    assert_refused(write_atomically(&path, b"again"), &["read-only"]);
}
