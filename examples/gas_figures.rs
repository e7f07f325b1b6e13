//! Measures the verdicts on gases against real fleets and known faults, as docs/gases.md gives them.
//!
//! `TRAFODIAG_SHARED=FOLDER cargo run --release --example gas_figures`

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::path::{Path, PathBuf};

use trafodiag::diagnosis::{
    AssessOptions, Contents, Date, Diagnosis, Fault, Fleet, Pipeline, PipelineAssessor, Record,
    Severity, Transformer,
};
use trafodiag::io::Table;
use trafodiag::oil::{Compartment, Oil, Sample, Test};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A share of some cases, and the range in which it is meant to lie, in percent.
struct Figure {
    name: String,
    hits: usize,
    cases: usize,
    target: (f64, f64),
}

impl Figure {
    fn new(name: &str, target: (f64, f64), cases: impl IntoIterator<Item = bool>) -> Self {
        let (hits, cases) =
            cases.into_iter().fold((0, 0), |(hits, n), hit| (hits + usize::from(hit), n + 1));
        Self { name: name.to_owned(), hits, cases, target }
    }

    fn percent(&self) -> f64 {
        100.0 * self.hits as f64 / self.cases as f64
    }

    fn is_met(&self) -> bool {
        (self.target.0..=self.target.1).contains(&self.percent())
    }
}

const fn at_least(percent: f64) -> (f64, f64) {
    (percent, 100.0)
}

const fn at_most(percent: f64) -> (f64, f64) {
    (0.0, percent)
}

/// One column of a table, by line. The product itself never reads these.
fn answers(path: &Path, key: &str) -> Result<HashMap<u32, String>> {
    let table = Table::read(path, &Default::default())?;
    let records = table.records(key, |column| column.key() == key)?;
    let column = records.require(&[key])?.index();
    let cells =
        records.rows().flatten().map(|row| (row.line() as u32, row.cell(column).text().to_owned()));
    Ok(cells.collect())
}

fn answer<'a>(answers: &'a HashMap<u32, String>, record: &Record<Sample>) -> &'a str {
    record.source.row.and_then(|line| answers.get(&line)).map_or("", String::as_str)
}

/// The main tanks' rows that have gases, without their other tests.
fn gases_alone(path: &Path) -> Result<Vec<Record<Sample>>> {
    let strip = |record: Record<Sample>| {
        let sample =
            record.value.as_ref().ok().filter(|s| s.compartment == Compartment::MainTank)?;
        let is_gas = |&(test, _): &(Test, _)| (Test::Hydrogen..=Test::Nitrogen).contains(&test);
        let mut gases =
            sample.readings().filter(is_gas).fold(Sample::new(), |s, (t, r)| s.with(t, r));
        gases.readings().next()?;
        gases.date = record.taken;
        Some(Record { value: Ok(gases), ..record })
    };
    Ok(Oil::default().read(path)?.records.into_iter().filter_map(strip).collect())
}

/// Each unit's dated records, oldest first, with the verdict as of each.
fn by_unit(records: &[Record<Sample>]) -> Vec<Vec<(&Record<Sample>, Severity)>> {
    let mut units: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for record in records.iter().filter(|record| record.taken.is_some()) {
        units.entry(&record.subject.unit).or_default().push(record);
    }
    let oil = Oil::default();
    let judged = units.into_values().map(|mut unit| {
        unit.sort_by_key(|record| record.taken);
        let as_of = |day| unit.iter().filter(move |r| r.taken <= day).flat_map(|r| &r.value);
        unit.iter()
            .map(|&record| (record, oil.diagnose_history(as_of(record.taken)).severity))
            .collect()
    });
    judged.collect()
}

fn newest_samples(fleet: &str, records: &[Record<Sample>]) -> [Figure; 2] {
    let newest: Vec<Severity> =
        by_unit(records).iter().filter_map(|unit| Some(unit.last()?.1)).collect();
    [(Severity::Good, at_least(75.0)), (Severity::Act, at_most(7.0))].map(|(severity, target)| {
        let name = format!("{fleet}: units whose newest sample is {severity}");
        Figure::new(&name, target, newest.iter().map(|&found| found == severity))
    })
}

fn known_faults(data: &Path) -> Result<Vec<Figure>> {
    let path = data.join("gas/china.csv");
    let (labels, records) = (answers(&path, "label")?, Oil::default().read(&path)?.records);
    let judge = |record| (answer(&labels, record), Oil::default().diagnose_history(&record.value));
    let (normal, faulty): (Vec<(&str, Diagnosis)>, Vec<_>) =
        records.iter().map(judge).partition(|(label, _)| *label == "normal");
    let is_flagged = |(_, found): &(&str, Diagnosis)| found.severity >= Severity::Watch;
    let is_named = |(label, found): &(&str, Diagnosis)| {
        let family = match *label {
            "PD" => Fault::PARTIAL_DISCHARGE,
            "D1" | "D2" => Fault::ARCING,
            _ => Fault::OVERHEATING,
        };
        found.indications[0].fault == Some(family)
    };
    let histories = gases_alone(&data.join("gas/histories.csv"))?;
    let ends_in_act =
        |unit: &Vec<(_, Severity)>| unit.last().is_some_and(|last| last.1 == Severity::Act);
    let is_good = |(_, found): &(&str, Diagnosis)| found.severity == Severity::Good;
    let flagged = faulty.iter().filter(|case| is_flagged(case));
    Ok(vec![
        Figure::new("china: faults flagged", at_least(88.0), faulty.iter().map(is_flagged)),
        Figure::new("china: normal rows good", at_least(90.0), normal.iter().map(is_good)),
        Figure::new(
            "china: flagged faults in the right family",
            at_least(87.0),
            flagged.map(is_named),
        ),
        Figure::new(
            "histories that end in act",
            at_least(100.0),
            by_unit(&histories).iter().map(ends_in_act),
        ),
    ])
}

