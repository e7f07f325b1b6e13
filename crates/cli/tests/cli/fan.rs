//! `fan monitor`, and the fan's own options.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::Value;
use trafodiag::dsp::Waveform;
use trafodiag::io::write_wav;
use trafodiag::{Fan, Simulator};

use crate::Folder;

const RATE_HZ: f64 = 16_000.0;

fn sound(label: &str, takes: std::ops::Range<u64>) -> Vec<f32> {
    takes.flat_map(|take| Fan::default().simulate(label, 3, take).unwrap().into_samples()).collect()
}

fn write(folder: &Folder, name: &str, samples: Vec<f32>) {
    folder.write(name, "");
    write_wav(folder.path(name), &Waveform::new(samples, RATE_HZ).unwrap()).unwrap();
}

fn with_healthy_recording() -> Folder {
    let folder = Folder::new();
    write(&folder, "set/normal/minute.wav", sound("normal", 0..15));
    folder
}

#[test]
fn monitor_raises_the_alarm_on_a_file() {
    let folder = with_healthy_recording();
    write(&folder, "day.wav", [sound("normal", 20..25), sound("malfunction", 300..305)].concat());
    let lines = folder.ok("fan monitor day.wav --reference set --rise 2 --json").lines();
    assert_eq!(lines.len(), 8);
    assert_eq!((&lines[0]["input"], &lines[0]["severity"]), (&"day.wav".into(), &"good".into()));
    assert_eq!(lines.iter().find(|line| line["alarm"] == true).unwrap()["start_seconds"], 25.0);
    assert!(folder.ok("fan monitor day.wav --reference set").stdout.contains("watch: ALARM"));
}

#[test]
fn monitor_answers_a_pipe_window_by_window() {
    let folder = with_healthy_recording();
    folder.ok("fan train set --model fan.model");
    assert_eq!(folder.run("fan monitor - --model fan.model").status, Some(2));
    let mut command = folder.command("fan monitor - --model fan.model --rate 16000 --json");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (samples, severity) in [(sound("normal", 20..22), "good"), (vec![0.0; 80_000], "unknown")] {
        let pcm =
            samples[..80_000].iter().flat_map(|sample| ((sample * 32_767.0) as i16).to_le_bytes());
        input.write_all(&pcm.collect::<Vec<u8>>()).unwrap();
        let line: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        assert_eq!(line["severity"], severity);
    }
    drop(input);
    assert!(lines.next().is_none() && child.wait().unwrap().success());
}

#[test]
fn monitor_and_diagnose_judge_every_channel() {
    let folder = with_healthy_recording();
    let (left, right) = (sound("normal", 20..24), sound("malfunction", 300..304));
    let rows: Vec<String> =
        left.iter().zip(right).map(|(left, right)| format!("{left},{right}\n")).collect();
    folder.write("both.csv", rows.concat());
    for task in ["monitor", "diagnose"] {
        let lines =
            folder.ok(&format!("fan {task} both.csv --rate 16000 --reference set --json")).lines();
        let worst = |input: &str| {
            let of_channel = lines.iter().filter(|line| line["input"] == input);
            of_channel.map(|line| line["severity"] == "watch").max()
        };
        assert_eq!(
            [worst("both.csv[channel 1]"), worst("both.csv[channel 2]")],
            [Some(false), Some(true)]
        );
    }
}

#[test]
fn a_faulty_reference_is_named() {
    let folder = with_healthy_recording();
    for take in 20..26 {
        write(&folder, &format!("set/normal/{take}.wav"), sound("normal", take..take + 1));
    }
    write(&folder, "set/normal/odd.wav", sound("malfunction", 101..102));
    write(&folder, "today.wav", sound("malfunction", 301..302));
    let ran = folder.ok("fan diagnose today.wav --reference set");
    assert!(ran.stderr.contains("odd.wav is unlike the other healthy examples"), "{ran:?}");
}

#[test]
fn noise_that_cannot_be_read_is_named() {
    let folder = with_healthy_recording();
    folder.write("weather/rain.wav", "not a sound");
    let ran = folder.run("fan train set --model fan.model --noise weather");
    assert!(ran.status == Some(1) && ran.stderr.contains("rain.wav"), "{ran:?}");
}
