//! Pictures as an assessment hands them over: the other phases, and the charts.

use trafodiag_diagnosis::Severity::{self, Act, Good, Unknown, Watch};
use trafodiag_diagnosis::{Diagnosis, History, Measured, Pipeline, Plot, Record, Source, Subject};
use trafodiag_thermal::{Picture, Thermal};

use crate::blocks::Blocks;

/// A name of the form `part/file` gives the record a part.
fn record(name: &str, picture: Picture) -> Record<Picture> {
    let part = name.split_once('/').map(|(part, _)| Subject::part(part));
    Record::new(Source::file(name), Ok(picture)).of(part.unwrap_or_default())
}

/// Each picture shows the terminal of one phase at this temperature.
fn round(names: [&str; 3], terminals: [f32; 3]) -> Vec<Severity> {
    let records: Vec<_> = (0..3)
        .map(|n| {
            let frame = Blocks::new(15.0, 35.0).terminal(1, terminals[n]);
            record(
                names[n],
                frame.seen((150, 200), 1.0, (3.0 * n as f32, -5.0 * n as f32)).shot(n as u64),
            )
        })
        .collect();
    let round: Vec<_> = records.iter().filter_map(Measured::of).collect();
    let examine =
        |&latest| Thermal::default().examine(&History { round: &round, ..History::alone(latest) });
    round.iter().map(|latest| Diagnosis::of(examine(latest).unwrap()).severity).collect()
}

#[test]
fn the_phases_of_a_round_are_compared_whatever_they_are_called() {
    for names in [
        ["bushing A.csv", "bushing B.csv", "Bushing_c.csv"],
        ["H1.csv", "H2.csv", "H3.csv"],
        ["U.csv", "V.csv", "W.csv"],
        ["phase 1/IR_0017.csv", "phase 2/IR_0018.csv", "phase 3/IR_0021.csv"],
        ["2026-05-02 left.csv", "2026-05-02 middle.csv", "2026-05-02 right.csv"],
    ] {
        assert_eq!(round(names, [30.0, 31.0, 30.5]), [Good; 3], "{names:?}");
        assert_eq!(round(names, [22.0, 25.0, 22.0]), [Good, Watch, Good], "{names:?}");
        assert_eq!(round(names, [32.0, 40.0, 32.0]), [Good, Watch, Good], "{names:?}");
        assert_eq!(round(names, [50.0, 22.0, 50.0]), [Act, Good, Act], "{names:?}");
    }
}

#[test]
fn repeats_and_different_parts_do_not_clear_one_another() {
    for names in [["shot 1.csv", "shot 2.csv", "shot 3.csv"], ["HV A.csv", "LV B.csv", "tank.csv"]]
    {
        assert_eq!(round(names, [22.0; 3]), [Unknown; 3], "{names:?}");
    }
}

#[test]
fn a_picture_and_its_reference_are_small_share_a_scale_and_mark_the_same_place() {
    let today = Blocks::new(0.0, 40.0).terminal(0, 45.0);
    let today = record(
        "today.csv",
        today.seen((480, 640), 1.0, (0.0, 0.0)).with(3, 3, 1, 1, 400.0).shot(0),
    );
    let before = Blocks::new(30.0, 70.0).seen((150, 200), 1.0, (0.0, 20.0));
    let before = record("reference.csv", before.shot(1));
    let references = [Measured::of(&before).unwrap()];
    let history =
        History { references: &references, ..History::alone(Measured::of(&today).unwrap()) };
    let charts = Thermal::default().charts(&history).unwrap();
    assert_eq!(charts.len(), 2);
    assert_eq!(charts[0].colour_range, charts[1].colour_range);
    assert!(charts.iter().all(
        |chart| matches!(&chart.plot, Plot::Heatmap { values, .. } if values.dim() == (90, 120))
    ));
    let marks = |chart: usize| charts[chart].spots.iter();
    assert!(marks(0).any(|(x, y, _)| (179.0..205.0).contains(x) && (64.0..87.0).contains(y)));
    assert!(marks(1).any(|(x, y, _)| (35.0..45.0).contains(x) && (19.0..28.0).contains(y)));
    assert!(
        charts[0]
            .colour_range
            .is_some_and(|(low, high)| low <= 0.0 && (70.0..73.0).contains(&high))
    );
}
