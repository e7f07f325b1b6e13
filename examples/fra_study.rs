//! The FRA paper's study: its bands and patterns, one forest for each index, their errors, and
//! case studies.
//!
//!     cargo run --release --example fra_study -- [SET] [--out FILE]

mod common;

use std::collections::BTreeMap;
use std::sync::Arc;

use clap::Parser;
use common::Result;
use trafodiag::diagnosis::{
    Chart, Dataset, Evaluation, Example, Marks, Model, Plot, Progress, Series, Simulator,
    TrainOptions, cross_validate,
};
use trafodiag::fra::{Band, Comparison, Condition, Fra, Index, Recipe, SweepPair};
use trafodiag::report::Page;

/// Compares one forest per FRA index, and writes the result as an HTML page.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    study: common::Study,
}

/// The accuracy of each index in the paper's figure 10, which leaves SDA out.
const PAPER_ACCURACY: [(Index, f64); 5] = [
    (Index::Csd, 0.93),
    (Index::Sd, 0.93),
    (Index::Se, 0.93),
    (Index::Lcc, 0.92),
    (Index::Ccf, 0.90),
];
/// The bands that deviate in the paper's table 2, for each of `Condition::ALL`.
const PAPER_PATTERNS: [&str; 6] =
    ["none", "LFB1, LFB2", "MFB, HFB", "LFB1, LFB2", "LFB1, LFB2, MFB, HFB", "LFB2, MFB, HFB"];
/// The errors of the paper's table 3: the true class, the class given, and the paper's percentages
/// for LCC, CSD, SD, SE and CCF.
const PAPER_ERRORS: [(Condition, Condition, &str); 6] = [
    (Condition::Mechanical, Condition::Healthy, "8.3, 4.1, 8.3, 8.3, 8.3"),
    (Condition::OilTemperature, Condition::Mechanical, "7.6, 15.3, 7.6, 15.3, 15.3"),
    (Condition::SaturatedCore, Condition::Healthy, "4.7, 4.7, 4.7, 4.7, 4.7"),
    (Condition::OpenCircuit, Condition::ShortCircuit, "0, 0, 15, 0, 5"),
    (Condition::Mechanical, Condition::OilTemperature, "4.1, 0, 0, 0, 0"),
    (Condition::ShortCircuit, Condition::SaturatedCore, "2.5, 0, 2.5, 2.5, 0"),
];
/// A band deviates if the traces differ by more than this in it, in dB rms.
const DEVIATES_DB: f64 = 1.0;

/// A labelled pair, loaded once for all the experiments.
struct Case {
    label: String,
    group: Option<String>,
    pair: Arc<SweepPair>,
}

/// The cases of each class, by their places in the set.
type Classes<'a> = BTreeMap<&'a str, Vec<usize>>;

fn main() -> Result {
    let (study, fra) = (Arguments::parse().study, Fra::default());
    study.run(&fra, "Winding faults from frequency response: one forest per index", |set, page| {
        let load = |example: &Example<SweepPair>| {
            let (label, group) = (example.label.trim().to_lowercase(), example.group.clone());
            Ok(Case { label, group, pair: example.load()? })
        };
        let cases: Vec<Case> = set.examples.iter().map(load).collect::<Result<_>>()?;
        let mut classes = Classes::new();
        for (place, case) in cases.iter().enumerate() {
            classes.entry(&case.label).or_default().push(place);
        }
        preparation(page, &cases, &classes)?;
        patterns(page, &cases, &classes)?;

        // As in the paper, the case studies are kept out of the training and the validation.
        let reserved: Vec<usize> =
            classes.values().filter(|all| all.len() > 5).map(|all| all[all.len() - 1]).collect();
        let rest = (0..cases.len()).filter(|place| !reserved.contains(place));
        let rest = Dataset { simulated: set.simulated, ..dataset(rest.map(|place| &cases[place])) };
        let options = study.options();
        let results = for_each_recipe(|recipe| Ok(cross_validate(&fra, recipe, &rest, &options)?))?;
        page.heading("The indices compared (figure 10)").paragraph(
            "Each forest of C4.5 trees sees one index in four adaptive bands, over five folds. \
             \"default\" is this project's own recipe, on the same folds. The paper's figures are \
             for its own 139 field cases, so this is no reproduction of them.",
        );
        ranking(page, &results);
        if !set.simulated {
            transfer(page, &dataset(cases.iter()), &options)?;
        }
        errors(page, &results);
        case_studies(page, reserved.iter().map(|&place| &cases[place]), &rest, &options)?;
        for (name, evaluation) in &results {
            let confusion = evaluation.confusion_chart(format!("Confusion matrix, {name}"));
            page.heading(format!("{name} (figures 8 and 9)"))
                .scores(evaluation)
                .charts([confusion]);
        }
        Ok(())
    })
}

fn dataset<'a>(cases: impl Iterator<Item = &'a Case>) -> Dataset<SweepPair> {
    let example = |case: &Case| {
        let mut example = Example::new(&case.label, SweepPair::clone(&case.pair));
        example.group.clone_from(&case.group);
        example
    };
    cases.map(example).collect()
}

