//! Files of many traces, and look-alikes of the vendors' files.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_diagnosis::{Contents, Pipeline, Result};
use trafodiag_fra::{Fra, Sweep, Trace};
use trafodiag_io::{Limits, ReadOptions};

use crate::{Lumped, WINDING, assert_mentions, only};

const NAMES: [&str; 3] =
    ["H1-X0H0 [open ] TAP-1", "H1-X0H0 [short X1-X2-X3] TAP-1", "Verification test [FTB-101]"];

fn sweeps() -> [Sweep; 3] {
    [20.0, 0.1, 1e-3].map(|henry| only(&Lumped { henry, ..WINDING }.sweep(), |i, _| i % 40 == 0))
}

fn points(sweep: &Sweep, point: impl Fn(f64, f64, f64) -> String) -> String {
    let (hz, db, degrees) =
        (sweep.frequencies_hz(), sweep.magnitudes_db(), sweep.phases_deg().unwrap());
    (0..hz.len()).map(|i| point(hz[i], db[i], degrees[i])).collect()
}

fn frax() -> String {
    let sweep = |(name, sweep): (&str, Sweep)| {
        let data = points(&sweep, |hz, db, degrees| {
            let (ratio, radians) = (10_f64.powf(db / 20.0), degrees.to_radians());
            format!("{hz},0.25,{},{ratio},0.5,{},{radians};\n", 0.25 * ratio, radians + 0.5)
        });
        format!("<Sweep><Name>{name}</Name><Date>2021-02-03</Date><Data>{data}</Data></Sweep>")
    };
    let all: String = NAMES.into_iter().zip(sweeps()).map(sweep).collect();
    format!(
        "<?xml version=\"1.0\"?>\n<Frameworx><Nameplate><KV1>220</KV1></Nameplate><Frax><TestRecord>{all}\
         <Sweep><Name>X1-X0 [open]</Name></Sweep></TestRecord></Frax></Frameworx>"
    )
}

fn sections() -> String {
    let traces = NAMES.iter().chain(&["X1-X0 [open]"]).zip(1..);
    let traces: String =
        traces.map(|(name, index)| format!("{index};NaN;{name};2021-02-03 04:05:06\n")).collect();
    let rows =
        |(sweep, index)| points(&sweep, |hz, db, degrees| format!("{index};{hz};{db};{degrees}\n"));
    let data: String = sweeps().into_iter().zip(1..).map(rows).collect();
    format!(
        "[Format]\nVersion\n1\n\n[Traces]\nIndex;Color;SweepName;Date\n{traces}\n[Data]\nIndex;Frequency;Magnitude;Phase\n{data}2;3e6;NaN;NaN\n"
    )
}

/// `headers` makes the headers of a trace's magnitude and phase from its name.
fn wide(headers: impl Fn(&str) -> String) -> String {
    let sweeps = sweeps();
    let row = |i: usize| {
        let cells = sweeps
            .each_ref()
            .map(|s| format!(";{};{}", s.magnitudes_db()[i], s.phases_deg().unwrap()[i]));
        format!("{}{};;\n", sweeps[0].frequencies_hz()[i], cells.concat()).replace('.', ",")
    };
    let header: String = NAMES.iter().chain(&["X1-X0 [open]"]).map(|name| headers(name)).collect();
    format!("Test of T7\nFrequency (Hz){header}\n{}", (0..21).map(row).collect::<String>())
}

fn megger_wide() -> String {
    wide(|name| format!(";{name} (Magnitude (dB));{name} (Phase (°))"))
}

fn sfra(stamp: &str) -> String {
    let data = points(&sweeps()[0], |hz, db, degrees| format!("<d>{hz},{db},{degrees}</d>\n"));
    format!(
        "<sfraData><testSetup><traceName>A-N</traceName><timeStamp>{stamp}</timeStamp></testSetup><data>{data}</data></sfraData>"
    )
}

fn contents_within(
    limits: Limits,
    name: &str,
    content: impl AsRef<[u8]>,
) -> Result<Contents<Trace>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    Fra { input: ReadOptions { limits, ..ReadOptions::default() }, baseline: None }
        .read(&folder.path().join(name))
}

