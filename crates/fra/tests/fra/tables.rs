use trafodiag_fra::Sweep;

use crate::{WINDING, assert_mentions, read};

const POINTS: [(f64, f64, f64); 5] = [
    (20.0, -20.5, -80.25),
    (500.0, -61.25, -45.5),
    (12500.0, -30.75, 10.5),
    (250000.0, -44.5, 120.75),
    (2000000.0, -12.25, -170.5),
];

fn rows(row: impl Fn(f64, f64, f64) -> String) -> Vec<String> {
    POINTS.iter().map(|&(hz, db, degrees)| row(hz, db, degrees) + "\n").collect()
}

#[track_caller]
fn assert_points(content: impl AsRef<[u8]>, has_phase: bool) {
    let sweep = read("sweep.csv", content).unwrap();
    assert_eq!((sweep.frequencies_hz().len(), sweep.phases_deg().is_some()), (5, has_phase));
    for (i, (hz, db, degrees)) in POINTS.into_iter().enumerate() {
        let phase = sweep.phases_deg().map_or(degrees, |phases| phases[i]);
        let errors =
            [sweep.frequencies_hz()[i] / hz - 1.0, sweep.magnitudes_db()[i] - db, phase - degrees];
        assert!(errors.iter().all(|error| error.abs() < 1e-9), "{sweep:?}");
    }
}

#[test]
fn headers_and_notes_as_programs_write_them() {
    let plain = rows(|hz, db, degrees| format!("{hz},{db},{degrees}")).concat();
    for header in [
        "",
        "Frequency,Magnitude,Phase\n",
        "Frequency,Level,Phase\n",
        "f [Hz],Mag [dB],Phi [°]\n",
        "FREQ_HZ,GAIN_DB,PHASE_DEG\n",
        "Freq(Hz),S21(DB),S21(DEG)\n",
        "freq,dbS21,angS21\n",
        "Frequenz,Betrag,Winkel\nHz,dB,°\n",
        "Frequency (Hz),Phase A (dB),Phase A (deg)\n",
        "Frequency (Hz),Attenuation (dB),Phase\n",
        "Transformer,T1\nSerial,12345\nStart frequency,20\nPoints,5\n\nFrequency,Amplitude,Angle\n",
    ] {
        assert_points(format!("{header}{plain}"), true);
    }
}

#[test]
fn units_order_and_further_columns_are_honoured() {
    let with = |header: &str, rows: Vec<String>| format!("{header}\n{}", rows.concat());
    let ratio = |db: f64| 10_f64.powf(db / 20.0);
    let in_khz = rows(|hz, db, _| format!("{};{db}", hz / 1e3).replace('.', ","));
    assert_points(with("Frequency (kHz);Magnitude (dB)", in_khz.clone()), false);
    assert_points(with("f/kHz;dB", in_khz.into_iter().rev().collect()), false);
    let turned =
        rows(|hz, db, degrees| format!("{}\t{}\t{}", degrees.to_radians(), ratio(db), hz / 1e6));
    assert_points(with("Phase (rad)\tRatio (V/V)\tFrequency (MHz)", turned), true);
    assert_points(
        with("Frequency,Attenuation (dB)", rows(|hz, db, _| format!("{hz},{}", -db))),
        false,
    );
    let wide = rows(|hz, db, degrees| format!("7,{hz},-1.5,{db},{degrees},900.5,3.5"));
    assert_points(
        with("Tap,Freq,S11 (dB),S21 (dB),S21 (deg),Impedance (Ω),Impedance phase", wide),
        true,
    );
    let parts = rows(|hz, db, degrees| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        format!("{hz},{},{}", ratio(db) * cos, ratio(db) * sin)
    });
    assert_points(with("Frequency,Real,Imaginary", parts), true);
}

#[test]
fn utf16_with_windows_line_ends_reads_the_same() {
    let body = rows(|hz, db, degrees| format!("{hz}\t{db}\t{degrees}\r")).concat();
    let text = format!("\u{feff}Frequency (Hz)\tMagnitude (dB)\tPhase (°)\r\n{body}");
    assert_points(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), true);
}

#[test]
fn doubt_and_damage_are_refused_with_their_cause() {
    let two = rows(|hz, db, _| format!("{hz},{db}")).concat();
    let three = rows(|hz, db, degrees| format!("{hz},{db},{degrees}")).concat();
    for (content, words) in [
        (rows(|hz, db, _| format!("{},{db}", hz / 1e3)).concat(), "may be Hz, kHz or MHz"),
        (rows(|hz, db, _| format!("{hz},{}", -db)).concat(), "leaves their unit in doubt"),
        (
            rows(|hz, db, degrees| format!("{hz},{degrees},{db}")).concat(),
            "leaves their unit in doubt",
        ),
        (format!("Frequency (rpm),Magnitude\n{two}"), "\"rpm\" is not a known unit"),
        (format!("Frequency,Magnitude (furlong)\n{two}"), "\"furlong\" is not a known unit"),
        (format!("Frequency,H1 (dB),H3 (dB)\n{three}"), "found 2 traces"),
        (format!("Time (s),Volts\n{two}"), "need a frequency and a magnitude"),
        (format!("{two}{two}"), "20 Hz after 2000000 Hz at point 6"),
        (two.replace("-30.75", "NaN"), "line 3"),
    ] {
        assert_mentions(read("sweep.csv", content).unwrap_err(), words);
    }
}

#[test]
fn a_written_sweep_reads_back_exactly() {
    let folder = tempfile::tempdir().unwrap();
    WINDING.sweep().write_csv(folder.path().join("a.csv")).unwrap();
    assert_eq!(
        Sweep::read(folder.path().join("a.csv"), &Default::default()).unwrap(),
        WINDING.sweep()
    );
}

#[test]
fn values_in_memory_are_checked_too() {
    let refusal = |hz: &[f64], db: &[f64]| Sweep::new(hz.into(), db.into(), None).unwrap_err();
    assert_mentions(refusal(&[1.0, 2.0], &[0.0, f64::INFINITY]), "inf dB at point 2");
    assert_mentions(refusal(&[1.0, -2.0], &[0.0, 0.0]), "-2 Hz at point 2");
    assert_mentions(refusal(&[1.0, 2.0], &[0.0]), "2 frequencies and 1 magnitudes");
    assert_mentions(refusal(&[], &[]), "no points");
    let seam = Sweep::new(vec![1.0, 2.0, 2.0, 3.0], vec![-1.0, -2.0, -2.1, -3.0], None).unwrap();
    assert_eq!(seam.magnitudes_db(), [-1.0, -2.0, -3.0]);
}
