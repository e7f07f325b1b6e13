//! Real utilities' files.

use std::path::PathBuf;

use trafodiag_oil::LabTable;

/// Each file, its rows of results and of the register, and every column that has a meaning.
const FILES: [(&str, usize, usize, &str); 6] = [
    (
        "fleets/us/test_data.csv",
        3943,
        0,
        "equipnum Unit, serialnum Serial, apprtype Compartment, tank Compartment, sampledate Date, \
         fluidtempc OilTemperature, exclude Excluded, samplept SamplingPoint, h2 Hydrogen, o2 Oxygen, \
         n2 Nitrogen, ch4 Methane, co CarbonMonoxide, co2 CarbonDioxide, c2h4 Ethylene, c2h6 Ethane, \
         c2h2 Acetylene, d1816_1 BreakdownD1816Gap1, d1816_2 BreakdownD1816Gap2, d877 BreakdownD877, \
         water Water, acidnum Acidity, ift Tension, pf25 Dissipation25, pf100 Dissipation100, \
         color Colour, furfural Furfural, totalfuran TotalFurans",
    ),
    (
        "fleets/us/equipment.csv",
        0,
        316,
        "equipnum Unit, serialnum Serial, apprtype Compartment, substn_name Site, fluidtype Fluid, \
         mfr Manufacturer, year_mfg Year, kv_ratings Voltage, mva_ratings Rating, ratedkv Voltage, \
         oilpres Preservation, in_service InService",
    ),
    (
        "fleets/peru/aceite.xlsx",
        2937,
        0,
        "SERIE Serial, TENSION Voltage, FECHA Date, Temp. OilTemperature, Rigidez BreakdownD1816Gap2, \
         Contenido Water, Tensión Tension, Indice Acidity, Color Colour, Factor Dissipation25, \
         Factor Dissipation100",
    ),
    (
        "fleets/peru/gases.xlsx",
        2679,
        0,
        "SERIE Serial, TENSION Voltage, FECHA Date, H2 Hydrogen, CH4 Methane, C2H2 Acetylene, \
         C2H4 Ethylene, C2H6 Ethane, CO CarbonMonoxide, CO2 CarbonDioxide, O2 Oxygen, N2 Nitrogen",
    ),
    (
        "fleets/peru/transformadores.xlsx",
        0,
        166,
        "SERIE Serial, SUBESTACION Site, FASE Phase, TENSION Voltage, POT. Rating, MARCA Manufacturer, \
         Año Year",
    ),
    (
        "oil/paper-730.csv",
        730,
        0,
        "H2 Hydrogen, CO CarbonMonoxide, CO2 CarbonDioxide, Methane Methane, Acetylene Acetylene, \
         Ethylene Ethylene, Ethane Ethane, Furan Furfural, Water Water, Acid Acidity, BDV Breakdown, \
         DDF1 Dissipation, DDF2 Dissipation, Color Colour, IFT Tension",
    ),
];

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn real_exports_are_read_as_they_are() {
    let shared = PathBuf::from(std::env::var_os("TRAFODIAG_SHARED").expect("TRAFODIAG_SHARED"));
    for (file, samples, plates, meanings) in FILES {
        let table = LabTable::read(shared.join("data").join(file), &Default::default()).unwrap();
        let used = table.columns.iter().filter_map(|column| {
            let meaning = format!("{:?}", column.meaning?).replace("Test(", "").replace(')', "");
            Some(format!("{} {meaning}", column.header.split(' ').next()?))
        });
        assert_eq!(used.collect::<Vec<_>>().join(", "), meanings);
        let counts = (table.rows.len(), table.samples().count(), table.register.len());
        assert_eq!(counts, (samples, samples, plates), "{file}");
        let in_doubt = table.samples().filter(|sample| !sample.reservations().is_empty());
        assert!(200 * in_doubt.count() <= samples, "{file}");
    }
}
