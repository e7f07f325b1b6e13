//! What holds for any fleet, tried on random ones with real oil limits and simulated sweeps.

use std::collections::BTreeMap;
use std::path::Path;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use trafodiag::diagnosis::Date;
use trafodiag::{AssessOptions, Assessment, Fra, Severity, Simulator, assess, assessors};

type Random = rand_xoshiro::Xoshiro256PlusPlus;

const FLEETS: u64 = 12;
const UNITS: usize = 5;
const HEADER: &str =
    "Substation,Transformer,Phase,Compartment,Date,H2,CH4,C2H6,C2H4,C2H2,Water,Acidity,BDV,IFT\n";

/// A row of the laboratory's table.
#[derive(Clone)]
struct Row {
    unit: usize,
    year: i16,
    /// The phase and the compartment.
    tank: &'static str,
    results: String,
}

/// A visit with the sweep analyser.
#[derive(Clone)]
struct Visit {
    unit: usize,
    year: i16,
    state: &'static str,
}

#[derive(Clone)]
struct Records {
    rows: Vec<Row>,
    visits: Vec<Visit>,
    /// Other files in the transformers' folders.
    strays: Vec<(usize, &'static str)>,
}

/// Two sites have transformers of the same names.
fn site_and_name(unit: usize) -> (&'static str, String) {
    (["North", "South"][unit % 2], format!("T{}", unit / 2))
}

fn draw(random: &mut Random) -> Records {
    let row = |random: &mut Random| {
        let mut pick = |choices: &[&'static str]| *choices.choose(random).unwrap();
        let gases = pick(&[
            "10,5,4,3,0",
            "12,6,4,3,0",
            "14,5,5,2,0",
            ",,,,",
            "900,150,20,220,250",
            "10,5,4,n.b.,0",
        ]);
        let quality = pick(&[
            "8,0.01,70,42",
            "9,0.02,68,41",
            "8,0.01,72,40",
            "65,0.01,70,42",
            ",0.4,,16",
            "7,,,44",
        ]);
        let tank =
            pick(&[",main tank", ",main tank", ",main tank", "A,main tank", "B,main tank", ",LTC"]);
        Row {
            unit: random.gen_range(0..UNITS),
            year: random.gen_range(2017..2026),
            tank,
            results: format!("{gases},{quality}"),
        }
    };
    let visit = |random: &mut Random| Visit {
        unit: random.gen_range(0..UNITS),
        year: random.gen_range(2017..2026),
        state: ["healthy", "healthy", "short-circuit"].choose(random).unwrap(),
    };
    let stray = |random: &mut Random| {
        (
            random.gen_range(0..UNITS),
            *["oil/report.pdf", "pd/survey.psdata", "photo.jpg"].choose(random).unwrap(),
        )
    };
    Records {
        rows: (0..14).map(|_| row(random)).collect(),
        visits: (0..3).map(|_| visit(random)).collect(),
        strays: (0..2).map(|_| stray(random)).collect(),
    }
}

/// Writes the records, with the rows dealt into so many tables, and assesses them.
fn assessed(records: &Records, tables: usize) -> (tempfile::TempDir, Assessment) {
    let root = tempfile::tempdir().unwrap();
    let place = |unit, inside: &str| {
        let (site, name) = site_and_name(unit);
        let path = root.path().join(site).join(name).join(inside);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    };
    for (table, rows) in records.rows.chunks(records.rows.len().div_ceil(tables).max(1)).enumerate()
    {
        let line = |Row { unit, year, tank, results }: &Row| {
            let (site, name) = site_and_name(*unit);
            format!("{site},{name},{tank},{year}-03-01,{results}\n")
        };
        std::fs::write(
            root.path().join(format!("lab{table}.csv")),
            String::from_iter([HEADER.to_owned()].into_iter().chain(rows.iter().map(line))),
        )
        .unwrap();
    }
    for Visit { unit, year, state } in &records.visits {
        let folder = place(*unit, &format!("fra/{year} {state}/_")).with_file_name("");
        Fra::default().write_unit(&folder, state, *unit as u64).unwrap();
    }
    records.strays.iter().for_each(|&(unit, name)| std::fs::write(place(unit, name), "x").unwrap());
    let options = AssessOptions {
        as_of: Some(Date::constant(2025, 6, 1)),
        charts: false,
        ..AssessOptions::default()
    };
    let assessment = assess(root.path(), &assessors(), &options).unwrap();
    (root, assessment)
}

fn verdicts(records: &Records, tables: usize) -> BTreeMap<String, (Severity, Option<u32>)> {
    assessed(records, tables)
        .1
        .transformers
        .into_iter()
        .map(|one| (one.name, (one.severity, one.within_days)))
        .collect()
}

fn for_random_fleets(check: impl Fn(Records, &mut Random)) {
    for seed in 0..FLEETS {
        println!("seed {seed}");
        let mut random = Random::seed_from_u64(seed);
        check(draw(&mut random), &mut random);
    }
}

#[test]
fn every_input_is_in_a_finding_or_is_unused() {
    for_random_fleets(|records, _| {
        let (root, assessment) = assessed(&records, 1);
        let used = assessment.findings().flat_map(|finding| &finding.inputs);
        let listed: Vec<&Path> =
            used.chain(assessment.unused.iter().map(|one| &one.input)).map(Path::new).collect();
        let files = trafodiag::io::walk(root.path())
            .map(|entry| entry.path)
            .filter(|path| path.is_file() && !path.ends_with("lab0.csv"));
        let rows =
            (2..records.rows.len() + 2).map(|line| root.path().join(format!("lab0.csv:{line}")));
        for input in files.chain(rows) {
            assert!(listed.contains(&&*input), "{input:?} is not among {listed:#?}");
        }
    });
}

#[test]
fn a_bad_measurement_of_the_same_or_a_later_date_never_improves_a_verdict() {
    for_random_fleets(|records, random| {
        let before = verdicts(&records, 1);
        let (mut more, row, visit) = (
            records.clone(),
            records.rows.choose(random).unwrap(),
            records.visits.choose(random).unwrap(),
        );
        let results =
            [",,,,,65,,,", ",,,,,,0.5,,", ",,,,,,,15,"].choose(random).unwrap().to_string();
        more.rows.push(Row { year: random.gen_range(row.year..2026), results, ..row.clone() });
        more.visits.push(Visit {
            year: random.gen_range(visit.year..2026),
            state: "short-circuit",
            unit: visit.unit,
        });
        let after = verdicts(&more, 1);
        assert!(
            before.iter().all(|(name, (severity, _))| after[name].0 >= *severity),
            "{before:?} became {after:?}"
        );
    });
}

#[test]
fn splitting_a_table_or_shuffling_its_rows_changes_nothing() {
    for_random_fleets(|mut records, random| {
        let before = verdicts(&records, 1);
        records.rows.shuffle(random);
        assert_eq!(verdicts(&records, random.gen_range(1..6)), before);
    });
}

/// Every row has its interfacial tension measured, since an estimate of that learns from the whole fleet.
#[test]
fn one_transformer_alone_gets_the_verdict_that_it_gets_in_its_fleet() {
    for_random_fleets(|mut records, random| {
        let (in_fleet, unit) = (verdicts(&records, 1), records.rows.choose(random).unwrap().unit);
        records.rows.retain(|row| row.unit == unit);
        records.visits.retain(|visit| visit.unit == unit);
        records.strays.retain(|stray| stray.0 == unit);
        let alone = Vec::from_iter(verdicts(&records, 1));
        assert!(
            matches!(&alone[..], [(name, verdict)] if in_fleet[name] == *verdict),
            "{alone:?} in {in_fleet:?}"
        );
    });
}
