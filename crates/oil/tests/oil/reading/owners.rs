use trafodiag_diagnosis::{Nameplate, Role};
use trafodiag_oil::{Compartment, Fluid, SamplingPoint};

use super::{assert_reads, read, reasons};
use crate::{assert_says, samples};

#[test]
fn a_name_left_blank_repeats_the_one_above() {
    assert_reads(
        "site,unit,date,H2\nNorth,T1,2023-05-02,9\n,,2024-05-02,900\n,T2,2024-05-02,5\nSouth,# 2,2024-05-02,6\n",
        &[
            "North|T1|2023-05-02: Hydrogen 9",
            "North|T1|2024-05-02: Hydrogen 900",
            "North|T2|2024-05-02: Hydrogen 5",
            "South|# 2|2024-05-02: Hydrogen 6",
        ],
    );
    assert_reads(
        "unit,date,compartment,H2\nT1,2024-05-02,,9\n,,OLTC,900\n,2025-05-02,,7\n",
        &[
            "T1|2024-05-02: Hydrogen 9",
            "T1|tap changer|2024-05-02: Hydrogen 900",
            "T1|2025-05-02: Hydrogen 7",
        ],
    );
    assert_reads(
        "unit,H2\nT1,900\nT1,950\n,9\n",
        &["T1: Hydrogen 900", "T1: Hydrogen 950", "T1: Hydrogen 9 ?"],
    );
}