/// The units that were sampled in `year`, ranked as of its end, each with whether the utility's
/// program put its last sample of that year at level 4. `levels` are by the rows' sources.
fn ranking(
    contents: &Contents<Sample>,
    levels: &HashMap<String, (Option<Date>, &str)>,
    year: i16,
) -> Result<Vec<(Transformer, bool)>> {
    let mut fleet = Fleet::new(&[PipelineAssessor::boxed(Oil::default())]);
    fleet.add::<Oil>(contents.clone())?;
    let as_of = Some(Date::new(year, 12, 31)?);
    let units =
        fleet.assess(&AssessOptions { as_of, charts: false, ..Default::default() })?.transformers;
    let with_level = |unit: Transformer| {
        let rows = unit
            .findings
            .iter()
            .flat_map(|finding| &finding.inputs)
            .filter_map(|row| levels.get(row));
        let (_, level) = rows.filter(|(day, _)| day.is_some_and(|day| day.year() == year)).max()?;
        Some((unit, *level == "4"))
    };
    Ok(units.into_iter().filter_map(with_level).collect())
}

fn us_fleet(folder: &Path) -> Result<Vec<Figure>> {
    let path = folder.join("test_data.csv");
    let (results, tanks) = (answers(&path, "dgaresult")?, gases_alone(&path)?);
    let rows: Vec<_> = by_unit(&tanks).concat();
    let at = |levels: &'static [&str]| {
        rows.iter()
            .filter(|(record, _)| levels.contains(&answer(&results, record)))
            .map(|row| row.1)
    };
    let mut figures = vec![
        Figure::new(
            "us: samples at levels 3 and 4 flagged",
            at_least(95.0),
            at(&["3", "4"]).map(|s| s >= Severity::Watch),
        ),
        Figure::new(
            "us: samples at level 1 good",
            at_least(85.0),
            at(&["1"]).map(|s| s == Severity::Good),
        ),
    ];
    figures.extend(newest_samples("us", &tanks));

    let level = |record: &Record<Sample>| {
        (record.source.to_string(), (record.taken, answer(&results, record)))
    };
    let levels: HashMap<_, _> = tanks.iter().map(level).collect();
    let mut everything = Oil::default().read(&path)?;
    everything.register.extend(Oil::default().read(&folder.join("equipment.csv"))?.register);
    for (tests, contents) in [("gases alone", &tanks.clone().into()), ("all tests", &everything)] {
        let mut in_top_fifth = Vec::new();
        for year in 2000..=2015 {
            let units = ranking(contents, &levels, year)?;
            let places = (1..).zip(&units).filter(|(_, (_, is_level_4))| *is_level_4);
            in_top_fifth.extend(places.map(|(place, _)| 5 * place <= units.len()));
        }
        let name = format!("us, 2000 to 2015, {tests}: level 4 in the top fifth");
        figures.push(Figure::new(&name, at_least(80.0), in_top_fifth));
    }
    let units = ranking(&everything, &levels, 2015)?;
    let share = |name, most, is: fn(&Transformer) -> bool| {
        Figure::new(name, at_most(most), units.iter().map(|(unit, _)| is(unit)))
    };
    figures.extend([
        share("us, 2015, all tests: act", 20.0, |unit| unit.severity == Severity::Act),
        share("us, 2015, all tests: act within 30 days", 8.0, |unit| {
            unit.severity == Severity::Act && unit.within_days <= Some(30)
        }),
        share("us, 2015, all tests: unknown", 10.0, |unit| unit.severity == Severity::Unknown),
    ]);
    Ok(figures)
}

fn figures(shared: PathBuf) -> Result<Vec<Figure>> {
    let data = shared.join("data");
    let mut figures = us_fleet(&data.join("fleets/us"))?;
    figures.extend(newest_samples("peru", &gases_alone(&data.join("fleets/peru/gases.xlsx"))?));
    figures.extend(known_faults(&data)?);
    Ok(figures)
}

fn main() -> Result<()> {
    let Some(shared) = std::env::var_os("TRAFODIAG_SHARED") else {
        println!("Set TRAFODIAG_SHARED to the folder of real measurements. Nothing was measured.");
        return Ok(());
    };
    for figure in figures(shared.into())? {
        let Figure { name, hits, cases, target } = &figure;
        let target = match target {
            (0.0, most) => format!("at most {most}%"),
            (least, _) => format!("at least {least}%"),
        };
        let missed = if figure.is_met() { "" } else { ", missed" };
        println!("{name:58}{:5.1}% {hits:5} of {cases:<5} {target}{missed}", figure.percent());
    }
    Ok(())
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn every_target_is_met() {
    let shared = std::env::var_os("TRAFODIAG_SHARED").expect("set TRAFODIAG_SHARED");
    for figure in figures(shared.into()).unwrap() {
        assert!(figure.is_met(), "{}: {:.1}%", figure.name, figure.percent());
    }
}
