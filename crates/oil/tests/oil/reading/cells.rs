use jiff::civil::date;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_diagnosis::Setting;
use trafodiag_learning::Model;
use trafodiag_oil::Test::*;
use trafodiag_oil::{Fluid, LabTable, Obstacle, Oil, Reading};

use super::{assert_reads, read};
use crate::{assert_says, samples, try_table};

#[test]
fn bounds_and_gaps_are_understood() {
    let rows = samples(
        "Oil report 2024\n\nAcidity;Colour;BDV;Water;C2H2\n<0,5;L1,5;>60;-;ND\nND;;n/a;12;<1\n",
    );
    let readings = |row: usize| rows[row].readings().collect::<Vec<_>>();
    let first = [
        (Acidity, Reading::Below(0.5)),
        (Colour, Reading::Below(1.5)),
        (Breakdown, Reading::Above(60.0)),
        (Acetylene, 0.0.into()),
    ];
    assert_eq!(readings(0), first);
    assert_eq!(readings(1), [(Water, 12.0.into()), (Acetylene, Reading::Below(1.0))]);
}

#[test]
fn impossible_values_are_flagged_with_their_row_and_extreme_ones_kept() {
    let table =
        try_table("color,d877,ift,water,acidnum\n38.2,651,2,0,-1\n8,9,11,400,1.5\n").unwrap();
    let kept: Vec<_> = table.samples().map(|sample| sample.readings().count()).collect();
    assert_eq!(kept, [0, 5]);
    assert_says(&table.notes[0], "colour 38.2 in row 2; breakdown voltage D877 651 in row 2");
    assert!(samples("ift,H2,CH4,C2H6,C2H4,C2H2\n40,0,0,0,0,0\n")[0].value(Hydrogen).is_none());
}

#[test]
fn dates_are_read_or_refused_as_ambiguous() {
    let rows = samples(
        "Report date,Sample Date,IFT\n2030-01-01,25/03/2024,40\n2030-01-01,01/02/2024,40\n2030-01-01,7 Mar 2023,40\n",
    );
    let dates: Vec<_> = rows.iter().map(|sample| sample.date.unwrap()).collect();
    assert_eq!(dates, [date(2024, 3, 25), date(2024, 2, 1), date(2023, 3, 7)]);
    assert_eq!(read("date,ift\n01/02/2024,40\n").unwrap_err().setting(), Some(Setting::DateOrder));
    for day in ["5 de marzo de 2024", "5. März 2024", "05-mars-24", "5 março 2024"] {
        assert_reads(format!("date,ift\n{day},40\n"), &["2024-03-05: Tension 40"]);
    }
}

#[test]
fn voltages_come_from_a_column_or_a_note() {
    let rows = samples(
        "Rated voltage;IFT\n132/33/11 kV;40\n13,8;40\n400kV;40\n11000/415 V;40\n69-230;40\n;40\n",
    );
    let voltages: Vec<_> = rows.iter().map(|sample| sample.voltage_kv).collect();
    assert_eq!(voltages, [Some(132.0), Some(13.8), Some(400.0), Some(11.0), Some(230.0), None]);
    let noted = &samples("Voltage:,275/132 kV\nFluid:,Midel 7131\n\nIFT,Water\n40,9\n")[0];
    assert_eq!((noted.voltage_kv, noted.liquid), (Some(275.0), Some(Fluid::SyntheticEster)));
}

#[test]
fn a_bad_cell_costs_only_itself() {
    let text = "unit,date,ift,C2H2\nT1,2024-01-05,forty,250\nT2,soon,40,0\nT3,,,\nT4,2024-01-05,4,0,33\nT5,,n.b.,n.n.\n";
    let expected = [
        "T1|2024-01-05: Acetylene 250 ?",
        "T2: Tension 40 Acetylene 0 ?",
        "T3:",
        "T4|2024-01-05: refused",
        "T5: Acetylene 0",
    ];
    assert_reads(text, &expected);
    let contents = read(text).unwrap();
    assert_says(
        &contents.records[0].value.as_ref().unwrap().reservations()[0].message,
        "\"forty\"",
    );
    assert_reads("colour,IFT\n0,0\n", &[": Colour 0"]);
}

#[test]
fn a_mark_that_may_group_thousands_is_read_as_its_neighbours_show() {
    for text in ["H2\tCH4\n1.250\t30\n", "H2;CH4\n1,250;30\n", "H2,CH4,acid\n1.250,30,0.01\n"] {
        let both = Obstacle::Ambiguous([1.25.into(), 1250.0.into()]);
        assert_eq!(samples(text)[0].reservations()[0].obstacle, both, "{text}");
    }
    assert_reads("H2,CH4\n1.250,0.5\n", &[": Hydrogen 1.25 Methane 0.5"]);
    assert_reads("H2;CH4;acid\n1.250;30;0,01\n", &[": Acidity 0.01 Hydrogen 1250 Methane 30"]);
    assert_reads("water,acid\n8.000,0.010\n", &[": Acidity 0.01 Water 8"]);
    assert_reads("acid,IFT\n1.250,15\n", &[": Tension 15 Acidity 1.25"]);
}

#[test]
fn furans_take_the_unit_that_alone_makes_them_plausible() {
    assert_reads("furfural\n9\n420\n", &[": Furfural 0.009", ": Furfural 0.42"]);
    assert_reads("furfural\n9\n0.04\n", &[": Furfural 9", ": Furfural 0.04"]);
    assert_reads("furfural\n9\n0\n", &[": ?", ": Furfural 0"]);
    assert_reads("Furans in ppb\nfurfural,IFT\n9,40\n", &[": Tension 40 Furfural 0.009"]);
    assert_reads("Results in ppm\nfurfural,IFT\n9,40\n", &[": Tension 40 ?"]);
}

#[test]
fn mutated_tables_never_panic() {
    let text = "Unit;Date;Fluid;Voltage (kV);Acidity (mg KOH/g);H₂O;Color;tan δ 90°C;IFT;C2H2\n\
                T1;25.03.2023;mineral;132/33;<0,01;12;L1,5;0,004;41;ND\nT1;25.03.2024;ester;>170;0,2;1e3;3;5%;>20;7\n";
    let model = Model::<Oil>::built_in().unwrap();
    let (mut random, mut diagnosed) = (Xoshiro256PlusPlus::seed_from_u64(0), 0);
    for _ in 0..3000 {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..random.gen_range(1..5) {
            let (at, byte) = (
                random.gen_range(0..bytes.len()),
                text.as_bytes()[random.gen_range(0..text.len())],
            );
            match random.gen_range(0..3) {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, byte),
                _ => drop(bytes.remove(at)),
            }
        }
        if let Ok(table) = LabTable::from_bytes("lab.csv", &bytes, &Default::default()) {
            for sample in table.samples() {
                assert!(model.diagnose(sample).unwrap().probability.is_finite());
                diagnosed += 1;
            }
        }
    }
    assert!(diagnosed > 2000, "{diagnosed}");
}
