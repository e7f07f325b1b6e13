use tempfile::tempdir;
use trafodiag_io::{Recording, Result, WaveformOptions};

use crate::{assert_refused, put};

const COUNT: usize = 200;

fn volts(index: usize) -> f64 {
    ((index * 37 % 101) as f64 - 50.0) / 64.0
}

/// A line for each sample at 1 MHz, from its index, its time in seconds and its value in volts.
fn rows(line: impl Fn(usize, f64, f64) -> String) -> String {
    (0..COUNT).map(|index| line(index, (index as f64 - 20.0) * 1e-6, volts(index)) + "\n").collect()
}

fn read_with(text: &str, options: &WaveformOptions) -> Result<Recording> {
    Recording::read(put(&tempdir().unwrap(), "scope.csv", text), options)
}

fn read(text: &str) -> Result<Recording> {
    read_with(text, &WaveformOptions::default())
}

fn at_rate(rate_hz: f64) -> WaveformOptions {
    WaveformOptions { rate_hz: Some(rate_hz), ..WaveformOptions::default() }
}

#[track_caller]
fn assert_is_the_signal(recording: Result<Recording>, channels: usize, what: &str) {
    let recording = recording.unwrap_or_else(|error| panic!("{what}: {error}"));
    let expected: Vec<_> = (0..COUNT).map(|index| volts(index) as f32).collect();
    assert_eq!((recording.waveform.rate_hz(), recording.channels), (1e6, channels), "{what}");
    assert_eq!(recording.waveform.samples(), expected, "{what}");
}

#[test]
fn every_layout_gives_the_same_signal() {
    let timed = rows(|_, t, v| format!("{t:.6e},{v}"));
    let indexed = rows(|n, _, v| format!("{n},{v},"));
    let bare = rows(|_, _, v| v.to_string());
    let beside =
        |n: usize| ["Record Length,200,Points", "Sample Interval,1e-6,s"].get(n).unwrap_or(&",,");
    let layouts = [
        ("", timed.clone(), 1),
        ("x-axis,1\nsecond,Volt\n", timed.clone(), 1),
        ("in s,C1 in V\n", timed.clone(), 1),
        (
            "LECROY,1,Waveform\nSegments,1,SegmentSize,200\n#1,1-Jan-2024 10:00:00,0\nTime,Ampl\n",
            timed.clone(),
            1,
        ),
        (
            "Record Length,Analog:200\nSample Interval,CH1:1e-6\nVertical Units,CH1:V\nSecond,Value\n",
            timed.clone(),
            1,
        ),
        (
            "Zeit;Kanal A;Kanal B\n(us);(mV);(V)\n\n",
            rows(|_, t, v| format!("{:.3};{};1", t * 1e6, v * 1e3).replace('.', ",")),
            2,
        ),
        (
            "Horizontal Units,ms\nVertical Units,mV\nTIME,CH1\n",
            rows(|_, t, v| format!("{:.4},{}", t * 1e3, v * 1e3)),
            1,
        ),
        ("Time(s),CH1mV\n", rows(|_, t, v| format!("{t:e},{}", v * 1e3)), 1),
        (
            "Header Size,4\nModel,DLM2000\nHResolution,1.0E-06\nTime,10:00:00\n",
            rows(|_, _, v| format!(",{v}")),
            1,
        ),
        ("Bay 2 (north)\nRate of rise: 3\nFs = 1 MHz\n", bare.clone(), 1),
        ("CH2,CH1,TIME\n", rows(|_, t, v| format!("0.5,{v},{t:e}")), 2),
        (
            "Scale,1\nDelay,0\nSample Interval,1e-6\nProbe,10\n,CH1\n",
            rows(|_, _, v| format!(",{v}")),
            1,
        ),
        ("CH1 (V)\tTime (s)\n", rows(|_, t, v| format!("{v}\t{t:e}")), 1),
        (",time_s,value\n", rows(|n, t, v| format!("{n},{t:e},{v}")), 1),
        ("# t  v\n", rows(|_, t, v| format!("  {t:.6}   {v}")), 1),
        ("", rows(|n, t, v| format!("{0},{t:.6},{v},,{0},{t:.6},0.5", beside(n))), 2),
        ("X,CH1,Start,Increment,\nSequence,Volt,-2e-5,1e-6\n", indexed.clone(), 1),
        ("Sample Rate,1MSa/s\nindex,CH1\n", indexed, 1),
        ("CH1(V),t0 = -2e-5s, tInc = 1e-06\n", bare.clone(), 1),
        ("Sampling Period,1.000e-06,\nWaveform Data,\n", bare.clone(), 1),
        ("# Sample rate (kHz): 1000\n", bare, 1),
    ];
    for (head, data, channels) in layouts {
        assert_is_the_signal(read(&format!("{head}{data}")), channels, head);
    }
}

