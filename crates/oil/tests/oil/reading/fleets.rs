//! Real utilities' files.

use std::path::PathBuf;

use trafodiag_oil::LabTable;

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn real_exports_are_read_as_they_are() {
    let data = PathBuf::from(std::env::var_os("TRAFODIAG_SHARED").expect("TRAFODIAG_SHARED")).join("data");
    for file in ["fleets/us/test_data.csv", "fleets/us/equipment.csv", "fleets/peru/aceite.xlsx", "fleets/peru/gases.xlsx", "fleets/peru/transformadores.xlsx", "oil/paper-730.csv", "gas/histories.csv", "gas/china.csv","gas/iec-tc10.csv","../samples/health_index.csv"] {
        let table = LabTable::read(data.join(file), &Default::default()).unwrap();
        let used: Vec<_> = table.columns.iter().filter_map(|c| Some(format!("{}={} {}", c.header, c.meaning?, c.unit.unwrap_or("")))).collect();
        let doubts: std::collections::BTreeSet<_> = table.samples().flat_map(|s| s.reservations()).map(|r| &r.message).collect();
        println!("{file} {} {} {}\n{}\n{doubts:?}\n", table.rows.len(), table.samples().count(), table.register.len(), used.join("; "));
    }
    panic!()
}