/// A result for the forest of each index, and for the default recipe.
fn for_each_recipe<T>(run: impl Fn(&Recipe) -> Result<T>) -> Result<Vec<(&'static str, T)>> {
    let forests = Index::PAPER.map(|index| (index.name(), Recipe::paper_with(index)));
    let recipes = forests.into_iter().chain([("default", Recipe::default())]);
    recipes.map(|(name, recipe)| Ok((name, run(&recipe)?))).collect()
}

/// Figures 4 to 6: the classes, the smoothing, and the bands with their indices.
fn preparation(page: &mut Page, cases: &[Case], classes: &Classes) -> Result {
    let counts = Plot::Bars {
        categories: classes.keys().map(ToString::to_string).collect(),
        series: vec![("cases".to_owned(), classes.values().map(|all| all.len() as f64).collect())],
    };
    page.heading("The classes (table 1, figure 4)");
    page.charts([Chart::new("Cases in each class", "class", "cases", counts)]);

    let bends = |case: &&Case| {
        let db = case.pair.reference().magnitudes_db();
        db.windows(3).filter(|db| (db[0] - 2.0 * db[1] + db[2]).abs() > 2.0).count()
    };
    let noisiest = &cases.iter().max_by_key(bends).ok_or("the set is empty")?.pair;
    let (comparison, measured) = (Comparison::of(noisiest)?, noisiest.reference());
    let (hz, smoothed_db, _) = comparison.smoothed();
    let line = |name, hz: &[f64], db: &[f64]| {
        Series::new(name, Marks::Line, hz.iter().copied().zip(db.iter().copied()))
    };
    let series = vec![
        line("as measured", measured.frequencies_hz(), measured.magnitudes_db()),
        line("smoothed", hz, smoothed_db),
    ];
    let plot = Plot::Lines { series, rules: Vec::new(), log_x: true };
    page.heading("Denoising (figure 5)");
    page.charts([Chart::new("A rough sweep", "frequency (Hz)", "magnitude (dB)", plot)]);

    let is_telling = |case: &&Case| {
        let has_bands = Comparison::of(&case.pair).is_ok_and(|found| found.bands().is_adaptive());
        case.label == Condition::Mechanical.label() && has_bands
    };
    let shown = cases.iter().find(is_telling).unwrap_or(&cases[0]);
    let comparison = Comparison::of(&shown.pair)?;
    let row = |band: Band| {
        let value = |index| comparison.indices(band).map(|all| format!("{:.4}", all.get(index)));
        let values = Index::PAPER.map(|index| value(index).unwrap_or_else(|| "none".into()));
        [band.name().to_owned()].into_iter().chain(values)
    };
    page.heading("Bands and indices (figure 6)").paragraph(format!(
        "One case of the class {}. The lowest, low, middle and high bands are the paper's LFB1, \
         LFB2, MFB and HFB.",
        shown.label
    ));
    page.charts(shown.pair.charts()?);
    page.table(["band"].into_iter().chain(Index::PAPER.map(Index::name)), Band::ALL.map(row));
    Ok(())
}

/// Table 2: which bands each class moves.
fn patterns(page: &mut Page, cases: &[Case], classes: &Classes) -> Result {
    let comparisons = cases.iter().map(|case| Ok(Comparison::of(&case.pair)?));
    let comparisons: Vec<Comparison> = comparisons.collect::<Result<_>>()?;
    let row = |(&label, places): (&&str, &Vec<usize>)| {
        let (mut row, mut deviating) = (vec![label.to_owned()], Vec::new());
        for band in Band::ALL {
            let sizes = places.iter().filter_map(|&place| comparisons[place].indices(band));
            let mut sizes: Vec<f64> = sizes.map(|indices| indices.get(Index::Sd)).collect();
            sizes.sort_by(f64::total_cmp);
            let median = sizes.get(sizes.len() / 2).copied();
            deviating.extend(median.filter(|&db| db > DEVIATES_DB).map(|_| band.name()));
            row.push(median.map_or("not measured".into(), |db| format!("{db:.2}")));
        }
        let paper = Condition::from_label(label).map_or("", |class| PAPER_PATTERNS[class as usize]);
        let ours = if deviating.is_empty() { "none".into() } else { deviating.join(", ") };
        row.into_iter().chain([ours, paper.to_owned()])
    };
    page.heading("Deviation patterns (table 2)").paragraph(format!(
        "The median difference of each class in each band, in dB rms. A band deviates if that is \
         over {DEVIATES_DB} dB."
    ));
    let bands = Band::ALL.map(Band::name);
    let header = ["class"].into_iter().chain(bands).chain(["bands that deviate", "in the paper"]);
    page.table(header, classes.iter().map(row));
    Ok(())
}

