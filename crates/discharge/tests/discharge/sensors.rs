use trafodiag_diagnosis::Result;
use trafodiag_discharge::{Discharge, Recipe, Sensor, Waveform};
use trafodiag_dsp::Fir;
use trafodiag_learning::{Dataset, Example, Model, TrainOptions, Trainable};

use crate::{MODEL, evidence, simulated, train};

/// A sensor that peaks at 60 kHz and loses 18 dB from there to 500 kHz.
fn sensor() -> Sensor {
    Sensor::new(vec![(0.0, 74.0), (60e3, 80.0), (500e3, 62.0)]).unwrap()
}

fn through_sensor(record: &Waveform) -> Waveform {
    let db = |hz: f64| if hz < 60e3 { hz / 10e3 - 6.0 } else { -18.0 * (hz - 60e3) / 440e3 };
    let response = Fir::from_response(401, 1e6, |hz| 10f64.powf(db(hz) / 20.0)).unwrap();
    Waveform::new(response.filter(record.samples()).unwrap(), 1e6).unwrap()
}

fn read(text: &str) -> Result<Sensor> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sensor.csv");
    std::fs::write(&path, text).unwrap();
    Sensor::read(path, &Default::default())
}

#[test]
fn compensation_makes_another_sensor_familiar() {
    let record = through_sensor(&simulated("none", 1));
    let healthy = (10..40).map(|seed| Example::new("none", simulated("none", seed))).collect();
    let model = train(Recipe::default(), &healthy);
    assert!(!model.diagnose(&record).unwrap().familiar);
    let diagnosis = model.diagnose(&sensor().compensate(&record).unwrap()).unwrap();
    assert_eq!((diagnosis.label.as_str(), diagnosis.familiar), ("none", true));
}

#[test]
fn a_model_remembers_its_sensor() {
    let example = |label, seed| Example::new(label, through_sensor(&simulated(label, seed)));
    let set: Dataset<Waveform> =
        (0..4).flat_map(|seed| [example("none", seed), example("surface", seed)]).collect();
    let settings = Discharge { sensor: Some(sensor()), ..Discharge::default() };
    let model =
        Model::train(&settings, &Recipe::default(), &set, &TrainOptions::default()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    model.save(folder.path().join("model")).unwrap();
    let loaded = Model::<Discharge>::load(folder.path().join("model")).unwrap();

    let flat = simulated("surface", 9);
    let compensated =
        Discharge::default().observe(loaded.extractor(), &through_sensor(&flat)).unwrap();
    let wanted = Discharge::default().observe(MODEL.extractor(), &flat).unwrap();
    let difference = compensated.features - wanted.features;
    let named = Discharge::feature_names(MODEL.extractor()).len();
    assert!(difference.iter().take(named).all(|db| db.abs() < 0.5), "{difference}");
    let diagnosis = loaded.diagnose(&through_sensor(&flat)).unwrap();
    assert!(evidence(&diagnosis, "note").note.contains("trained with"));
}

#[test]
fn a_table_reads_alike_however_it_is_saved() {
    for text in [
        "0,74\n60000,80\n500000,62\n",
        "\u{feff}R15 calibration\r\n\r\nFrequency (kHz);Sensitivity (dB re 1 V/(m/s))\r\n500;62,0\r\n60;80,0\r\n0;74,0\r\n",
        "point\tfreq_MHz\tphase\tdB\n1\t0\t5\t74\n2\t0.06\t9\t80\n3\t0.5\t2\t62\n",
    ] {
        assert_eq!(read(text).unwrap(), sensor(), "{text}");
    }
}

#[test]
fn a_table_that_would_be_misread_is_refused() {
    for (text, cause) in [
        ("1000\n2000\n3000\n", "sensitivity in dB"),
        ("f (Hz),sensitivity (mV/Pa)\n1000,3\n2000,4\n", "sensitivity in dB"),
        ("Hz,dB\n1000,3\n1000,4\n", "two levels at 1000 Hz"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("sensor.csv"), "{message}");
    }
    let in_unstated_khz = read("20,60\n150,70\n400,50\n").unwrap();
    assert!(
        in_unstated_khz.compensate(&simulated("none", 1)).unwrap_err().to_string().contains("kHz")
    );
}