fn contents(name: &str, content: impl AsRef<[u8]>) -> Result<Contents<Trace>> {
    contents_within(Limits::default(), name, content)
}

/// The file's error, or else that of its first trace with one.
fn refusal(read: Result<Contents<Trace>>) -> String {
    let first = |contents: Contents<Trace>| {
        contents.records.into_iter().find_map(|record| record.value.err())
    };
    read.map_or_else(Some, first).expect("a refusal").to_string()
}

#[track_caller]
fn assert_close(found: &Sweep, expected: &Sweep) {
    let [found, expected] = [found, expected]
        .map(|s| [s.frequencies_hz(), s.magnitudes_db(), s.phases_deg().unwrap()].concat());
    assert!(
        found.len() == expected.len()
            && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9)
    );
}

#[test]
fn every_form_of_a_whole_test_gives_its_windings_and_lists_the_rest() {
    for (file, content, date) in [
        ("T7.frax", frax(), Some("2021-02-03")),
        ("T7.csv", sections(), Some("2021-02-03")),
        ("T7.csv", sections().replace('.', ",").replace('\n', "\r\n"), Some("2021-02-03")),
        (
            "T7.csv",
            sections().replace("Phase\n", "Phase\n;Hz;dB;°\n").replace("\n2;", "\n2.0;"),
            Some("2021-02-03"),
        ),
        ("T7.csv", megger_wide(), None),
        ("T7.csv", megger_wide().replace('(', "（").replace(')', "）"), None),
        ("T7.csv", wide(|name| format!(";{name} Magnitude [dB];{name} Phase [deg]")), None),
        ("T7.csv", wide(|name| format!(";{name} (dB);Phase")), None),
    ] {
        let Contents { records, skipped, .. } = contents(file, &content).unwrap();
        let tests: Vec<_> = records.iter().map(|record| record.test.as_deref().unwrap()).collect();
        assert_eq!(tests, ["H1-H0 tap 1", "H1-H0 short tap 1"], "{content}");
        for (record, expected) in records.iter().zip(sweeps()) {
            assert_close(record.value.as_ref().unwrap().sweep(), &expected);
            assert_eq!(record.taken.map(|date| date.to_string()).as_deref(), date);
        }
        assert_mentions(&records[1].source, &format!("{file}[{}]", NAMES[1]));
        assert!(skipped.len() == 2 && skipped.iter().all(|one| !one.could_be_measurement));
        assert_mentions(&skipped[0].reason, "leads");
    }
}

#[test]
fn a_doble_file_has_its_name_and_a_date_with_the_month_first() {
    for (stamp, date) in
        [("2/3/2021 04:05:06", Some("2021-02-03")), ("01/01/2000 00:00:00", None), ("", None)]
    {
        let record = contents("today.SFRA", sfra(stamp)).unwrap().records.remove(0);
        assert_eq!(record.taken.map(|date| date.to_string()).as_deref(), date);
        assert_eq!(record.test.as_deref(), Some("H1-H0"));
        assert_close(record.value.unwrap().sweep(), &sweeps()[0]);
    }
}

#[test]
fn only_a_name_that_surely_means_the_leads_sets_a_sweep_aside() {
    let sweep = points(&sweeps()[0], |hz, db, _| format!("{hz},{db}\n"));
    for (file, is_leads) in [
        ("Lead check 2.csv", true),
        ("verification.csv", true),
        ("verification after repair.csv", false),
        ("H1-H0 lead test.csv", false),
    ] {
        let Contents { records, skipped, .. } = contents(file, &sweep).unwrap();
        assert_eq!(
            (records.is_empty(), skipped.len()),
            (is_leads, usize::from(is_leads)),
            "{file}"
        );
    }
}

