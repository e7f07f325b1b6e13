use trafodiag_diagnosis::*;

use crate::gauge::*;

#[test]
fn a_loaded_model_gives_the_same_probabilities_bit_for_bit() {
    let (folder, model) = (
        tempfile::tempdir().unwrap(),
        train::<0>(&set_of(&[("normal", HEALTHY), ("worn", [11.0, 10.0])], 80, 1)),
    );
    model.save(folder.path().join("gauge.model")).unwrap();
    let loaded = Model::<Gauge>::load(folder.path().join("gauge.model")).unwrap();
    assert_eq!(loaded.card(), model.card());
    for point in cloud(HEALTHY, 50, 2) {
        assert_eq!(
            loaded.probabilities(&vec![point]).unwrap(),
            model.probabilities(&vec![point]).unwrap()
        );
        assert_eq!(loaded.diagnose(&vec![point]).unwrap(), model.diagnose(&vec![point]).unwrap());
    }
}

#[test]
fn the_file_does_not_depend_on_the_number_of_threads() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| train::<0>(&four_classes(3)).to_bytes().unwrap())
    };
    assert!(on(1) == on(2) && on(1) == on(5));
}

#[test]
fn a_damaged_newer_or_wrong_file_says_so() {
    let bytes =
        train::<0>(&set_of(&[("normal", HEALTHY), ("worn", WORN)], 8, 4)).to_bytes().unwrap();
    let open = |bytes: &[u8]| Model::<Gauge>::from_bytes(bytes).unwrap_err();
    for length in 0..bytes.len() {
        assert!(matches!(open(&bytes[..length]), Error::DamagedModel(_)), "cut at {length}");
    }
    for position in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[position] ^= 2;
        match (position, open(&changed)) {
            (0..16, Error::NotAModel)
            | (16..20, Error::NewerModel { .. })
            | (20.., Error::DamagedModel(_)) => {}
            (_, other) => panic!("byte {position}: {other}"),
        }
    }
    assert!(
        matches!(Model::<Gauge<1>>::from_bytes(&bytes), Err(Error::WrongKind { found, needed: "picture" }) if found == "gauge")
    );
}

#[test]
fn saving_replaces_only_a_model_of_the_same_kind() {
    let (folder, set) = (tempfile::tempdir().unwrap(), four_classes(5));
    let model = train::<0>(&set);
    let earlier = write(folder.path(), "earlier", train::<0>(&four_classes(6)).to_bytes().unwrap());
    model.save(&earlier).unwrap();
    assert_eq!(std::fs::read(&earlier).unwrap(), model.to_bytes().unwrap());
    for other in [b"file,label\n".to_vec(), train::<1>(&set).to_bytes().unwrap()] {
        let path = write(folder.path(), "other", &other);
        assert!(matches!(model.save(&path), Err(Error::WouldOverwrite { .. })));
        assert_eq!(std::fs::read(&path).unwrap(), other);
    }
}
