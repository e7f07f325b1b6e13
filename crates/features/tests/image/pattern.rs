use ndarray::Array2;
use trafodiag_features::image::{HEAT_LEVELS, PATTERN_SHAPE, heat_pattern, heat_pattern_names};

/// A square of side 20 at 20° ambient, at 50° on its left half and 54° on its right.
fn square(top: usize, left: usize) -> Array2<f32> {
    Array2::from_shape_fn(PATTERN_SHAPE, |(y, x)| {
        match (y.wrapping_sub(top), x.wrapping_sub(left)) {
            (0..20, 0..10) => 50.0,
            (0..20, 10..20) => 54.0,
            _ => 20.0,
        }
    })
}

fn feature(picture: &Array2<f32>, name: &str) -> f64 {
    let (features, names) = (heat_pattern(picture.view()).unwrap(), heat_pattern_names());
    assert_eq!(features.len(), names.len());
    features[names.iter().position(|known| known == name).unwrap()]
}

#[test]
fn a_square_gives_its_closed_form() {
    for (name, expected) in [
        ("background", 20.0),
        ("body 25th percentile", 50.0),
        ("body peak", 54.0),
        ("body median over background", 30.0),
        ("body 90th percentile over median", 4.0),
        ("body area", 400.0 / 4800.0),
        ("body map row 3 column 2", 1.0),
        ("body map row 3 column 5", 34.0 / 30.0),
    ] {
        assert!((feature(&square(20, 30), name) - expected).abs() < 1e-9, "{name}");
    }
}

#[test]
fn moving_the_body_changes_nothing_and_warmer_air_only_the_levels() {
    let still = heat_pattern(square(20, 30).view()).unwrap();
    let moved = heat_pattern((square(5, 51) + 9.0).view()).unwrap();
    for (index, (still, moved)) in still.iter().zip(moved).enumerate() {
        assert!((moved - still - if index < HEAT_LEVELS { 9.0 } else { 0.0 }).abs() < 1e-9);
    }
}

#[test]
fn one_hot_pixel_is_the_peak() {
    let mut picture = Array2::from_elem(PATTERN_SHAPE, 20.0);
    picture[[0, 79]] = 95.0;
    assert_eq!(feature(&picture, "body peak"), 95.0);
}

#[test]
fn flat_and_tiny_pictures_give_finite_features() {
    for shape in [(1, 1), (1, 7), PATTERN_SHAPE] {
        let features = heat_pattern(Array2::from_elem(shape, 3.0).view()).unwrap();
        assert!(features.iter().all(|value| value.is_finite()));
    }
    assert!(heat_pattern(Array2::from_elem((2, 2), f32::NAN).view()).is_err());
    assert!(heat_pattern(Array2::zeros((0, 2)).view()).is_err());
}
