use num_complex::Complex64;
use trafodiag_fra::{Sweep, SweepPair};
use trafodiag_io::{Limits, ReadOptions};

use crate::{WINDING, assert_mentions, read};

const PLAIN: &str = "# Hz S DB R 50\n1000 -1 0 -20 90 -7 0 -1 0\n2000 -1 0 -40 -45 -7 0 -1 0\n";
const VERSION_2: &str = "[Version] 2.0\n# Hz S DB\n[Number of Ports] 2\n[Two-Port Data Order] 12_21\n\
    [Number of Frequencies] 2\n[Reference]\n50\n50\n[Network Data]\n1000 -1 0 -7 0\n-20 90 -1 0\n\
    2000 -1 0 -7 0 -40 -45 -1 0\n[Noise Data]\n3000 .7 .64 69 19\n[End]\n";

#[track_caller]
fn assert_plain(name: &str, content: impl AsRef<[u8]>) {
    let sweep = read(name, content).unwrap();
    let found =
        [sweep.frequencies_hz(), sweep.magnitudes_db(), sweep.phases_deg().unwrap()].concat();
    let expected = [1000.0, 2000.0, -20.0, -40.0, 90.0, -45.0];
    let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(found.len() == expected.len() && is_close, "{found:?}");
}

#[test]
fn every_format_unit_and_version_gives_the_same_sweep() {
    assert_plain("a.s2p", PLAIN);
    assert_plain("A.S2P", "  # khz s ma r 75\n1 1 0 .1 90 1 0 1 0\n2\t1 0 1e-2 -45 1 0 1 0");
    assert_plain(
        "a.s2p",
        "#RI MHz\n.001 1 0 0 .1 1 0 1 0\n.002 1 0 .00707107 -.00707107 1 0 1 0\n",
    );
    assert_plain("a.s2p", "#\n1e-6 1 0 0,1 90 1 0 1 0\n# Hz DB\n2e-6 1 0 +0,01 -45 1 0 1 0\n");
    assert_plain("a.s2p", format!("{PLAIN}1500 .7 .64 69 .38\n9000 2.7 .46 -33 .40\n"));
    assert_plain(
        "a.s2p",
        "# Hz DB\n2000 0 0 -40 -45 0 0 0 0\n1000 0 0 -20 90 0 0 0 0\n0 0 0 0 0 0 0 0 0\n",
    );
    assert_plain("a.ts", VERSION_2);
    assert_plain("a.s2p", VERSION_2.to_uppercase());
    let lower = "[Version] 2.0\n# Hz DB\n[Two-Port Data Order] 12_21\n[Matrix Format] Lower\n[Network Data]\n\
        1000 -1 0 -20 90 -1 0\n2000 -1 0 -40 -45 -1 0\n";
    assert_plain("a.ts", lower);
}

