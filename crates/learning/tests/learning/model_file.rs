use trafodiag_diagnosis::*;
use trafodiag_learning::*;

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
    let open = |bytes: &[u8]| Model::<Gauge>::from_bytes(bytes).unwrap_err().to_string();
    for length in 0..bytes.len() {
        assert!(open(&bytes[..length]).contains("is damaged"), "cut at {length}");
    }
    for position in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[position] ^= 4;
        let cause = match position {
            0..16 => "not a trafodiag model",
            16..20 => "newer than format",
            _ => "is damaged",
        };
        assert!(open(&changed).contains(cause), "byte {position}");
    }
    let other_kind = Model::<Gauge<1>>::from_bytes(&bytes).unwrap_err();
    assert_eq!(other_kind.kind(), ErrorKind::ModelFile);
    assert!(other_kind.to_string().contains("it is for gauge, and one for picture"));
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
        assert_eq!(model.save(&path).unwrap_err().kind(), ErrorKind::WouldOverwrite);
        assert_eq!(std::fs::read(&path).unwrap(), other);
    }
}
