use super::{assert_reads, read, reasons};
use crate::assert_says;

#[test]
fn a_header_may_take_several_rows() {
    let expected = ["T1|2024-05-02: Water 8 Breakdown 70 Hydrogen 900 Acetylene 250"];
    for header in [
        "unit,date,water,BDV,Dissolved gases (ppm),\n,,,,H2,C2H2",
        "unit,date,Oil quality,,Gases,\n,,water,BDV,H2,C2H2",
        "unit,date,,,,\n,,water,BDV,H2,C2H2",
        ",,Oil quality,,Gases,\nunit,date,water,BDV,H2,C2H2\n,,ppm,kV,ppm,ppm",
        "Transformer,Sample,Water,Breakdown,Hydrogen,Acetylene\nID,date,content,voltage,H2,C2H2",
        "unit,date,water,BDV,H2,C2H2\n,,IEC 60814,,IEC 60567,IEC 60567\n-,-,mg/kg,kV,µl/l,µl/l",
        "Water\nunit,date,water,BDV,H2,C2H2\nLimit,,30,40,100,2",
    ] {
        assert_reads(format!("{header}\nT1,2024-05-02,8,70,900,250\n"), &expected);
    }
    assert_reads(
        "unit,Power factor (%),\n,25 °C,100 °C\nT1,0.1,2\n",
        &["T1: Dissipation25 0.1 Dissipation100 2"],
    );
    assert_reads(
        ",Results,,Rate (ppm/day),\nunit,H2,CH4,H2,CH4\nT1,9,5,70,80\n",
        &["T1: Hydrogen 9 Methane 5 ?"],
    );
    assert_reads(
        ",Main tank,,OLTC,\nunit,H2,C2H2,H2,C2H2\nT1,9,0,900,800\n",
        &["T1: Hydrogen 9 Acetylene 0", "T1|tap changer: Hydrogen 900 Acetylene 800"],
    );
}

#[test]
fn a_title_can_give_the_unit() {
    for text in [
        "Gases in vol%\nwater,H2\n8,0.09\n",
        "Unit: vol%\nwater,H2\n8,0.09\n",
        "Gases disueltos (% vol)\n\nwater,H2\n8,0.09\n",
        ",Gas (vol%)\nwater,H2\n8,0.09\n",
        "water,H2\n8,0.09\nAll gases in vol%\n",
        "Water in ppm; gases in vol%\nwater,H2\n8,0.09\n",
        "Gases in vol%\nwater,H2 (ppm)\n8,900\n",
    ] {
        assert_reads(text, &[": Water 8 Hydrogen 900"]);
    }
    assert_reads("Gases in %\nwater,H2\n8,0.09\n", &[": Water 8 ?"]);
    assert_reads(
        "Feeder of 11000 V at 80 % load\nBDV,DDF\n70,0.01\n",
        &[": Breakdown 70 Dissipation 1"],
    );
}

#[test]
fn a_sheet_may_hold_several_tables() {
    let both = ["T1: Hydrogen 900 Methane 5", "T1: Tension 40 Water 8"];
    assert_reads("unit,H2,CH4\nT1,900,5\n\nunit,IFT,water\nT1,40,8\n", &both);
    assert_reads(
        "Gases\nunit,H2,CH4\nT1,900,5\nOil quality\nwater,unit,IFT\n8,T1,40\nEnd of report\n",
        &both,
    );
    assert_reads("unit,H2,CH4,,unit,IFT,water\nT1,900,5,,T1,40,8\n", &both);
    assert_reads("Transformer: T1\nH2,CH4\n900,5\n\nIFT,water\n40,8\n", &both);
    assert_reads("Transformer,kV\nT1,132\nH2,CH4\n900,5\nIFT,water\n40,8\n", &both);
    let each = ["T1: Hydrogen 900 Methane 5", "T2: Hydrogen 9 Methane 4"];
    for text in [
        "unit,H2,CH4\nT1,900,5\nunit,H2,CH4\nT2,9,4\nAverage,454,4\n",
        "T1\nH2,CH4\n900,5\n\nT2\nH2,CH4\n9,4\n",
        "Transformer T1\nH2,CH4\n900,5\nTransformer T2\n9,4\n",
        "Unit,T1\nH2,CH4\n900,5\nUnit,T2\nH2,CH4\n9,4\n",
        "unit,H2,CH4\nT1,,\n,900,5\nT2,,\n,9,4\nApproved by,J. Smith\n",
    ] {
        assert_reads(text, &each);
    }
    assert_reads(
        "unit,H2,CH4\nT1,900,5\nunit,Vesi,Happo\nT1,8,1\n",
        &["T1: Hydrogen 900 Methane 5", "T1: ? ?"],
    );
    assert_says(
        reasons(&read("a,b,c\nT1,8,1\n\nunit,H2\nT1,9\n").unwrap()),
        "!numbers that fit under no header: row 2",
    );
}

