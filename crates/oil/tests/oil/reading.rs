use jiff::civil::date;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_oil::Test::*;
use trafodiag_oil::{Compartment, Fluid, LabTable, Meaning, Reading, Test};

use crate::{assert_says, diagnose_file, samples, try_table, write};

#[test]
fn headers_are_read_as_laboratories_spell_them() {
    #[rustfmt::skip]
    let spellings: [(Test, &[&str]); 19] = [
        (Tension, &["IFT", "Interfacial V", "Interfacial Tension (dynes/cm)", "ift_mN_m", "IFT ASTM D971-20 [mN/m]"]),
        (Acidity, &["acidnum", "NN", "Neutralization Number", "TAN", "Acid No. (mg KOH/g)", "Total acid number (TAN)"]),
        (Water, &["moisture", "H2O", "H₂O [ppm]", "Water content", "water_ppm", "Water in oil (mg/kg, IEC 60814)"]),
        (Colour, &["color", "COLOUR", "Color (ASTM D1500)", "Colour number", "Color (ASTM)"]),
        (BreakdownIec, &["BDV IEC 60156", "Breakdown voltage (kV/2.5 mm)", "BDV (IEC)"]),
        (Breakdown, &["BDV", "Dielectric rigidity", "Breakdown Voltage (kV)", "Dielectric strength", "Dielectric (kV)"]),
        (BreakdownD877, &["d877", "Dielectric breakdown ASTM D-877 (kV)", "BDV (D877)"]),
        (BreakdownAstm, &["D1816", "BDV (ASTM)"]),
        (BreakdownD1816Gap1, &["d1816_1", "Dielectric D1816 (1 mm)"]),
        (BreakdownD1816Gap2, &["d1816_2", "D1816-2", "D1816 2mm (kV)", "BDV 2 mm"]),
        (Dissipation, &["Power factor", "DDF (%)", "tan δ [%]", "tan delta %"]),
        (Dissipation25, &["pf25", "Power Factor @ 25°C (%)", "Dissipation factor (% at 25 °C)"]),
        (Dissipation90, &["DDF 90 °C (%)", "Tan delta at 90C, %"]),
        (Dissipation100, &["pf100", "PF (100 ºC)"]),
        (Hydrogen, &["H2", "Hydrogen (H2)", "H₂ (µl/l)"]),
        (Methane, &["CH4", "methane_ppm"]),
        (Ethane, &["C2H6", "Ethane"]),
        (Ethylene, &["C2H4", "Ethylene [ppm v/v]"]),
        (Acetylene, &["C2H2", "Acethylene", "Acetylene C2H2 (ppm)"]),
    ];
    for (test, headers) in spellings {
        for header in headers
            .iter()
            .chain([&test.name()].into_iter().filter(|name| !name.contains("dissipation")))
        {
            let table = try_table(&format!("unit;{header}\nT1;7\n"))
                .unwrap_or_else(|error| panic!("{header}: {error}"));
            assert_eq!(table.samples().next().unwrap().value(test), Some(7.0), "{header}");
        }
    }
}

#[test]
fn lookalike_columns_are_listed_and_not_used() {
    let others = [
        "C2H2/C2H4",
        "H2 (ppm/day)",
        "Water saturation (%)",
        "Moisture (% RS)",
        "IFT limit",
        "Sample ID",
        "Health index",
        "Water cooler",
    ];
    let table =
        try_table(&format!("IFT;{}\n40{}\n", others.join(";"), ";9".repeat(others.len()))).unwrap();
    assert_eq!(table.samples().next().unwrap().readings().count(), 1);
    assert!(table.columns[1..].iter().all(|column| column.meaning.is_none()));
    others.iter().for_each(|header| assert_says(table.notes.last().unwrap(), header));
    assert_says(&table.notes[0], "\"Water cooler\" was not used; if it holds water");
}