#[test]
fn sites_phases_and_serial_numbers_say_whose_row_it_is() {
    assert_reads(
        "unit,location,phase,H2\nT1,Silicon Valley,A,9\nT1,Breaker Road,3ph,8\n",
        &["Silicon Valley|T1|phase A: Hydrogen 9", "Breaker Road|T1: Hydrogen 8"],
    );
    assert_reads(
        "unit,location,H2\nT1,Main tank,9\nT1,OLTC,8\n",
        &["T1: Hydrogen 9", "T1|tap changer: Hydrogen 8"],
    );
    assert_reads("unit,H2\nNorth: T1,900\n", &["North: T1: Hydrogen 900"]);
    assert_reads("site,unit,H2\nTotal,T1,900\n", &["Total|T1: Hydrogen 900"]);
    assert_reads("SERIE,H2\nP045,9\n", &["P045: Hydrogen 9"]);
    assert_reads("ID,H2\nA,9\nB,8\n", &["A: Hydrogen 9", "B: Hydrogen 8"]);
    assert_reads("No,H2\n1,9\n2,8\n", &[": Hydrogen 9", ": Hydrogen 8"]);
    assert_reads(
        "Muuntaja,Päivä,H2\nT1,2023-05-02,900\nT2,2024-05-02,9\n",
        &["2023-05-02: Hydrogen 900 ?", "2024-05-02: Hydrogen 9 ?"],
    );
    let names = |text| {
        samples(text).into_iter().map(|sample| sample.unit.unwrap().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(
        names("Substation,Transformer,IFT\nNorth,T1,40\nSouth,T1,20\n"),
        ["North T1", "South T1"]
    );
    assert_eq!(names("Substation,Transformer,IFT\nNorth,T1,40\nSouth,T2,20\n"), ["T1", "T2"]);
}

#[test]
fn compartments_are_parts_of_their_transformer() {
    use Role::{Accessory, Breaker, Transformer};
    for (cells, part, role) in [
        ("T1,XFMR,MAIN,", None, Transformer),
        ("T1,Transformer with LTC,,OLTC leaks", None, Transformer),
        ("T1,LTC transformer,,", None, Transformer),
        ("T1,,Cuba principal,", None, Transformer),
        ("T1,LTC,MAIN,", Some("tap changer"), Accessory),
        ("T1,OLTC REACTOR,,", Some("tap changer"), Accessory),
        ("T1,,Changeur de prises,", Some("tap changer"), Accessory),
        ("T1 OLTC,,,", Some("tap changer"), Accessory),
        ("OLTC T1,,,", Some("tap changer"), Accessory),
        ("T1,,,OLTC", Some("tap changer"), Accessory),
        ("T1,DIV,MAIN,", Some("diverter"), Accessory),
        ("T1,,OLTC diverter switch,", Some("diverter"), Accessory),
        ("T1,LTC,Selector,", Some("selector"), Accessory),
        ("T1,,Bushing H1,", Some("bushing H1"), Accessory),
        ("T1 bushing X2,,,", Some("bushing X2"), Accessory),
        ("T1,OCB TANK 2,MAIN,", Some("breaker 2"), Breaker),
        ("T1,,Käämikytkin,", Some("Käämikytkin"), Transformer),
    ] {
        let contents = read(format!("ift,unit,type,compartment,remarks\n40,{cells}\n")).unwrap();
        let subject = &contents.records[0].subject;
        assert_eq!(
            (subject.unit.as_deref(), subject.part.as_deref(), subject.role),
            (Some("T1"), part, role),
            "{cells}"
        );
    }
    let relay = &samples("H2,sampling point\n9,Buchholz relay\n")[0];
    assert_eq!(
        (relay.compartment, relay.point),
        (Compartment::MainTank, Some(SamplingPoint::Relay))
    );
}

#[test]
fn liquids_are_known_by_their_kinds_and_trade_names() {
    for (cells, fluid) in [
        ("Natural ester,", Some(Fluid::NaturalEster)),
        ("Ester (FR 3),", Some(Fluid::NaturalEster)),
        ("Óleo vegetal,", Some(Fluid::NaturalEster)),
        ("MIDEL eN 1204,", Some(Fluid::NaturalEster)),
        ("Midel 7131,", Some(Fluid::SyntheticEster)),
        (",ester filled", Some(Fluid::Ester)),
        ("SILICONE,", Some(Fluid::Silicone)),
        ("Askarel,", Some(Fluid::Other)),
        ("Nytro Libra,", Some(Fluid::Mineral)),
        ("OIL,moved to Chester", None),
    ] {
        assert_eq!(
            samples(&format!("ift,oil type,remarks\n40,{cells}\n"))[0].liquid,
            fluid,
            "{cells}"
        );
        assert_eq!(fluid.and_then(|fluid| Fluid::named(&fluid.to_string())), fluid);
    }
}

#[test]
fn an_excluded_row_is_only_listed() {
    let text = "unit,exclude,status,H2\nT1,1,,900\nT1,0,,9\nT1,,Excluded,800\nT1,,rejected,700\n";
    assert_reads(text, &["T1: Hydrogen 9", "T1: Hydrogen 700"]);
    assert_says(
        reasons(&read(text).unwrap()),
        "\nthe laboratory marked this row as excluded\nthe lab",
    );
}

#[test]
fn a_table_with_names_and_no_tests_is_the_register() {
    let contents = read(
        "Transformer,Substation,Voltage (kV),MVA,Year,Fluid,Preservation,Status,Make,Impedance\n\
         T1,North,400/132,200/315,1998,FR3,Conservator with bladder,Retired,Acme,12\nT2,North,,,,,,,,\n",
    )
    .unwrap();
    let text = |text: &str| Some(text.to_owned());
    let expected = Nameplate {
        voltage_kv: Some(400.0),
        rating_mva: Some(315.0),
        year: Some(1998),
        fluid: text("natural ester"),
        preservation: text("sealed"),
        manufacturer: text("Acme"),
        serial: None,
        in_service: Some(false),
    };
    let plates: Vec<_> = contents.register.iter().map(|row| row.nameplate.clone()).collect();
    assert_eq!((plates, contents.records.len()), (vec![expected, Nameplate::default()], 0));
    assert_eq!(contents.register[0].subject.site, text("North"));
    let worded = read("Name,Type,Fluid\nT1,Transformer,Oil\nT1,LTC,Oil\nAlpha,,Ester\n").unwrap();
    assert_eq!(worded.register.len(), 3);
}