/// Figure 10, and whether its order holds here.
fn ranking(page: &mut Page, results: &[(&str, Evaluation)]) {
    let paper = |name: &str| PAPER_ACCURACY.iter().find(|(index, _)| index.name() == name);
    let row = |(name, Evaluation { score, outcomes, .. }): &(&str, Evaluation)| {
        let error = (score.accuracy * (1.0 - score.accuracy) / outcomes.len() as f64).sqrt();
        let ours = [score.accuracy, error, score.balanced_accuracy].map(|x| format!("{x:.3}"));
        let theirs = paper(name).map_or(String::new(), |(_, accuracy)| format!("{accuracy:.2}"));
        [name.to_string()].into_iter().chain(ours).chain([theirs])
    };
    let header =
        ["features", "accuracy", "its standard error", "balanced accuracy", "in the paper"];
    page.table(header, results.iter().map(row));

    let both: Vec<_> = (results.iter())
        .filter_map(|(name, ours)| Some((name, ours.score.accuracy, paper(name)?.1)))
        .collect();
    let pairs = both.iter().flat_map(|a| both.iter().map(move |b| (a, b)));
    let ordered: Vec<_> = pairs.filter(|(a, b)| a.2 > b.2).collect();
    let broken = ordered.iter().filter(|(a, b)| a.1 <= b.1);
    let broken: Vec<_> =
        broken.map(|(a, b)| format!("{} is no better than {}", a.0, b.0)).collect();
    page.paragraph(match broken.len() {
        0 => "The paper's ranking holds here.".to_owned(),
        count => format!(
            "The paper's ranking does not hold in {count} of the {} pairs that it orders: {}.",
            ordered.len(),
            broken.join("; ")
        ),
    });
    let bars = Plot::Bars {
        categories: results.iter().map(|(name, _)| name.to_string()).collect(),
        series: vec![("accuracy".into(), results.iter().map(|(_, e)| e.score.accuracy).collect())],
    };
    page.charts([Chart::new("Accuracy by index", "features", "share of cases right", bars)]);
}

/// A set of few transformers says little about a new one, so the forests also learn elsewhere.
fn transfer(page: &mut Page, set: &Dataset<SweepPair>, options: &TrainOptions) -> Result {
    let fra = Fra::default();
    let simulated = fra.simulated_set(Fra::PRACTICE_COUNT, options.seed);
    let results = for_each_recipe(|recipe| {
        Ok(Model::train(&fra, recipe, &simulated, options)?.evaluate(set, &Progress::default())?)
    });
    page.heading("The indices compared, after training on simulated windings");
    match results {
        Ok(results) => ranking(page, &results),
        Err(error) => drop(page.paragraph(format!("This set cannot be scored so: {error}."))),
    }
    Ok(())
}

/// Table 3: how often one class is taken for another.
fn errors(page: &mut Page, results: &[(&str, Evaluation)]) {
    let row = |(truth, given, paper): (Condition, Condition, &str)| {
        let share = move |(_, evaluation): &(&str, Evaluation)| {
            let labels = evaluation.labels();
            let is = |class: usize, condition: Condition| labels[class] == condition.label();
            let all = evaluation.outcomes.iter().filter(|outcome| is(outcome.truth, truth));
            let wrong = all.clone().filter(|outcome| is(outcome.predicted, given)).count();
            match all.count() {
                0 => "no cases".to_owned(),
                count => format!("{:.1}", 100.0 * wrong as f64 / count as f64),
            }
        };
        let name = format!("{} taken for {}", truth.label(), given.label());
        [name].into_iter().chain(results.iter().map(share)).chain([paper.to_owned()])
    };
    page.heading("Error analysis (table 3)")
        .paragraph("In percent of the cases of the true class.");
    let names = results.iter().map(|(name, _)| *name);
    let header = ["error"].into_iter().chain(names).chain(["the paper's LCC, CSD, SD, SE, CCF"]);
    page.table(header, PAPER_ERRORS.map(row));
}

/// Section 3.5: cases that no forest has seen, each with its sweeps and every forest's answer.
fn case_studies<'a>(
    page: &mut Page,
    cases: impl Iterator<Item = &'a Case>,
    training: &Dataset<SweepPair>,
    options: &TrainOptions,
) -> Result {
    let fra = Fra::default();
    let models = for_each_recipe(|recipe| Ok(Model::train(&fra, recipe, training, options)?))?;
    for (number, case) in (1..).zip(cases) {
        let row = |(name, model): &(&str, Model<Fra>)| {
            let diagnosis = model.diagnose(&case.pair)?;
            let comment = if diagnosis.label == case.label { "pass" } else { "fail" };
            let severity = diagnosis.severity.to_string();
            Ok([name.to_string(), diagnosis.label, severity, comment.to_owned()])
        };
        let rows: Vec<_> = models.iter().map(row).collect::<Result<_>>()?;
        page.heading(format!("Case {number}: {} (section 3.5)", case.label));
        page.charts(case.pair.charts()?)
            .table(["features", "class given", "severity", "result"], rows);
    }
    Ok(())
}