#[test]
fn the_rate_option_serves_only_files_that_state_none() {
    let one_line = rows(|_, _, v| v.to_string()).replace('\n', ",");
    for text in [
        rows(|_, _, v| v.to_string()),
        rows(|_, _, v| format!("{v:.6}").replace('.', ",")),
        rows(|n, _, v| format!("{n},{v}")),
        rows(|_, t, v| format!("{:.3},{v}", t * 1e3)),
        one_line,
    ] {
        assert_refused(read(&text), &["no sample rate", "SampleRate"]);
        assert_is_the_signal(read_with(&text, &at_rate(1e6)), 1, &text);
    }
    let stated = format!("t (s),v\n{}", rows(|_, t, v| format!("{t:e},{v}")));
    assert_is_the_signal(read_with(&stated, &at_rate(5.0)), 1, "a stated rate");
}

#[test]
fn channels_are_counted_from_one_without_the_time() {
    let text = rows(|_, t, v| format!("{t:e},0.5,{v}"));
    let channel =
        |channel| read_with(&text, &WaveformOptions { channel, ..WaveformOptions::default() });
    assert_is_the_signal(channel(2), 2, "the second channel");
    assert_refused(channel(3), &["channel 3", "has 2"]);
}

#[test]
fn a_lost_or_repeated_row_is_refused_wherever_it_is() {
    for head in ["", "Increment,1e-6\nSequence,V\n"] {
        let text = rows(
            |n, t, v| if head.is_empty() { format!("{t:.6},{v}") } else { format!("{n},{v}") },
        );
        let lines: Vec<_> = text.lines().collect();
        for at in [1, 2, 57, 100, COUNT - 2] {
            let line = format!("line {}", at + 1 + head.lines().count());
            let lost = [&lines[..at], &lines[at + 1..]].concat().join("\n");
            assert_refused(read(&format!("{head}{lost}\n")), &[&line, "evenly spaced"]);
            let repeated = [&lines[..at], &lines[at - 1..]].concat().join("\n");
            assert_refused(read(&format!("{head}{repeated}\n")), &[&line, "evenly spaced"]);
        }
    }
}

#[test]
fn times_that_restart_fall_or_stand_still_are_never_taken_for_a_channel() {
    for head in ["", "Time,CH1\n", "t,v\n"] {
        for time in
            [|n| (n % 50) as f64 * 1e-6, |n| (COUNT - n) as f64 * 1e-6, |n| (n * n) as f64 * 1e-6]
        {
            let text = head.to_owned() + &rows(|n, _, v| format!("{:e},{v}", time(n)));
            assert_refused(read_with(&text, &at_rate(1e6)), &["time"]);
        }
    }
    assert_refused(
        read_with(&format!("Time,CH1\n{}", rows(|_, _, v| format!("0.0,{v}"))), &at_rate(1e6)),
        &["do not rise"],
    );
}

#[test]
fn times_rounded_in_print_give_the_round_rate() {
    for (rate_hz, decimals) in
        [(44_100.0, 6), (44_100.0, 5), (16_000.0, 4), (8000.0, 4), (96_000.0, 5)]
    {
        let line = |n: usize| format!("{:.decimals$},{}\n", n as f64 / rate_hz, volts(n));
        let text = format!("t (s),v\n{}", (0..8000).map(line).collect::<String>());
        assert_eq!(read(&text).unwrap().waveform.rate_hz(), rate_hz);
    }
}

#[test]
fn doubtful_exports_are_refused_or_noted() {
    let timed = rows(|_, t, v| format!("{t:e},{v}"));
    assert_refused(
        read(&format!("Record Length,500\nTIME,CH1\n{timed}")),
        &["cut short", "200 of the 500"],
    );
    assert_refused(read(&format!("Time (min),CH1\n{timed}")), &["min", "unit of time"]);
    assert_refused(read(&format!("Time (s),CH1 (dBV)\n{timed}")), &["dBV"]);
    assert_refused(read(&format!("Horizontal Units,Hz\nTIME,CH1\n{timed}")), &["Hz"]);
    assert_refused(read(&timed.replacen(",0.375", ",∞", 1)), &["line 3", "∞"]);
    assert_refused(
        read(&format!("Time (s)\n{}", rows(|_, t, _| t.to_string()))),
        &["0 columns of samples"],
    );
    assert!(read(&timed).unwrap().notes[0].contains("taken as seconds"));
    let late = read(&format!("t (s),v\n-2.1e-5,\n{timed}1.8e-4,\n1.81e-4,\n")).unwrap();
    assert!(late.waveform.samples().len() == COUNT && late.notes[0].contains("first 1 and last 2"));
}