#[test]
fn units_are_converted_wherever_they_stand() {
    let expected = [(Tension, 30.0), (Water, 25.0), (Breakdown, 55.0), (Dissipation, 0.4)];
    for text in [
        "IFT (N/m),Water (wt%),BDV [V],tan delta\n0.03,0.0025,55000,0.004\n",
        "IFT,Water,BDV,tan delta\ndyn/cm,ppm,kV,%\n30,25,55,0.4\n",
        "IFT,Water,BDV,tan delta\n30 mN/m,25 ppm,55000 V,0.4%\n",
    ] {
        let found: Vec<_> =
            samples(text)[0].readings().map(|(test, reading)| (test, reading.value())).collect();
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn an_unknown_unit_is_refused() {
    for (header, unit) in [
        ("Water (mg/L)", "mg/L"),
        ("Water mg/L", "mg/L"),
        ("Water (%)", "%"),
        ("BDV (kV/mm)", "kV/mm"),
        ("IFT (psi)", "psi"),
        ("Acidity (ppm)", "ppm"),
    ] {
        let error = try_table(&format!("unit,{header}\nT1,20\n")).unwrap_err();
        assert_says(error, &format!("\"{unit}\" is not a known unit"));
    }
}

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
fn a_bad_row_keeps_its_place_and_the_rest_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let text = "unit,date,ift,kV\nT1,2024-01-05,40,33\nT2,2024-01-05,forty,33\nT3,soon,40,33\nT4,2024-01-05,40,11000\nT5,,,\nT6,2024-01-05,4,0,33\nT7,,18,\n";
    let results =
        diagnose_file(Default::default(), Default::default(), &write(&folder, "lab.csv", text));
    let read: Vec<bool> = results.iter().map(|row| row.result.is_ok()).collect();
    assert_eq!(read, [true, false, false, true, true, false, true]);
    assert_says(results[3].result.as_ref().unwrap(), "voltage 11000 kV was treated as missing");
    assert_says(&results[1].input, "lab.csv:3 (T2, 2024-01-05)");
    assert_says(results[1].result.as_ref().unwrap_err(), "line 3: column 3: found \"forty\"");
    assert_says(&results[5].input, "lab.csv:7");
}

#[test]
fn dates_are_read_or_refused_as_ambiguous() {
    let rows = samples(
        "Report date,Sample Date,IFT\n2030-01-01,25/03/2024,40\n2030-01-01,01/02/2024,40\n2030-01-01,7 Mar 2023,40\n",
    );
    let dates: Vec<_> = rows.iter().map(|sample| sample.date.unwrap()).collect();
    assert_eq!(dates, [date(2024, 3, 25), date(2024, 2, 1), date(2023, 3, 7)]);
    assert_says(try_table("date,ift\n01/02/2024,40\n").unwrap_err(), "day or the month");
}

#[test]
fn voltages_come_from_a_column_or_a_note() {
    let rows = samples(
        "Rated voltage;IFT\n132/33/11 kV;40\n13,8;40\n400kV;40\n11000/415 V;40\n69-230;40\n;40\n",
    );
    let voltages: Vec<_> = rows.iter().map(|sample| sample.voltage_kv).collect();
    assert_eq!(voltages, [Some(132.0), Some(13.8), Some(400.0), Some(11.0), Some(230.0), None]);
    let noted = &samples("Voltage:,275/132 kV\nFluid:,Midel 7131\n\nIFT,Water\n40,9\n")[0];
    assert_eq!((noted.voltage_kv, noted.liquid), (Some(275.0), Some(Fluid::Ester)));
}

#[test]
fn other_fluids_and_compartments_are_recognised() {
    use Compartment::{MainTank, TapChanger};
    for (row, liquid, compartment) in [
        ("T1,Natural ester,,", Fluid::NaturalEster, MainTank),
        ("T1,FR3,,", Fluid::NaturalEster, MainTank),
        ("T1,SILICONE,,", Fluid::Silicone, MainTank),
        ("T1,mineral,On-load tap-changer,", Fluid::Mineral, TapChanger),
        ("T1 OLTC,,,", Fluid::Mineral, TapChanger),
        ("T1,,,ester filled", Fluid::Ester, MainTank),
        ("Chester,Nytro Libra,main tank,OLTC leaks", Fluid::Mineral, MainTank),
        ("T1,Mineral,Transformer with LTC,", Fluid::Mineral, MainTank),
    ] {
        let found = &samples(&format!("ift,unit,oil type,compartment,remarks\n40,{row}\n"))[0];
        assert_eq!(
            (found.liquid.unwrap_or_default(), found.compartment),
            (liquid, compartment),
            "{row}"
        );
    }
}

#[test]
fn transformers_of_one_name_at_two_sites_stay_apart() {
    let units = |text| {
        samples(text).into_iter().map(|sample| sample.unit.unwrap().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(
        units("Substation,Transformer,IFT\nNorth,T1,40\nSouth,T1,20\n"),
        ["North T1", "South T1"]
    );
    assert_eq!(units("Substation,Transformer,IFT\nNorth,T1,40\nSouth,T2,20\n"), ["T1", "T2"]);
}

#[test]
fn tables_that_hold_no_samples_say_why() {
    assert_says(try_table("a,b\n1,2\n").unwrap_err(), "found no header with an oil test");
    assert_says(try_table("ift,water\n").unwrap_err(), "no results");
    assert_says(
        try_table("Test,Result\nAcidity,0.05\nWater (ppm),12\nIFT,35\n").unwrap_err(),
        "transpose",
    );
}

#[test]
fn a_workbook_is_read_sheet_by_sheet() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/laboratory.xlsx");
    let table = LabTable::read(path, &Default::default()).unwrap();
    let rows: Vec<_> = table.samples().collect();
    assert_eq!(
        (rows.len(), rows[0].date, rows[0].unit.as_deref()),
        (3, Some(date(2024, 2, 1)), Some("T1"))
    );
    assert_eq!(rows[0].value(Dissipation90), Some(0.5), "a cell formatted as a percentage");
    assert_eq!(rows[1].reading(Colour), Some(Reading::Below(1.5)));
    assert_eq!(rows[2].value(Acetylene), Some(85.0));
    assert_eq!(table.columns[0].meaning, Some(Meaning::Unit));
    assert_says(&table.notes[0], "\"Notes\" names no test");
}

#[test]
fn mutated_tables_never_panic() {
    let text = "Unit;Date;Fluid;Voltage (kV);Acidity (mg KOH/g);H₂O;Color;tan δ 90°C;IFT;C2H2\n\
                T1;25.03.2023;mineral;132/33;<0,01;12;L1,5;0,004;41;ND\nT1;25.03.2024;ester;>170;0,2;1e3;3;5%;>20;7\n";
    let model = trafodiag_learning::Model::<trafodiag_oil::Oil>::built_in().unwrap();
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
