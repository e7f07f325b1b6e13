//! Recordings of a computer fan and of weather.

use std::path::PathBuf;

use trafodiag_diagnosis::Severity;
use trafodiag_dsp::augment::Augmentation;
use trafodiag_dsp::{Waveform, noise};
use trafodiag_fan::{Fan, Recipe};
use trafodiag_learning::{Dataset, Example, Model, NamedRecipe};

use crate::{RATE_HZ, louder, train, wave};

struct Recordings {
    fans: Dataset<Waveform>,
    weather: Vec<Waveform>,
}

/// Shares of the clips that were left out.
#[derive(Debug, Default)]
struct Tally {
    /// By condition (as recorded, 12 dB louder, 12 dB quieter, in weather) and class (normal, faulty).
    right: [[usize; 2]; 4],
    good: [usize; 2],
    count: [usize; 2],
}

impl Tally {
    fn balanced_accuracies(&self) -> [f64; 4] {
        self.right.map(|[normal, faulty]| {
            (normal as f64 / self.count[0] as f64).midpoint(faulty as f64 / self.count[1] as f64)
        })
    }

    fn good_shares(&self) -> [f64; 2] {
        [0, 1].map(|class| self.good[class] as f64 / self.count[class] as f64)
    }
}

impl Recordings {
    fn read() -> Self {
        let data = data();
        let fan = Fan::default().with_noise_from(data.join("weather")).unwrap();
        let weather =
            fan.noise.iter().map(|recording| recording.resampled(RATE_HZ).unwrap()).collect();
        Self { fans: fan.read_set(&data.join("fan")).unwrap(), weather }
    }

    fn train_without(&self, runs: &[&str], recipe: &Recipe, healthy_only: bool) -> Model<Fan> {
        let kept = |example: &&Example<Waveform>| {
            !in_runs(example, runs) && (!healthy_only || example.label == "normal")
        };
        let copy = |example: &Example<Waveform>| {
            Example::new(&example.label, Waveform::clone(&example.load().unwrap()))
                .in_group(example.group.clone().unwrap())
        };
        train(recipe, &self.fans.examples.iter().filter(kept).map(copy).collect())
    }

    fn test(&self, model: &Model<Fan>, runs: &[&str], tally: &mut Tally) {
        let weather = Augmentation::RecordedNoise {
            recordings: self.weather.clone().into(),
            snr_db: 6.0..=6.0,
        };
        for (seed, example) in
            self.fans.examples.iter().enumerate().filter(|(_, example)| in_runs(example, runs))
        {
            let (clip, class) = (example.load().unwrap(), usize::from(example.label != "normal"));
            let clips = [
                louder(&clip, 0.0),
                louder(&clip, 12.0),
                louder(&clip, -12.0),
                weather.apply(&clip, seed as u64).unwrap().remove(0),
            ];
            let diagnoses: Vec<_> =
                model.diagnose_all(&clips).unwrap().into_iter().map(Result::unwrap).collect();
            for (right, diagnosis) in tally.right.iter_mut().zip(&diagnoses) {
                right[class] += usize::from(usize::from(diagnosis.label != "normal") == class);
            }
            tally.good[class] += usize::from(diagnoses[0].severity == Severity::Good);
            tally.count[class] += 1;
        }
    }

    fn assert_no_noise_is_good(&self, model: &Model<Fan>) {
        let stretches = |len| {
            self.weather
                .iter()
                .flat_map(move |recording| recording.samples().chunks_exact(len).take(24))
        };
        let mut sounds: Vec<Waveform> = stretches(80_000)
            .chain(stretches(24_000))
            .map(|samples| wave(samples.to_vec()))
            .collect();
        sounds.extend([louder(&wave(noise::white(80_000, 1)), -40.0), wave(vec![0.0; 80_000])]);
        for diagnosis in model.diagnose_all(&sounds).unwrap() {
            assert_ne!(diagnosis.unwrap().severity, Severity::Good);
        }
    }
}

pub fn data() -> PathBuf {
    PathBuf::from(std::env::var_os("TRAFODIAG_SHARED").expect("TRAFODIAG_SHARED is not set"))
        .join("data")
}

fn in_runs(example: &Example<Waveform>, runs: &[&str]) -> bool {
    runs.contains(&example.group.as_deref().unwrap())
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn unseen_runs_are_told_apart_at_any_gain_and_in_weather() {
    let recordings = Recordings::read();
    let unseen = ["run04", "run08", "run09", "run11"];
    for healthy_only in [false, true] {
        let (model, mut tally) =
            (recordings.train_without(&unseen, &Recipe::default(), healthy_only), Tally::default());
        recordings.test(&model, &unseen, &mut tally);
        let [recorded, louder, quieter, in_weather] = tally.balanced_accuracies();
        assert!(
            recorded >= 0.95 && louder == recorded && quieter == recorded && in_weather >= 0.9,
            "{tally:?}"
        );
        assert!(tally.good_shares()[0] >= 0.85 && tally.good[1] == 0, "{tally:?}");
        recordings.assert_no_noise_is_good(&model);
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn a_healthy_set_without_groups_raises_no_alarm_on_other_days() {
    let recordings = Recordings::read();
    let known = recordings
        .fans
        .examples
        .iter()
        .filter(|example| in_runs(example, &["run00", "run06", "run10"]));
    let set =
        known.map(|example| Example::new("normal", Waveform::clone(&example.load().unwrap())));
    let mut tally = Tally::default();
    recordings.test(
        &train(&Recipe::default(), &set.collect()),
        &["run01", "run02", "run04", "run09", "run11"],
        &mut tally,
    );
    assert!(tally.balanced_accuracies()[0] >= 0.95 && tally.good[1] == 0, "{tally:?}");
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn a_fault_that_starts_in_the_last_second_is_not_good() {
    let recordings = Recordings::read();
    let model = recordings.train_without(&["run04"], &Recipe::default(), true);
    let clips = |run: &'static str| {
        let own = recordings.fans.examples.iter().filter(move |example| in_runs(example, &[run]));
        own.map(|example| example.load().unwrap())
    };
    for run in ["run02", "run07", "run08"] {
        for (healthy, faulty) in clips("run04").zip(clips(run)) {
            let spliced = [&healthy.samples()[..64_000], &faulty.samples()[64_000..]].concat();
            assert_ne!(model.diagnose(&wave(spliced)).unwrap().severity, Severity::Good, "{run}");
        }
    }
}

/// Trains thirty models, and prints the figures of docs/fan.md.
#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn each_run_left_out_in_turn() {
    let recordings = Recordings::read();
    let runs: std::collections::BTreeSet<&str> =
        recordings.fans.examples.iter().filter_map(|example| example.group.as_deref()).collect();
    for (name, healthy_only, least) in
        [("default", false, 0.8), ("default", true, 0.9), ("paper", false, 0.0)]
    {
        let mut tally = Tally::default();
        for &run in &runs {
            let model =
                recordings.train_without(&[run], &Recipe::named(name).unwrap(), healthy_only);
            recordings.test(&model, &[run], &mut tally);
            recordings.assert_no_noise_is_good(&model);
            println!("  {run} {tally:?}");
        }
        let (accuracies, good) = (tally.balanced_accuracies(), tally.good_shares());
        println!(
            "{name}, healthy only {healthy_only}: as recorded, +12 dB, -12 dB, weather {accuracies:.3?}; healthy, faulty called good {good:.3?}"
        );
        assert!(accuracies[0] >= least);
    }
}