#[test]
fn a_bad_value_costs_only_its_own_trace() {
    for (file, content) in [("a.frax", frax()), ("a.csv", sections()), ("a.csv", megger_wide())] {
        let db = sweeps()[0].magnitudes_db()[3];
        let value = if file == "a.frax" { 10_f64.powf(db / 20.0) } else { db }.to_string();
        let content = content.replace(&value, "oops").replace(&value.replace('.', ","), "oops");
        let records = contents(file, content).unwrap().records;
        assert!(records[0].value.is_err() && records[1].value.is_ok(), "{file}");
    }
}

#[test]
fn a_file_that_does_not_fit_is_refused_by_name() {
    let (megger, doble) = ("Megger FRAX", "Doble SFRA (.sfra)");
    let entity = "<!DOCTYPE a [<!ENTITY x \"xx\">]><Frameworx>&x;</Frameworx>";
    for (file, content, format, words) in [
        ("a.frax", sfra(""), megger, "<sfraData>"),
        ("a.frax", frax().replace(",0.25,", ",0.75,"), megger, "second over its third"),
        ("a.frax", frax().replace(",0.5,", ","), megger, "need 7 numbers"),
        ("a.frax", frax()[..2000].into(), megger, "damaged"),
        ("a.frax", entity.into(), megger, "damaged"),
        ("a.frax", format!("<Frameworx>{}", "<a>".repeat(90_000)), megger, "damaged"),
        ("a.frax", "<Frameworx/>".into(), megger, "no <Sweep>"),
        ("a.sfra", frax(), doble, "<Frameworx>"),
        ("a.sfra", sfra("").replace("</d>", ",1</d>"), doble, "need 3 numbers"),
        ("a.sfra", sfra("").replace(",-", ","), doble, "no magnitude in dB"),
        ("a.csv", sections().replace("[Data]", "[Points]"), megger, "no section [Data]"),
        ("a.csv", sections().replace("Magnitude", "Level"), megger, "no column Magnitude"),
    ] {
        let message = refusal(contents(file, content));
        assert_mentions(&message, format);
        assert_mentions(&message, words);
    }
}

fn files() -> [(&'static str, String); 4] {
    [("a.frax", frax()), ("a.csv", sections()), ("a.csv", megger_wide()), ("a.sfra", sfra(""))]
}

#[test]
fn every_form_keeps_to_the_limits() {
    for (file, content) in files() {
        let few_points = Limits { sweep_points: 20, ..Limits::default() };
        assert_mentions(
            refusal(contents_within(few_points, file, &content)),
            "points is over the limit of 20",
        );
        let few_bytes = Limits { unpacked_bytes: 100, ..Limits::default() };
        assert_mentions(refusal(contents_within(few_bytes, file, &content)), "over the limit");
    }
    let many = format!("<Frameworx>{}</Frameworx>", "<Sweep/>".repeat(2001));
    assert_mentions(refusal(contents("a.frax", many)), "2001 traces is over the limit");
}

#[test]
fn damage_never_panics_and_a_cut_invents_no_point() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    for (file, content) in files() {
        let mut refused = 0;
        for _ in 0..250 {
            let mut bytes = content.clone().into_bytes();
            let at = rng.gen_range(0..bytes.len());
            let end = bytes.len().min(at + rng.gen_range(1..60));
            let damage = rng.gen_range(0..4);
            match damage {
                0 => bytes.truncate(at),
                1 => bytes[at] = b"<>;,\n\"[-e\0\xff"[rng.gen_range(0..11)],
                2 => drop(bytes.drain(at..end)),
                _ => bytes = [&bytes[..end], &bytes[at..]].concat(),
            }
            let read = contents(file, bytes).map(|contents| contents.records).unwrap_or_default();
            refused += usize::from(read.iter().all(|record| record.value.is_err()));
            for (record, whole) in read.iter().zip(sweeps()) {
                let Ok(trace) = &record.value else { continue };
                let db = trace.sweep().magnitudes_db();
                assert!(db.iter().all(|db| db.is_finite()));
                let mut kept = db[..db.len() - 1].iter().zip(whole.magnitudes_db());
                assert!(damage != 0 || kept.all(|(a, b)| (a - b).abs() < 1e-9), "{file}");
            }
        }
        assert!(refused > 0, "{file}");
    }
}
