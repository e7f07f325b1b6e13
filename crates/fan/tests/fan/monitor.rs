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

#[test]
fn integers_give_what_floats_give_on_any_thread() {
    let integers: Vec<i16> = sound("normal", 3).iter().map(|x| (x * 32_768.0) as i16).collect();
    let floats: Vec<f32> = integers.iter().map(|&x| f32::from(x) / 32_768.0).collect();
    let mut monitor = Monitor::new(MODEL.clone(), RATE_HZ).unwrap();
    let windows = std::thread::spawn(move || monitor.push(&integers).unwrap()).join().unwrap();
    assert_eq!(windows, monitored(&floats, RATE_HZ, 999)[..2]);
}

#[test]
fn unscaled_samples_are_refused_with_the_scale() {
    let refusal = Monitor::new(MODEL.clone(), RATE_HZ).unwrap().push(&[0.0, -312.0]).unwrap_err();
    assert!(
        refusal.to_string().contains("-312") && refusal.to_string().contains("±1"),
        "{refusal}"
    );
}

#[test]
fn refused_buffers_and_gaps_do_not_shift_later_windows() {
    let stream =
        wave([sound("normal", 5), sound("malfunction", 5)].concat()).resampled(44_100.0).unwrap();
    let expected = monitored(stream.samples(), 44_100.0, 4096);
    // The buffers are lost here and there, across the edge of a window, and for whole windows.
    for lost in [vec![3, 11, 12, 90], Vec::from_iter(85..118), Vec::from_iter(30..200)] {
        for refused in [false, true] {
            let (mut monitor, mut windows) =
                (Monitor::new(MODEL.clone(), 44_100.0).unwrap(), Vec::new());
            for (index, buffer) in stream.samples().chunks(4096).enumerate() {
                match lost.contains(&index) {
                    true if refused => drop(monitor.push(&[f32::NAN; 4096]).unwrap_err()),
                    true => windows.extend(monitor.skip(4096).unwrap()),
                    false => windows.extend(monitor.push(buffer).unwrap()),
                }
            }
            windows.extend(monitor.finish().unwrap());
            assert_eq!(windows.len(), expected.len());
            for (index, (window, whole)) in windows.iter().zip(&expected).enumerate() {
                let is_lost = match lost.len() {
                    4 => false,
                    33 => index == 1,
                    _ => index < 4,
                };
                assert_eq!(window.start_seconds, whole.start_seconds);
                assert_eq!(
                    window.diagnosis.label,
                    if is_lost { "unknown" } else { &whole.diagnosis.label }
                );
            }
        }
    }
}

#[test]
fn a_gap_of_a_year_is_one_unknown_window() {
    let (mut monitor, year) = (Monitor::new(MODEL.clone(), RATE_HZ).unwrap(), 365 * 86_400);
    assert_eq!(monitor.push(&sound("normal", 10)).unwrap()[7].state, Good);
    let gap = monitor.skip(year * 16_000).unwrap();
    assert_eq!((gap.len(), gap[0].state), (1, Unknown));
    assert_eq!(monitor.push(&sound("normal", 2)).unwrap()[0].start_seconds, 40.0 + year as f64);
    assert!(monitor.skip(u64::MAX).is_err());
}

#[test]
fn a_fault_that_comes_and_goes_raises_the_alarm_until_it_stays_away() {
    for (faulty, period) in [(2, 5), (1, 3), (1, 12), (3, 15)] {
        let mut alarm = Alarm::default();
        let states = Vec::from_iter(
            (0..200).map(|n| alarm.update(if n % period < faulty { Act } else { Good })),
        );
        assert!(states[3 * period..].iter().all(|&state| state == Act), "{faulty} of {period}");
        assert_eq!((0..60).map(|_| alarm.update(Good)).last(), Some(Good));
    }
    let mut alarm = Alarm::default();
    assert!((0..1000).all(|n| alarm.update(if n % 25 == 9 { Act } else { Good }) < Watch));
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