#[test]
fn a_certificate_has_its_tests_down_the_rows() {
    let one = ["T1|2024-05-02: Water 8 Hydrogen 900 Acetylene <1"];
    for tests in [
        "Test,Unit,Result\nWater,ppm,8\nH2,ppm,900\nC2H2,ppm,<1",
        "Water (ppm),8\nH2,900\nC2H2,<1",
        "No,Parameter,Method,Limit,Result,Unit\n1,Water,IEC 60814,30,8,mg/kg\n2,Hydrogen,D3612,100,0.09,vol%\n3,C2H2,D3612,2,<1,ppm",
        "Ensayo,Unidad,Resultado,Anterior\nAcidez,mg KOH/g,-,\nAgua,ppm,8,40\nGases disueltos\nH2,ppm,900,5\nC2H2,ppm,<1,0",
        "Oil quality,Unit,Result,Limit\nWater,ppm,8,30\nDissolved gases,Unit,Result,Limit\nH2,ppm,900,100\nC2H2,ppm,<1,2",
        "Gas,,Result,Test,Result\nHydrogen,H2,900,Water,8\nAcetylene,C2H2,<1,,",
    ] {
        for notes in [
            "Transformer,,T1\nSample date,,2024-05-02",
            "Oil report\nTransformer: T1,Date: 2024-05-02\nReport date:,2024-06-01",
        ] {
            assert_reads(format!("{notes}\n{tests}\nSigned,Ann\n"), &one);
        }
    }
    let two = ["T1|2023-05-02: Hydrogen 9 Methane 5", "T1|2024-05-02: Hydrogen 900 Methane 6"];
    for text in [
        "Transformer,T1\nTest,2023-05-02,2024-05-02,Limit\nH2,9,900,100\nCH4,5,6,120\n",
        "Transformer,T1,T1\nDate,2023-05-02,2024-05-02\nH2,9,900\nCH4,5,6\n",
        "Transformer,T1\nDate,2023-05-02\nH2,9\nCH4,5\nTransformer,T1\nDate,2024-05-02\nH2,900\nCH4,6\n",
        "unit,date,test,value,unit\nT1,2023-05-02,H2,9,ppm\nT1,2024-05-02,H2,900,ppm\nT1,2023-05-02,CH4,5,ppm\nT1,2024-05-02,CH4,6,ppm\n",
    ] {
        assert_reads(text, &two);
    }
    assert_reads(
        "Test,T1,T2\nH2,9,900\nCH4,5,6\n",
        &["T1: Hydrogen 9 Methane 5", "T2: Hydrogen 900 Methane 6"],
    );
    assert_reads(
        ",T1,T2\nH2,9,900\nCH4,5,6\n",
        &["T1: Hydrogen 9 Methane 5", "T2: Hydrogen 900 Methane 6"],
    );
    assert_reads("Test,Result\nAsetyleeni,250\nH2,9\nCH4,5\n", &[": Hydrogen 9 Methane 5 ?"]);
    assert_reads("Test,Result\nH2,9\nCH4,5\nAsetyleeni,250\n", &[": Hydrogen 9 Methane 5 ?"]);
}

#[test]
fn what_is_no_table_of_results_says_why() {
    for text in ["a,b\n1,2\n", "Frequency,H1,H2\n20,-41,-42\n", "Time,CH1\n0,0.5\n"] {
        assert_says(read(text).unwrap_err(), "found no header with an oil test");
    }
    assert_says(read("ift,water\n").unwrap_err(), "no results");
}
