use ndarray::{Array3, array};
use trafodiag_features::image::{brightness, resize};

#[test]
fn equals_repeating_pixels_and_averaging_blocks() {
    for (old, new) in ndarray::indices((20, 9)) {
        let (old, new) = ((old % 5 + 1, old + 1), (new % 4 + 1, new + 1));
        let picture =
            Array3::from_shape_fn((old.0, old.1, 3), |(y, x, c)| (y * 37 + x * x + c * 90) as u8);
        for ((y, x, channel), found) in resize(picture.view(), new).unwrap().indexed_iter() {
            let repeated = ndarray::indices(old).into_iter().map(|(dy, dx)| {
                f32::from(picture[[(y * old.0 + dy) / new.0, (x * old.1 + dx) / new.1, channel]])
            });
            assert!((found - repeated.sum::<f32>() / (old.0 * old.1) as f32).abs() < 1e-3);
        }
    }
}

#[test]
fn empty_and_non_finite_pictures_are_refused() {
    assert!(resize(array![[[1_u8]]].view(), (0, 1)).is_err());
    let error = resize(array![[[1.0]], [[f32::INFINITY]]].view(), (1, 1)).unwrap_err();
    assert!(error.to_string().contains("row 2"));
}

#[test]
fn grey_keeps_its_level_and_green_outshines_blue() {
    let luma =
        brightness(array![[[90.0, 90.0, 90.0], [0.0, 100.0, 0.0], [0.0, 0.0, 100.0]]].view());
    assert!((luma - array![[90.0, 58.7, 11.4]]).iter().all(|error| error.abs() < 1e-4));
    assert_eq!(brightness(array![[[-7.0]]].view()), array![[-7.0]]);
}
