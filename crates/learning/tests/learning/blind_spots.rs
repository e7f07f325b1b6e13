//! A model says good only where it could have found the fault.

use std::borrow::Cow;
use std::path::Path;

use trafodiag_diagnosis::*;
use trafodiag_learning::*;
use trafodiag_models::{ForestParams, KnnParams};

use crate::gauge::*;

/// A pipeline of 24 features of one unit, with a general floor of 30 under its threshold.
#[derive(Clone, Default)]
struct Wide;

#[derive(Debug, Default)]
#[expect(dead_code, reason = "only the card reads the fields")]
struct Settings {
    forest: ForestParams,
    neighbours: Option<KnnParams>,
}

impl NamedRecipe for Settings {}

impl Pipeline for Wide {
    const KIND: &'static str = "wide";
    const EXTENSIONS: &'static [&'static str] = &[];
    type Measurement = Vec<f64>;

    fn examine(&self, _: &History<'_, Vec<f64>>) -> Result<Vec<Indication>> {
        Ok(Vec::new())
    }
}

impl Trainable for Wide {
    type Input = Vec<f64>;
    type Recipe = Settings;
    type Extractor = ();
    type Details = ();
    type Fitted = TableClassifier;

    fn input<'a>(&self, history: &History<'a, Vec<f64>>) -> Result<Cow<'a, Vec<f64>>> {
        Ok(Cow::Borrowed(history.latest.value))
    }

    fn read_set(&self, _: &Path) -> Result<Dataset<Vec<f64>>> {
        Err(Error::other("it has no files"))
    }

    fn extractor(&self, _: &Settings, _: &Dataset<Vec<f64>>) -> Result<()> {
        Ok(())
    }

    fn feature_names(_: &()) -> Vec<String> {
        Vec::new()
    }

    fn observe(&self, _: &(), row: &Vec<f64>) -> Result<Observation> {
        Ok(Observation::single(row.clone()))
    }

    fn fit(&self, _: &Settings, set: &TrainingSet<'_, Self>) -> Result<TableClassifier> {
        TableClassifier::fit(ForestParams::extra_trees(25), &set.table()?, 0..24, set.seed)
    }

    fn familiarity(_: &Settings, _: &(), _: bool) -> FamiliarityParams {
        FamiliarityParams { standardise: false, least_distance: 30.0, ..Default::default() }
    }
}

/// Two rows of one offset lie about √48 ≈ 7 apart, and each unit of offset moves a row by √24 ≈ 5.
fn row(offset: f64, seed: u64) -> Vec<f64> {
    cloud([offset; 2], 12, seed).concat()
}

fn trained(examples: impl IntoIterator<Item = Example<Vec<f64>>>) -> Model<Wide> {
    let set = examples.into_iter().collect();
    Model::train(&Wide, &Settings::default(), &set, &TrainOptions::default()).unwrap()
}

fn healthy(count: u64) -> impl Iterator<Item = Example<Vec<f64>>> {
    (0..count).map(|seed| Example::new("normal", row(0.0, seed)))
}

#[test]
fn between_the_own_spread_and_the_alarm_lies_unknown() {
    let model = trained(healthy(30));
    let model = Model::<Wide>::from_bytes(&model.to_bytes().unwrap()).unwrap();
    let [near, between, far] =
        [0.0, 3.0, 9.0].map(|offset| model.diagnose(&row(offset, 100)).unwrap());
    assert_eq!((near.severity, far.severity), (Severity::Good, Severity::Watch));
    assert_eq!((between.severity, between.label.as_str()), (Severity::Unknown, "normal"));
    assert_eq!(between.indications[0].setting, Some(Setting::Reference));
    assert!(between.action.contains("other days"), "{between}");
}

#[test]
fn faults_among_the_references_are_left_out_and_named() {
    for (faults, seed) in [(1, 200), (3, 200), (3, 300)] {
        let odd = (0..faults).map(|fault| Example::new("normal", row(9.0, seed + fault)));
        let model = trained(healthy(20).chain(odd));
        let names: Vec<_> = model.notes().iter().map(|note| &note[..10]).collect();
        assert_eq!(names, ["example 21", "example 22", "example 23"][..faults as usize]);
        assert_eq!(model.classes()[0].examples, 20);
        assert_eq!(model.diagnose(&row(9.0, 400)).unwrap().label, ANOMALY);
    }
}

