use trafodiag_diagnosis::Setting;
use trafodiag_io::ReadOptions;
use trafodiag_oil::Test::*;
use trafodiag_oil::{LabTable, Meaning, Test};

use super::{assert_reads, read, read_file, reasons, show};
use crate::{assert_says, samples, try_table, write};

#[test]
fn headers_are_read_as_laboratories_spell_them() {
    #[rustfmt::skip]
    let spellings: [(Test, &[&str]); 26] = [
        (Tension, &["IFT", "Interfacial V", "Interfacial Tension (dynes/cm)", "ift_mN_m", "IFT ASTM D971-20 [mN/m]",
            "Tensión Interfacial  (ASTM D971, mN/m)", "Tensão interfacial", "Tension interfaciale", "Grenzflächenspannung", "Tension (mN/m)"]),
        (Acidity, &["acidnum", "NN", "Neutralization Number", "TAN", "Acid No. (mg KOH/g)", "Total acid number (TAN)",
            "Indice de neutralización (ASTM D974, mg KOH/g)", "Índice de neutralização", "Indice d'acide", "Acidité totale", "Neutralisationszahl (mgKOH/g)", "Número ácido", "Acidez"]),
        (Water, &["moisture", "H2O", "H₂O [ppm]", "Water content", "water_ppm", "Water in oil (mg/kg, IEC 60814)",
            "Contenido de humedad (ASTM D1533, ppm)", "TEOR_AGUA", "Teor de água (NBR 10710)", "Teneur en eau (mg/kg)", "Wassergehalt", "WC", "Humedad", "Humidity (ppm)", "Н2О"]),
        (Colour, &["color", "COLOUR", "Color (ASTM D1500)", "Colour number", "Color (ASTM)",
            "Cor", "Couleur", "Farbzahl"]),
        (BreakdownIec, &["BDV IEC 60156", "Breakdown voltage (kV/2.5 mm)", "BDV (IEC)"]),
        (Breakdown, &["BDV", "Dielectric rigidity", "Breakdown Voltage (kV)", "Dielectric strength", "Dielectric (kV)",
            "Tension de claquage (kV)", "Durchschlagsspannung", "Rigidez dielétrica", "Tensión de ruptura dieléctrica", "Rigidité diélectrique", "Dielectric breakdown voltage"]),
        (BreakdownD877, &["d877", "Dielectric breakdown ASTM D-877 (kV)", "BDV (D877)"]),
        (BreakdownAstm, &["D1816", "BDV (ASTM)"]),
        (BreakdownD1816Gap1, &["d1816_1", "Dielectric D1816 (1 mm)"]),
        (BreakdownD1816Gap2, &["d1816_2", "D1816-2", "D1816 2mm (kV)", "BDV 2 mm",
            "Rigidez Dieléctrica (ASTM D1816, kV/2 mm)"]),
        (Dissipation, &["Power factor", "DDF (%)", "tan δ [%]", "tan delta %"]),
        (Dissipation25, &["pf25", "Power Factor @ 25°C (%)", "Dissipation factor (% at 25 °C)",
            "Factor de potencia a 25°C (ASTM D924, %)"]),
        (Dissipation90, &["DDF 90 °C (%)", "Tan delta at 90C, %",
            "Verlustfaktor bei 90 °C (%)", "Facteur de dissipation à 90°C (%)"]),
        (Dissipation100, &["pf100", "PF (100 ºC)",
            "Fator de potência a 100 ºC (%)"]),
        (Hydrogen, &["H2", "Hydrogen (H2)", "H₂ (µl/l)",
            "Hidrógeno", "Wasserstoff H2", "H2 result", "h2ppm"]),
        (Methane, &["CH4", "methane_ppm"]),
        (Ethane, &["C2H6", "Ethane"]),
        (Ethylene, &["C2H4", "Ethylene [ppm v/v]"]),
        (Acetylene, &["C2H2", "Acethylene", "Acetylene C2H2 (ppm)",
            "С2Н2", "C2H2   Acetyline", "Acétylène", "Acetylene (C2H2) online monitor", "C2H2 (Asetyleeni)"]),
        (CarbonMonoxide, &["CO", "COppm", "Monóxido de carbono (CO)", "СО"]),
        (CarbonDioxide, &["CO2", "C02", "CO₂ (ppm)", "Kohlendioxid"]),
        (Oxygen, &["O2", "Oxigen"]),
        (Nitrogen, &["N2", "Azote"]),
        (Furfural, &["2-FAL (ppm)", "2FAL mg/kg", "Furfural (ppm)", "Furans (2-FAL) (ppm)"]),
        (TotalFurans, &["totalfuran (ppm)"]),
        (OilTemperature, &["fluidtempc", "Temp. De muestra (°C)", "Oil temp", "Température de l'huile", "Öltemperatur"]),
    ];
    let mut wrong = Vec::new();
    for (test, headers) in spellings {
        // These two names alone leave the unit to be worked out.
        let is_plain = |name: &&str| !name.contains("dissipation") && !name.contains("fur");
        for header in headers.iter().copied().chain(Some(test.name()).filter(is_plain)) {
            let table = try_table(&format!("unit;DP;{header}\nT1;900;7\n")).ok();
            let value = table.and_then(|table| table.samples().next()?.value(test));
            wrong.extend((value != Some(7.0)).then_some(header));
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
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

fn meaning(header: &str, cell: &str) -> Option<Meaning> {
    try_table(&format!("IFT;{header}\n40;{cell}\n")).unwrap().columns[1].meaning
}

#[test]
fn headers_that_say_whose_row_it_is_are_read_in_five_languages() {
    use Meaning::*;
    #[rustfmt::skip]
    let spellings: &[(Meaning, &[&str])] = &[
        (Unit, &["Transformer ID", "equipnum", "Asset #", "Unit No.", "Name", "N° transformateur", "Equipamento", "Trafo-Nr."]),
        (Serial, &["serialnum", "S/N", "SERIE", "Número de série", "Transformer serial no", "Fabrik-Nr."]),
        (Site, &["substn_name", "Location", "SUBESTACION", "Poste", "Umspannwerk"]),
        (Phase, &["Phase", "FASE"]),
        (Date, &["sampledate", "Date sampled", "FECHA DE MUESTRA", "Data da coleta", "Date de prélèvement", "Entnahmedatum", "Date (dd/mm/yyyy)"]),
        (Voltage, &["kV", "kv_ratings", "ratedkv", "Rated voltage (kV)", "TENSION", "Classe de tensão", "Nennspannung"]),
        (Rating, &["MVA", "mva_ratings", "Rated power (kVA)", "POT. INSTALADA", "Nennleistung"]),
        (Year, &["year_mfg", "Año Fab.", "Year of manufacture", "Baujahr", "Date of manufacture"]),
        (Fluid, &["fluidtype", "Insulating liquid", "Tipo de aceite", "Type d'huile"]),
        (Compartment, &["apprtype", "tank", "Compartimento", "Equipment type"]),
        (SamplingPoint, &["samplept", "Sampling point", "Punto de muestreo", "Entnahmestelle"]),
        (Preservation, &["oilpres", "Oil preservation"]),
        (InService, &["in_service"]),
        (Excluded, &["exclude"]),
    ];
    let all = spellings
        .iter()
        .flat_map(|(meant, headers)| headers.iter().map(move |header| (meant, header)));
    let wrong: Vec<_> =
        all.filter(|(meant, header)| meaning(header, "2001") != Some(**meant)).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn headers_that_only_look_like_a_meaning_have_none() {
    #[rustfmt::skip]
    let others = [
        "C2H2/C2H4", "CO2/CO", "H2 (ppm/day)", "Tasa H2", "ΔH2", "H2 limit", "Previous C2H2", "N2 pressure", "H22", "CO28", "CO20",
        "moisture_result", "Water saturation (%)", "Moisture (% RS)", "Humidity", "Humedad ambiente (%)", "Humedad (%)", "Water cooler",
        "IFT limit", "Sample ID", "Health index", "Code", "Anno", "Oil level", "Ambient temp", "estdp", "mfurfural", "TENSION TAP",
        "Next sample date", "Test voltage", "Oil volume",
    ];
    let wrong: Vec<_> = others.iter().filter(|header| meaning(header, "9").is_some()).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
    assert_says(reasons(&read("IFT;Tasa H2\n40;9\n").unwrap()), "columns not used: \"Tasa H2\"");
}

#[test]
fn of_two_columns_with_one_meaning_the_better_match_is_used() {
    assert_reads("H2 online,H2\n90,10\n", &[": Hydrogen 10"]);
    assert_reads("H2 online,H2\n90,\n", &[": Hydrogen 90"]);
    assert_reads("Humedad,Agua\n75,8\n", &[": Water 8"]);
    assert_reads("Temp. ambiente,Humedad,IFT\n31,75,40\n", &[": Tension 40 ?"]);
    assert_reads("Water (%),Water (ppm)\n30,8\n", &[": Water 8"]);
    assert_reads("BDV,Breakdown\n60,25\n", &[": Breakdown 25"]);
}

#[test]
fn an_unknown_unit_costs_its_column() {
    for (header, unit) in [
        ("Water (mg/L)", "mg/l"),
        ("Water (%)", "%"),
        ("BDV (kV/mm)", "kv/mm"),
        ("IFT (psi)", "psi"),
        ("Acidity (ppm)", "ppm"),
        ("C2H2 (%)", "%"),
    ] {
        let sample = &samples(&format!("colour,{header}\n1,20\n"))[0];
        assert_eq!(sample.readings().count(), 1, "{header}");
        assert_says(
            sample.reservations()[0].message.to_lowercase(),
            &format!("\"{unit}\" is not a known unit"),
        );
    }
}

#[test]
fn an_unused_column_of_numbers_is_a_doubt_only_where_a_core_test_is_missing() {
    let sample = &samples("IFT;acidity;Vesipitoisuus;Watter\n42;0,01;65;18\n")[0];
    let [doubt] = sample.reservations() else { panic!("{sample:?}") };
    assert_eq!((doubt.test, doubt.setting), (Some(Water), Some(Setting::Columns)));
    assert_says(&doubt.message, "no column gives water or breakdown voltage");
    assert_says(&doubt.message, "\"Watter\" (nearest meaning: water)");
    assert_reads("water,BDV,acid,X\n8,70,0.01,3\n", &[": Acidity 0.01 Water 8 Breakdown 70"]);
    assert_reads("IFT,Sample no,Density,Opinion\n42,1,0.88,fine\n", &[": Tension 42"]);
    assert_reads("H2,Asetyleeni\n9,250\n9,\n", &[": Hydrogen 9 ?", ": Hydrogen 9"]);
    assert_reads("unit,date,Vety\nT1,2024-05-02,900\n", &["T1|2024-05-02: ? ?"]);
}

#[test]
fn the_user_can_say_what_columns_mean() {
    let folder = tempfile::tempdir().unwrap();
    let lab = write(&folder, "lab.csv", "Muuntaja;IFT;X1 (wt%);X2;H2\nT1;42;0,0065;18;3\n");
    write(&folder, "columns.csv", "header,meaning\nmuuntaja,unit\nX1,water\nX2,D877\nH2,none\n");
    assert_eq!(
        show(&read_file(&lab).unwrap().records[0]),
        "T1: Tension 42 Water 65 BreakdownD877 18"
    );
    let with = |text: &str| {
        let columns = Some(write(&folder, "other/mine.csv", format!("header;meaning\n{text}\n")));
        LabTable::read(&lab, &ReadOptions { columns, ..ReadOptions::default() })
    };
    assert_eq!(with("X2;BDV (V)").unwrap().samples().next().unwrap().value(Breakdown), Some(0.018));
    assert_says(
        with("X2;asidity").unwrap_err(),
        "line 2: column 2: \"asidity\" is no meaning; the nearest is \"acidity\"",
    );
    for test in Test::ALL {
        assert_eq!(
            with(&format!("X2;{test}")).unwrap().columns[3].meaning,
            Some(Meaning::Test(test))
        );
    }
}

#[test]
fn bytes_that_do_not_decode_are_an_error_only_where_they_could_mislead() {
    assert_reads(
        b"unit,Oil temp (\xb0C),IFT,remarks\nT1,45,40,d\xe9faut\n",
        &["T1: Tension 40 OilTemperature 45"],
    );
    for text in [
        &b"unit,IFT\nS\xfcd,40\n"[..],
        b"unit,H2,Ac\xe9tyl\xe8ne\nT1,9,250\n",
        b"Ac\xe9tyl\xe8ne\n250\n",
    ] {
        assert_eq!(read(text).unwrap_err().setting(), Some(Setting::Encoding));
        let options =
            ReadOptions { encoding: "windows-1252".parse().ok(), ..ReadOptions::default() };
        assert!(
            LabTable::from_bytes("lab.csv", text, &options)
                .unwrap()
                .columns
                .iter()
                .all(|c| c.meaning.is_some())
        );
    }
}

#[test]
fn a_numbered_column_is_its_test_and_the_worse_counts() {
    assert_reads("DDF1,DDF2,IFT\n0.004,0.038,24\n", &[": Tension 24 Dissipation 3.8"]);
    assert_reads("IFT,Acidity 1 (mg KOH/kg),acid_2\n24,50,0.02\n", &[": Tension 24 Acidity 0.05"]);
    assert_reads("IFT,water,water.1\n24,8,30\n", &[": Tension 24 Water 8"]);
    for header in ["BDV1", "CO3", "DDF12", "water limit 1"] {
        assert_eq!(meaning(header, "5"), None, "{header}");
    }
    assert_reads("unit,IFT\nDP1,24\n", &["DP1: Tension 24"]);
}
