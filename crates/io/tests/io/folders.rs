use std::path::Path;

use tempfile::{TempDir, tempdir};
use trafodiag_io::{LabelledFile, LabelledFiles, ReadOptions, Result, list_files};

use crate::{assert_refused, put};

fn folder_of(names: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    for name in names {
        put(&folder, name, "1");
    }
    folder
}

fn read(folder: &TempDir) -> Result<LabelledFiles> {
    LabelledFiles::read(folder.path(), &["wav"], &ReadOptions::default())
}

/// Each file as `path label group`.
fn summary(folder: &TempDir) -> Vec<String> {
    let line = |file: LabelledFile| {
        let path =
            file.path.strip_prefix(folder.path()).unwrap().to_str().unwrap().replace('\\', "/");
        format!("{path} {} {}", file.label, file.group.unwrap_or_default()).to_lowercase()
    };
    read(folder).unwrap().files.into_iter().map(line).collect()
}

#[test]
fn folders_are_listed_in_natural_order_without_litter() {
    let wanted = ["a2.WAV", "A10.wav", "b/1.txt", "c.tdms", "notes_fan.wav"];
    let litter = [
        ".DS_Store",
        "._a2.WAV",
        "Thumbs.db",
        "README.txt",
        "Site notes.txt",
        "labels.csv",
        "__MACOSX/a.wav",
        "x.pdf",
        "~$b.csv",
    ];
    let folder = folder_of(&[&wanted[..], &litter].concat());
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("b/loop")).unwrap();
    let found = list_files(folder.path(), &["wav", "txt", "csv"]).unwrap();
    assert_eq!(found, wanted.map(|name| folder.path().join(name)));
    let own = trafodiag_io::list_own_files(folder.path(), &["wav", "txt", "csv"]).unwrap();
    assert_eq!(own, [&found[..2], &found[3..]].concat());
    assert_eq!(list_files(&found[0], &[]).unwrap(), found[..1]);
    assert_refused(list_files(Path::new("no such folder"), &[]), &["no such folder"]);
}

#[test]
fn class_folders_give_labels_and_the_folders_in_them_groups() {
    let folder = folder_of(&["bad/run1/deep/a.wav", "good/b.wav", "loose.wav"]);
    assert_eq!(summary(&folder), ["bad/run1/deep/a.wav bad run1", "good/b.wav good "]);
    assert_refused(read(&folder_of(&["a.wav"])), &["labels.csv", ".wav"]);
}

#[test]
fn a_list_made_on_windows_is_read() {
    let folder = folder_of(&["x/a.wav", "x/b.wav"]);
    put(
        &folder,
        "Labels.CSV",
        "\u{feff}My set\r\nLabel;FILE;Group\r\nNormal;x\\a.wav;1\r\nnormal ;X\\B.WAV;\r\n",
    );
    assert_eq!(summary(&folder), ["x/a.wav normal 1", "x/b.wav normal "]);
    assert!(read(&folder).unwrap().files.iter().all(|file| file.label == "Normal"));
}

#[test]
fn faults_in_a_list_are_named_with_their_line() {
    let folder = folder_of(&["a.wav"]);
    for (list, words) in [
        (&b"file,label\nb.wav,x\n"[..], ["line 2", "does not exist"]),
        (b"file,label\na.wav,\n", ["line 2", "label is empty"]),
        (b"file,label\na.wav,x\na.wav,y\n", ["line 3", "already listed on line 2"]),
        (b"file,label\na.wav,d\xe9faut\n", ["line 2", "UTF-8"]),
        (b"file,kind\na.wav,x\n", ["line 1", "\"label\" is needed"]),
        (b"file,label\n", ["labels.csv", "no files"]),
    ] {
        put(&folder, "labels.csv", list);
        assert_refused(read(&folder), &words);
    }
}

#[test]
fn a_written_list_reads_back() {
    let folder = folder_of(&["-a, b.wav", "ref.wav"]);
    let file = LabelledFile {
        path: folder.path().join("-a, b.wav"),
        label: "=\"odd\"".to_owned(),
        group: Some("@1".to_owned()),
        reference: Some(folder.path().join("ref.wav")),
    };
    let set = LabelledFiles { files: vec![file], simulated: true };
    set.write(folder.path()).unwrap();
    assert_eq!(read(&folder).unwrap(), set);
}

#[cfg(unix)]
#[test]
fn a_walk_reports_what_cannot_be_read_and_goes_on() {
    use std::os::unix::fs::symlink;

    use trafodiag_io::EntryKind::*;
    let folder = folder_of(&[".git/config", "a/1.wav", "z.wav"]);
    let at = |name: &str| folder.path().join(name);
    symlink(folder.path(), at("a/up")).unwrap();
    symlink(at("a"), at("b")).unwrap();
    symlink(at("gone"), at("c.wav")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(at("d.wav")).status().unwrap().success());
    let found: Vec<_> = trafodiag_io::walk(folder.path()).map(|e| (e.path, e.kind)).collect();
    let expected = [
        (".git", Litter),
        ("a", Folder),
        ("a/1.wav", File),
        ("a/up", Loop),
        ("b", Folder),
        ("b/1.wav", File),
        ("b/up", Loop),
        ("c.wav", BrokenLink),
        ("d.wav", Special),
        ("z.wav", File),
    ];
    assert_eq!(found, expected.map(|(name, kind)| (at(name), kind)));
    assert_eq!(list_files(folder.path(), &["wav"]).unwrap(), ["a/1.wav", "c.wav", "z.wav"].map(at));
}

#[test]
fn tables_of_numbers_are_told_from_documents() {
    let folder = tempdir().unwrap();
    for (text, expected) in [
        ("unit,remark,X1\nT1,fine,250\n", true),
        ("0.1\n0.2\n0.3\n", true),
        ("Hz dB\n20 -41,5\n30 -42,5\n", true),
        ("Visited on 3 May, with 2 people.\nFans 1, 2 and 4 were cleaned, then \"tested.\n", false),
        ("name,role\nAnn,driver\n", false),
        ("", false),
    ] {
        let found = trafodiag_io::holds_numbers(put(&folder, "a.txt", text), &Default::default());
        assert_eq!(found.unwrap(), expected, "{text}");
    }
}
