//! The command loses no file, and copes with full disks, closed pipes and oversized input.

use std::fs;
use std::process::Stdio;

use crate::Folder;

const OIL: &str = "unit,date,acidity,ift\nT1,2024-01-31,0.02,40\n";
const TRAIN: &str = "discharge train set --no-validation --model";

/// A folder with a small labelled `set` and a `fleet` of one transformer.
fn prepared() -> Folder {
    let folder = Folder::new();
    folder.ok("discharge simulate set --count 36");
    folder.write("fleet/oil/lab.csv", OIL);
    folder
}

#[test]
fn no_command_overwrites_an_input_or_a_file_of_another_kind() {
    let folder = prepared();
    folder.write("page.html", "<!doctype html><title>Somebody else's page</title>");
    folder.ok(&format!("{TRAIN} discharge.model"));
    folder.ok("assess fleet --report report.html");
    folder.ok("oil simulate oil --count 60");
    let table = fs::read_dir(folder.path("oil")).unwrap().next().unwrap().unwrap().file_name();
    let train_oil = format!("oil train oil/{} --model", table.display());
    for (command, target) in [
        (TRAIN, "set/labels.csv"),
        (TRAIN, "report.html"),
        (&train_oil, "discharge.model"),
        ("assess fleet --report", "fleet/oil/lab.csv"),
        ("assess fleet --report", "discharge.model"),
        ("assess fleet --report", "page.html"),
        ("demo --report", "page.html"),
    ] {
        let before = fs::read(folder.path(target)).unwrap();
        let ran = folder.run(&format!("{command} {target}"));
        assert!(
            ran.status == Some(1) && ran.stderr.contains(target),
            "{command} {target}: {ran:?}"
        );
        assert!(fs::read(folder.path(target)).unwrap() == before, "{command} {target}");
    }
    for kind in ["fan", "discharge", "thermal", "fra", "oil"] {
        assert_eq!(folder.run(&format!("{kind} simulate fleet/oil --count 2")).status, Some(1));
    }
    assert_eq!(fs::read_dir(folder.path("fleet/oil")).unwrap().count(), 1);
    folder.ok(&format!("{TRAIN} discharge.model"));
    folder.ok("assess fleet --report report.html");
}

/// A limit on the size of files stops a write partway: by killing the process, or, with that
/// signal ignored, by an error like that of a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_leaves_the_earlier_file() {
    let folder = prepared();
    for (command, target) in [(TRAIN, "earlier.model"), ("assess fleet --report", "earlier.html")] {
        folder.ok(&format!("{command} {target}"));
        let before = fs::read(folder.path(target)).unwrap();
        for (signal, status) in [("trap '' XFSZ;", Some(1)), ("", None)] {
            let entries = || fs::read_dir(folder.path("")).unwrap().count();
            let entries_before = entries();
            let script = format!(
                "{signal} ulimit -c 0; ulimit -f 1; exec \"$0\" {command} {target} --seed 5"
            );
            let mut shell = std::process::Command::new("sh");
            shell.current_dir(folder.path("")).args([
                "-c",
                &script,
                env!("CARGO_BIN_EXE_trafodiag"),
            ]);
            let output = shell.output().unwrap();
            assert_eq!(output.status.code(), status, "{script}: {output:?}");
            assert!(fs::read(folder.path(target)).unwrap() == before, "{script}");
            assert!(status.is_none() || entries() == entries_before, "{script} left a draft");
        }
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = prepared();
    folder.write("many.csv", OIL.to_owned() + &"T2,2024-01-31,0.02,40\n".repeat(3000));
    for line in [
        "oil diagnose many.csv",
        "oil diagnose many.csv --json",
        "oil features many.csv",
        "oil inspect many.csv",
        "assess fleet --json",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{line}: {stderr}");
        assert!(stderr.lines().all(|line| line.starts_with("note:")), "{line}: {stderr}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let folder = Folder::new();
    folder.write("lab.csv", OIL);
    for line in ["oil diagnose lab.csv", "oil features lab.csv"] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let output = folder.command(line).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}: {output:?}");
    }
}

#[test]
fn a_file_name_never_begins_a_formula() {
    let folder = Folder::new();
    let names = ["=1+1.csv", "+a.csv", "-a.csv", "@a.csv"];
    names.iter().for_each(|name| folder.write(name, OIL));
    let ran = folder.ok(&format!("oil features -- {}", names.join(" ")));
    let rows: Vec<_> = ran.stdout.lines().skip(1).collect();
    assert_eq!(rows.len(), names.len());
    for (row, name) in rows.iter().zip(names) {
        assert!(row.trim_start_matches('"').starts_with(&format!("'{name}")), "{row}");
    }
}

#[test]
fn oversized_files_and_unread_formats_are_refused_by_every_kind() {
    let folder = Folder::new();
    // The file is sparse, so it takes no room.
    fs::File::create(folder.path("huge.csv")).unwrap().set_len(400_000_000).unwrap();
    folder.write("record.tdms", "TDSm");
    folder.write("empty.csv", "");
    for kind in ["fan", "discharge", "thermal", "fra", "oil"] {
        for (file, cause) in
            [("huge.csv", "over the limit"), ("record.tdms", "TDMS"), ("empty.csv", "is empty")]
        {
            let ran = folder.run(&format!("{kind} inspect {file}"));
            assert!(ran.status == Some(1) && ran.stderr.contains(cause), "{kind} {file}: {ran:?}");
        }
    }
}

#[test]
fn the_option_that_a_message_names_settles_the_doubt() {
    let folder = Folder::new();
    folder.write("values.txt", "3,25\n1,17\n2,5\n");
    assert!(folder.run("discharge inspect values.txt").stderr.contains("--decimal comma"));
    assert!(folder.run("discharge inspect values.txt --decimal comma").stderr.contains("--rate"));
    assert_eq!(
        folder.json("discharge inspect values.txt --decimal comma --rate 1000000")["first"],
        3.25
    );

    folder.write("lab.csv", OIL.replace("2024-01-31", "01/02/2024"));
    assert!(folder.run("oil inspect lab.csv").stderr.contains("--dates day-first"));
    folder.ok("oil diagnose lab.csv --dates day-first");
}
