use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_fra::{Sweep, Trace};

fn test_of(name: &str) -> String {
    Trace::new(name, Sweep::new(vec![20.0], vec![-30.0], None).unwrap()).test()
}

#[test]
fn every_marking_of_one_test_has_one_canonical_name() {
    let spellings: [(&str, &[&str]); 16] = [
        (
            "H1-H0",
            &[
                "h1h0",
                "H1",
                "H1-N",
                "1U-1N",
                "1U1N",
                "A-N",
                "U-N",
                "AN",
                "phase a",
                "HV a-n",
                "H1-X0H0 [open ]",
            ],
        ),
        (
            "H1-H0",
            &[
                "1_H1-H0_2019-01-02_03-04-05",
                "4_1U-1N_03.02.2026_10-15-00_0",
                "T-1 H1-H0 run 2",
                "H1-H0 (2)",
                "A-N open circuit",
            ],
        ),
        ("H0-H1", &["H0-H1", "1N-1U", "H0X0-H1"]),
        ("H1-H2", &["H1H2", "1U-1V", "A-B", "U-V", "AB"]),
        ("X1-X0", &["X1-H0X0 [open]", "x1x0", "2U-2N", "a-n", "a-N", "a-x", "LV U-N"]),
        ("X3-X0 tap 1", &["X3-X0H0 [open] TAP-1", "2W-2N tap01", "c-n Tap position 1"]),
        ("H1-X1", &["1_A-a_2020-01-02_03-04-05", "H1-X1 [open ]", "1U-2U"]),
        ("Y1-Y2", &["16_Y1-Y2_2021-02-03_04-05-06_0", "3U-3V"]),
        (
            "H1-H0 short",
            &[
                "H1-H0 SC",
                "short H1-H0",
                "A-N short a-b-c",
                "1U-1N short-circuit test",
                "H1 short X1-X2-X3",
                "H1-H0 (LV shorted)",
            ],
        ),
        ("H1-H0 short tap 1", &["H1-X0H0 [short X1-X2-X3] TAP-1"]),
        ("H1-H0 short Y", &["H1-H0 [short Y1-Y2-Y3]"]),
        ("H2-H0 tap 16R/2", &["H2-H0 LTC 16R DETC 2"]),
        ("H1-H0 tap -3", &["H1-H0 tap -3"]),
        ("hv short", &["HV short", "2_hv_sc_2020-01-02_03-04-05_0"]),
        ("coil 12", &["coil012", "T7 Coil 12 reference 2019"]),
        (
            "",
            &[
                "factory",
                "today",
                "reference2",
                "T7 after fault",
                "Sweep 2024-05-06",
                "Baseline (copy)",
            ],
        ),
    ];
    let all = spellings.iter().flat_map(|(canonical, names)| {
        names.iter().map(move |name| (*name, *canonical, test_of(name)))
    });
    let wrong: Vec<_> = all.filter(|(_, canonical, found)| found != canonical).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn any_name_has_a_canonical_one_that_its_spacing_does_not_change() {
    let pieces = [
        "H1", "x0", "1U", "N", "A", "a", "tap", "-", "3", "short", "é", "Ⅷ", "phase", "2020",
        "ph٣", "SC", "[", "hv", "",
    ];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..3000 {
        let name: Vec<_> =
            (0..rng.gen_range(0..7)).map(|_| pieces[rng.gen_range(0..pieces.len())]).collect();
        for name in [name.concat(), name.join("_")] {
            assert_eq!(test_of(&format!("  {name} ")), test_of(&name), "{name}");
        }
    }
}
