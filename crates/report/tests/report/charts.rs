use ndarray::{Array2, array};
use trafodiag_diagnosis::{Chart, Marks, Plot, Rule, Series};
use trafodiag_report::chart_svg;

use crate::HOSTILE;

/// A plot of every kind from these values, with this name wherever a name goes.
fn plots(name: &str, values: &[f64]) -> Vec<Plot> {
    let series = |marks| Series::new(name, marks, values.iter().map(|&value| (value, value)));
    let rules = vec![
        Rule::Vertical(2.0, name.into()),
        Rule::Horizontal(values.first().copied().unwrap_or(0.0), name.into()),
    ];
    let grid = Array2::from_shape_fn((values.len(), values.len()), |(row, _)| values[row] as f32);
    let range = (values.first().copied().unwrap_or(0.0), values.last().copied().unwrap_or(0.0));
    vec![
        Plot::Lines {
            series: vec![series(Marks::Line), series(Marks::Points)],
            rules: rules.clone(),
            log_x: false,
        },
        Plot::Lines { series: vec![series(Marks::LineAndPoints)], rules, log_x: true },
        Plot::Bars {
            categories: vec![name.into(); values.len()],
            series: vec![(name.into(), values.to_vec()); 2],
        },
        Plot::Heatmap { values: grid.clone(), x_range: range, y_range: range, scale: name.into() },
        Plot::Picture { pixels: grid.mapv(|value| [value as u8; 3]), size: grid.dim() },
        Plot::Confusion {
            classes: vec![name.into(); values.len()],
            counts: grid.mapv(|value| value as u8 as usize),
        },
    ]
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    assert!(
        document
            .descendants()
            .all(|node| !node.has_tag_name("script") && !node.has_tag_name("img"))
    );
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .map(String::from)
        .collect()
}

#[test]
fn every_chart_is_well_formed_and_labelled_whatever_its_data() {
    let awkward: [&[f64]; 8] = [
        &[1.0, 2.0, 300.0],
        &[],
        &[5.0],
        &[0.0, 0.0],
        &[f64::NAN, f64::INFINITY],
        &[-1e300, 1e300],
        &[1e-300, 2e-300],
        &[1e15, 1e15 + 1.0],
    ];
    for plot in awkward.iter().flat_map(|values| plots(HOSTILE, values)) {
        let texts =
            texts(&chart_svg(&Chart::new(HOSTILE, "time (s)", "level (dB)", plot)).unwrap());
        for label in ["time (s)", "level (dB)", HOSTILE.trim_end_matches('\u{1}')] {
            assert!(texts.iter().any(|text| text == label), "{label} is not among {texts:?}");
        }
    }
}

#[test]
fn a_confusion_matrix_has_its_rows_in_order() {
    let plot = Plot::Confusion {
        classes: vec!["bad".into(), "good".into()],
        counts: array![[11, 12], [21, 22]],
    };
    let svg = chart_svg(&Chart::new("t", "predicted class", "true class", plot)).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let place = |text: &str, axis: &str| -> i32 {
        document
            .descendants()
            .find(|node| node.has_tag_name("text") && node.text() == Some(text))
            .unwrap()
            .attribute(axis)
            .unwrap()
            .parse()
            .unwrap()
    };
    assert!(place("11", "x") < place("12", "x") && place("12", "y") < place("21", "y"));
}

#[test]
fn thinning_a_long_line_keeps_a_single_spike() {
    let points = (0..100_000).map(|index| (f64::from(index), f64::from(index == 54_321)));
    let svg = chart_svg(&Chart::new(
        "t",
        "x",
        "y",
        Plot::lines(vec![Series::new("", Marks::Line, points)]),
    ))
    .unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let line =
        document.descendants().filter_map(|node| node.attribute("points")).next_back().unwrap();
    let heights: Vec<i32> = line
        .split_whitespace()
        .map(|point| point.split_once(',').unwrap().1.parse().unwrap())
        .collect();
    assert!(heights.len() < 100 && heights[0] - heights.iter().min().unwrap() > 300, "{heights:?}");
}
