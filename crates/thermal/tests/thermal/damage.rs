//! Files that are cut short or changed at random.

use image::ImageFormat::{Bmp, Jpeg, Png, Tiff};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_thermal::{Picture, PictureOptions, Thermal};

use crate::flir::{SHOT, Shot, Storage};
use crate::support::{encode, gradient, indexed_tiff, read};

fn pictures() -> Vec<Vec<u8>> {
    let mut files = [Png, Jpeg, Bmp, Tiff].map(|format| encode(gradient(), format)).to_vec();
    files.extend([
        indexed_tiff(),
        SHOT.jpeg(),
        Shot { storage: Storage::SwappedPng, ..SHOT }.jpeg(),
    ]);
    files
}

#[test]
fn a_file_cut_anywhere_is_refused_or_has_lost_no_pixel() {
    for file in pictures() {
        let whole = read("a", &file).unwrap();
        for length in 0..file.len() {
            assert!(read("a", &file[..length]).ok().is_none_or(|found| found == whole), "{length}");
        }
        assert!(read("a", &file[..file.len() / 2]).is_err());
    }
}

/// `TRAFODIAG_MUTATIONS` sets the number of changed copies of each file, for a longer search.
#[test]
fn changed_bytes_never_cause_a_panic() {
    let rounds = std::env::var("TRAFODIAG_MUTATIONS").map_or(1500, |count| count.parse().unwrap());
    let mut options = PictureOptions::default();
    options.read.limits.pixels = 100_000;
    let table = ("a.csv", "Unit (°F);x\n;1;2;3\n1;68,9;77;86\n2;23;212;99,5\n3;50;59;113\n".into());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for (name, file) in pictures().into_iter().map(|file| ("a", file)).chain([table]) {
        for _ in 0..rounds {
            let mut changed = file.clone();
            for _ in 0..rng.gen_range(1..6) {
                let byte = [0, 0xFF, 0x7F, file[rng.gen_range(0..file.len())], rng.r#gen()];
                changed[rng.gen_range(0..file.len())] = byte[rng.gen_range(0..byte.len())];
            }
            if let Ok(picture) = Picture::from_bytes(name, &changed, &options) {
                assert!(picture.celsius().iter().flatten().all(|celsius| celsius.is_finite()));
                Thermal::default().diagnose_without_model(&picture.into()).unwrap();
            }
        }
    }
}