#[test]
fn comments_encodings_and_line_ends_change_nothing() {
    let commented = PLAIN.replace('\n', " ! 5 µH # GHz RI [End]\n\n! 3 0 0 0 0 0 0 0 0\n");
    assert_plain("a.s2p", &commented);
    assert_plain("a.s2p", commented.chars().map(|c| c as u8).collect::<Vec<u8>>());
    assert_plain("a.s2p", format!("\u{feff}{}", commented.replace('\n', "\r\n")));
    assert_plain("a.s2p", commented.replace('\n', "\r"));
    let utf16 = format!("\u{feff}{commented}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    assert_plain("a.s2p", utf16);
}

#[test]
fn damage_is_refused_with_its_cause_and_line() {
    for (name, content, words) in [
        ("a.s2p", PLAIN.replace("-40", "NaN"), "line 3: found \"NaN\""),
        ("a.s2p", PLAIN.replace("-20 ", ""), "line 2: found 8 numbers"),
        ("a.s2p", PLAIN.replace("-20 90 ", ""), "line 3: found 16 numbers"),
        ("a.s2p", PLAIN[..PLAIN.len() - 11].into(), "cut short"),
        (
            "a.s2p",
            PLAIN.replace("# Hz S DB R 50\n", ""),
            "line 1: found data, but need an option line",
        ),
        ("a.s2p", PLAIN.replace(" S ", " Z "), "found Z parameters"),
        ("a.s2p", PLAIN.replace("Hz", "rpm"), "`RPM`"),
        ("a.s2p", format!("{PLAIN}{PLAIN}"), "1000 Hz after 2000 Hz at point 3"),
        ("a.s2p", "# Hz S DB\n".into(), "no points"),
        ("a.s1p", PLAIN.into(), "1-port"),
        ("a.ts", VERSION_2.replace("Ports] 2", "Ports] 4"), "4-port"),
        ("a.ts", VERSION_2.replace("cies] 2", "cies] 3"), "found 2 points"),
        ("a.frax", PLAIN.into(), ".frax"),
        ("a.SFRA", PLAIN.into(), ".sfra"),
    ] {
        assert_mentions(read(name, content).unwrap_err(), words);
    }
}

#[test]
fn a_sweep_past_the_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [touchstone, table] = ["a.s2p", "a.csv"].map(|name| folder.path().join(name));
    std::fs::write(&touchstone, PLAIN).unwrap();
    WINDING.sweep().write_csv(&table).unwrap();
    let limits = Limits { sweep_points: 1, ..Limits::default() };
    for path in [touchstone, table] {
        let error =
            Sweep::read(path, &ReadOptions { limits, ..ReadOptions::default() }).unwrap_err();
        assert_mentions(error, "points is over the limit of 1");
    }
}

/// A series impedance between two shunt capacitances, by its chain matrix, between two resistances.
fn pi_network(hz: f64, [r1, r2]: [f64; 2]) -> [Complex64; 4] {
    let s = Complex64::new(0.0, std::f64::consts::TAU * hz);
    let (z, y1, y2) = (30.0 + s * 1e-4, s * 2e-9, s * 5e-10);
    let (a, b, c, d) = (1.0 + z * y2, z, y1 + y2 + y1 * y2 * z, 1.0 + z * y1);
    let sum = a * r2 + b + c * r1 * r2 + d * r1;
    let through = 2.0 * (r1 * r2).sqrt() / sum;
    [
        (a * r2 + b - c * r1 * r2 - d * r1) / sum,
        through,
        through,
        (b - a * r2 - c * r1 * r2 + d * r1) / sum,
    ]
}

#[test]
fn all_four_parameters_across_another_resistance_are_converted_to_50_ohms() {
    let hz = [1e3, 1e5, 1e6, 2e6];
    for (header, ohms) in [
        ("# Hz S RI R 75\n", [75.0, 75.0]),
        ("[Version] 2.0\n# Hz S RI\n[Reference] 75\n25\n[Network Data]\n", [75.0, 25.0]),
    ] {
        let row = |hz| {
            format!(
                "{hz} {}\n",
                pi_network(hz, ohms).map(|s| format!("{} {}", s.re, s.im)).join(" ")
            )
        };
        let sweep = read("a.s2p", format!("{header}{}", hz.map(row).concat())).unwrap();
        assert_eq!(sweep.resistance_ohm(), 50.0);
        for (hz, db) in hz.into_iter().zip(sweep.magnitudes_db()) {
            assert!((db - 20.0 * pi_network(hz, [50.0; 2])[1].norm().log10()).abs() < 1e-9);
        }
    }
}

#[test]
fn s21_alone_across_75_ohms_is_compared_only_with_its_like() {
    assert_eq!(read("a.s2p", PLAIN.replace("R 50", "R75")).unwrap().resistance_ohm(), 75.0);
    let folder = tempfile::tempdir().unwrap();
    WINDING.sweep().measured_across(75.0).write_csv(folder.path().join("a.csv")).unwrap();
    let at_75 = Sweep::read(folder.path().join("a.csv"), &ReadOptions::default()).unwrap();
    let error = SweepPair::new(WINDING.sweep(), at_75.clone()).unwrap_err();
    assert_mentions(error, "across 75 Ω and a reference across 50 Ω");
    assert!(SweepPair::new(at_75.clone(), at_75).is_ok());
}
