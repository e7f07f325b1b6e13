//! Files as instruments exported them.

use std::path::Path;

use trafodiag_io::{Recording, WaveformOptions};

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn real_exports_read_to_their_known_values() {
    let shared = std::env::var_os("TRAFODIAG_SHARED").expect("TRAFODIAG_SHARED is set");
    // The samples, channels and rate, and one sample's position and value.
    let known = [
        ("picoscope_1ch.csv", 7817, 1, 781_250.0, 0, -0.000_457_78),
        ("rigol_ds1054z_4ch.csv", 1200, 4, 2e9, 0, 3.28),
        ("rigol_ds1102e_seconds.csv", 600, 2, 5e5, 0, -1.28),
        ("tektronix_tds1012b.csv", 2500, 1, 5e5, 0, -0.0092),
        ("tektronix_mso3012.csv", 10_000, 2, 25e6, 0, -0.001_906_25),
        ("pcm8_stereo.wav", 800, 2, 8000.0, 0, 0.0625),
        ("float32_stereo.wav", 441, 2, 44_100.0, 1, 0.050_118_7),
        ("rf64.wav", 4410, 1, 44_100.0, 0, 0.004_441_56),
        ("pcm24_extensible.wav", 4, 1, 192_000.0, 1, 0.500_002),
    ];
    for (name, count, channels, rate_hz, position, value) in known {
        let path = Path::new(&shared).join("samples").join(name);
        let read = Recording::read(path, &WaveformOptions::default()).unwrap();
        let samples = read.waveform.samples();
        assert_eq!(
            (samples.len(), read.channels, read.waveform.rate_hz()),
            (count, channels, rate_hz),
            "{name}"
        );
        assert!((samples[position] / value - 1.0).abs() < 1e-5, "{name}: {}", samples[position]);
        assert!(read.notes.is_empty(), "{name}: {:?}", read.notes);
    }
}