#[test]
fn a_fault_is_found_among_references_whose_features_are_scaled() {
    let mut set = set_of(&[("normal", HEALTHY)], 20, 1);
    set.examples
        .extend(cloud(WORN, 2, 1).into_iter().map(|point| Example::new("normal", vec![point])));
    let model = train::<1>(&set);
    assert_eq!(model.notes().len(), 2, "{:?}", model.notes());
    assert_eq!(model.diagnose(&vec![WORN]).unwrap().label, ANOMALY);
}

#[test]
fn a_second_condition_with_several_examples_is_kept() {
    let other_speed = (200..206).map(|seed| Example::new("normal", row(9.0, seed)));
    let model = trained(healthy(30).chain(other_speed));
    assert_eq!(model.notes(), [""; 0]);
    assert_eq!(model.diagnose(&row(9.0, 400)).unwrap().label, "normal");
}

#[test]
fn copies_neither_narrow_the_spread_nor_vouch_for_a_fault() {
    let fault = (0..6).map(|_| Example::new("normal", row(9.0, 200)));
    let model = trained(healthy(20).chain(healthy(20)).chain(fault));
    assert!(model.notes()[0].starts_with("copies of other examples, which count once: 25"));
    let severities = [0.0, 9.0].map(|offset| model.diagnose(&row(offset, 100)).unwrap().severity);
    assert_eq!(severities, [Severity::Good, Severity::Watch]);
}

#[test]
fn copies_across_groups_do_not_score_and_a_model_at_chance_is_never_good() {
    // The labels mean nothing, so only a copy on the other side of a split can give them away.
    for group in [|copy, _| Some(copy), |copy, seed| Some(copy * 10 + seed % 5), |_, _| None] {
        let examples = (0..3).flat_map(|copy: u64| {
            (0..60).map(move |seed: u64| {
                let mut example =
                    Example::new(["normal", "worn"][seed as usize % 2], row(0.0, seed));
                example.group = group(copy, seed).map(|group: u64| group.to_string());
                example
            })
        });
        let model = trained(examples);
        assert!(model.card().score.as_ref().unwrap().balanced_accuracy < 0.6, "{}", model.card());
        assert!(model.notes().iter().any(|note| note.contains("example 61, a copy of example 1")));
        let diagnosis = model.diagnose(&row(0.0, 0)).unwrap();
        assert_eq!((diagnosis.label.as_str(), diagnosis.severity), ("normal", Severity::Unknown));
        assert!(
            diagnosis.summary.contains("chance") && model.card().to_string().contains("chance")
        );
    }
}

#[test]
fn telling_other_faults_apart_does_not_earn_a_good() {
    let mut set = set_of(&[("normal", HEALTHY)], 20, 1);
    set.examples.extend(set_of(&[("worn", HEALTHY)], 200, 2).examples);
    set.examples.extend(set_of(&[("cracked", CRACKED)], 20, 3).examples);
    let card = train::<0>(&set).card().clone();
    assert!(
        card.score.as_ref().unwrap().balanced_accuracy > 0.6 && card.is_no_better_than_chance(),
        "{card}"
    );
}

#[test]
fn chance_allows_for_the_size_of_the_set() {
    // Two standard errors of the mean of two recalls of 50 examples each are 0.1.
    assert!(
        Score::could_be_chance(0.599, &[50, 50]) && !Score::could_be_chance(0.601, &[50, 0, 50])
    );
}

#[test]
fn a_state_lasts_if_it_fills_a_tenth_or_the_end() {
    let model = train::<0>(&four_classes(1));
    let is_found = |count: usize, worn: &[usize]| {
        let point = |window| if worn.contains(&window) { WORN } else { HEALTHY };
        model.diagnose(&(0..count).map(point).collect()).unwrap().severity == Severity::Act
    };
    assert!(is_found(5, &[4]) && is_found(10, &[0, 5]) && is_found(500, &[497, 498, 499]));
    assert!(!is_found(5, &[2]) && !is_found(10, &[9]) && !is_found(500, &[7, 8, 9, 10]));
}

#[test]
fn the_card_says_what_was_changed_and_the_seed() {
    let forest = ForestParams { trees: 7, ..ForestParams::default() };
    let options = TrainOptions { seed: 5, ..TrainOptions::default() };
    let recipe = Settings { forest, neighbours: None };
    let model = Model::train(&Wide, &recipe, &healthy(10).collect(), &options).unwrap();
    assert_eq!(model.card().method(), "default (changed): forest.trees = 7, seed 5");
    assert_eq!(trained(healthy(10)).card().method(), "default, seed 0");
    let swapped = Settings { neighbours: Some(KnnParams::default()), ..Settings::default() };
    assert_eq!(swapped.changes()[0], "neighbours = KnnParams");
}
