//! The monitor and its alarm.

use trafodiag_diagnosis::Severity::{self, Act, Good, Unknown, Watch};
use trafodiag_fan::{Alarm, Monitor, MonitoredWindow};

use crate::{MODEL, RATE_HZ, clip, wave};

fn sound(label: &str, clips: u64) -> Vec<f32> {
    (300..300 + clips).flat_map(|take| clip(label, take).into_samples()).collect()
}

fn monitored(samples: &[f32], rate_hz: f64, chunk: usize) -> Vec<MonitoredWindow> {
    let mut monitor = Monitor::new(MODEL.clone(), rate_hz).unwrap();
    let mut windows: Vec<_> =
        samples.chunks(chunk).flat_map(|chunk| monitor.push(chunk).unwrap()).collect();
    windows.extend(monitor.finish().unwrap());
    windows
}

#[test]
fn any_chunking_gives_the_windows_of_the_whole_recording() {
    let recording = wave(sound("malfunction", 3)).resampled(44_100.0).unwrap();
    let expected = monitored(recording.samples(), 44_100.0, usize::MAX);
    assert_eq!(
        expected.iter().map(|window| window.start_seconds).collect::<Vec<_>>(),
        [0.0, 5.0, 10.0]
    );
    for chunk in [1, 441, 16_385, 220_500] {
        assert_eq!(monitored(recording.samples(), 44_100.0, chunk), expected);
    }
    let second = recording.resampled(RATE_HZ).unwrap().samples()[80_000..160_000].to_vec();
    assert_eq!(expected[1].diagnosis, MODEL.diagnose(&wave(second)).unwrap());
}

#[test]
fn a_fault_raises_the_alarm_and_a_dead_microphone_does_not_clear_it() {
    let stream = [sound("normal", 10), sound("malfunction", 5), vec![0.0; 480_000]].concat();
    let windows = monitored(&stream, RATE_HZ, 4096);
    assert_eq!(windows[7].state, Good);
    assert_eq!(windows.iter().position(|window| window.alarm), Some(10));
    assert!(
        windows[12..].iter().all(|window| window.diagnosis.severity == Unknown && window.alarm)
    );
}

#[test]
fn bad_streams_are_refused() {
    for rate_hz in [8000.0, 0.0, f64::NAN] {
        assert!(Monitor::new(MODEL.clone(), rate_hz).is_err());
    }
    let mut monitor = Monitor::new(MODEL.clone(), RATE_HZ).unwrap();
    assert!(monitor.push(&[0.0, f32::NAN]).is_err());
    assert_eq!(monitor.push(&[0.1; 1600]).unwrap(), []);
    assert!(monitor.finish().unwrap_err().to_string().contains("0.100 s"));
    assert!(Alarm::new(0, 1).is_err());
}

fn states(windows: &[Severity]) -> Vec<Severity> {
    let mut alarm = Alarm::new(3, 2).unwrap();
    [Good, Good].iter().chain(windows).map(|&window| alarm.update(window)).skip(2).collect()
}

#[test]
fn the_alarm_needs_several_windows_to_rise_and_to_clear() {
    assert_eq!(states(&[Act, Good, Act, Good, Good, Act]), [Good; 6]);
    assert_eq!(states(&[Act, Watch, Good, Act, Act]), [Good, Good, Good, Watch, Act]);
    assert_eq!(
        states(&[Act, Act, Act, Good, Unknown, Good, Good])[2..],
        [Act, Act, Act, Act, Good]
    );
    assert_eq!(states(&[Act, Act, Act, Good, Good, Act])[4..], [Good, Good]);
    assert_eq!(states(&[Unknown; 3]), [Good, Good, Unknown]);
}
