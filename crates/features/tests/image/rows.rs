use ndarray::{Array3, ArrayView3, s};
use rand::{Rng, SeedableRng, rngs::StdRng};
use trafodiag_features::image::{PixelValue, row_statistic_name, row_statistics};

fn assert_obvious<T: PixelValue>(picture: ArrayView3<T>) {
    let (height, width, channels) = picture.dim();
    let features = row_statistics(picture).unwrap();
    let name = |index| row_statistic_name(&["0", "1", "2", "3"][..channels], height, index);
    let names: Vec<_> = (0..).map_while(name).collect();
    assert_eq!(features.len(), names.len());
    for (row, channel) in ndarray::indices((height, channels)) {
        let values = picture.slice(s![row, .., channel]).mapv(|value| f64::from(value.into()));
        for (statistic, expected) in [
            ("mean", values.mean().unwrap()),
            ("standard deviation", if width > 1 { values.std(1.0) } else { 0.0 }),
            ("maximum", values.fold(f64::MIN, |a, &b| a.max(b))),
            ("minimum", values.fold(f64::MAX, |a, &b| a.min(b))),
        ] {
            let name = format!("{channel} row {} {statistic}", row + 1);
            let found = features[names.iter().position(|known| *known == name).unwrap()];
            assert!(
                (found - expected).abs() < 1e-8,
                "{name} at width {width}: {found}, {expected}"
            );
        }
    }
}

#[test]
fn equal_the_obvious_version_at_every_small_width() {
    let mut rng = StdRng::seed_from_u64(0);
    for (width, channels) in ndarray::indices((110, 4)) {
        let shape = (2, width + 1, channels + 1);
        assert_obvious(Array3::from_shape_simple_fn(shape, || rng.r#gen::<u8>()).view());
        assert_obvious(Array3::from_shape_simple_fn(shape, || rng.gen_range(-40.0..90_f32)).view());
    }
}

#[test]
fn any_memory_order_will_do() {
    let picture = Array3::from_shape_fn((3, 70, 5), |(a, b, c)| (a * 31 + b * b + c * 7) as u8);
    assert_obvious(picture.t());
}

#[test]
fn the_widest_white_row_does_not_overflow() {
    let features = row_statistics(Array3::from_elem((1, 500_000, 4), 255_u8).view()).unwrap();
    assert_eq!(features[..4], [255.0, 0.0, 255.0, 255.0]);
}

#[test]
fn empty_and_non_finite_pictures_are_refused() {
    assert!(row_statistics(Array3::<u8>::zeros((0, 4, 3)).view()).is_err());
    assert!(row_statistics(Array3::<u8>::zeros((4, 4, 5)).view()).is_err());
    let mut picture = Array3::zeros((3, 4, 1));
    picture[[1, 2, 0]] = f32::NAN;
    assert!(row_statistics(picture.view()).unwrap_err().to_string().contains("row 2"));
}
