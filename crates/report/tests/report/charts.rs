use ndarray::{Array2, array};
use trafodiag_diagnosis::{Chart, Marks, Plot, Rule, Series};
use trafodiag_report::chart_svg;

use crate::HOSTILE;

/// A plot of every kind from these values, with this name wherever a name goes.
fn plots(name: &str, values: &[f64]) -> Vec<Plot> {
    let series = |marks| Series::new(name, marks, values.iter().map(|&value| (value, value)));
    let rules = vec![
        Rule::Vertical(2.0, name.into()),
        Rule::Band(1.0, 3.0, name.into()),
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
        Plot::Zones {
            zones: vec![(
                name.into(),
                values.iter().zip(values.iter().rev()).map(|(&x, &y)| (x * y, y)).collect(),
            )],
            labels: vec![(range.0, range.1, name.into())],
            path: values.iter().map(|&value| (value, value, name.into())).collect(),
        },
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
        let has_axes = !matches!(plot, Plot::Zones { .. });
        let plain =
            Chart::new(HOSTILE, "time (s)", "level (dB)", plot).with_spot(1.0, 2.0, HOSTILE);
        let mut dated = plain.clone().with_log_y();
        dated.dated = true;
        for chart in [plain, dated] {
            let svg = chart_svg(&chart).unwrap();
            let text = texts(&svg).join(" ");
            assert!(text.contains(HOSTILE.trim_end_matches('\u{1}')), "{text}");
            assert!(
                !has_axes || text.contains("time (s)") && text.contains("level (dB)"),
                "{text}"
            );
            assert!(!text.contains("NaN") && !svg.contains("2147483647"), "{svg}");
        }
    }
}

fn place(svg: &str, text: &str, axis: &str) -> i32 {
    let document = roxmltree::Document::parse(svg).unwrap();
    let node =
        document.descendants().find(|node| node.has_tag_name("text") && node.text() == Some(text));
    node.expect(text).attribute(axis).unwrap().parse().unwrap()
}

/// The corners of each stroke of this colour, which are written as a start and steps.
fn strokes(svg: &str, colour: &str) -> Vec<Vec<(i32, i32)>> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let paths = document.descendants().filter(|node| node.attribute("stroke") == Some(colour));
    let corners = |line: &str| {
        let numbers: Vec<i32> =
            line.split([' ', 'l']).map(|number| number.parse().unwrap()).collect();
        let step = |at: &mut (i32, i32), step: &[i32]| {
            *at = (at.0 + step[0], at.1 + step[1]);
            Some(*at)
        };
        numbers.chunks(2).scan((0, 0), step).collect()
    };
    paths.flat_map(|path| path.attribute("d").unwrap().split('M').skip(1)).map(corners).collect()
}

const FIRST_SERIES: &str = "#0072b2";

fn over_time(days: [&str; 2], rules: Vec<Rule>) -> String {
    let series =
        vec![Series::dated("", days.map(|day| day.parse().unwrap()).into_iter().zip([1.0, 100.0]))];
    chart_svg(&Chart::over_time("", "", Plot::Lines { series, rules, log_x: false }).with_log_y())
        .unwrap()
}

#[test]
fn points_lie_at_the_ticks_of_their_dates_and_values() {
    let svg = over_time(["2000-01-01", "2004-01-01"], Vec::new());
    let line = &strokes(&svg, FIRST_SERIES)[0];
    assert_eq!([line[0].0, line[1].0], [place(&svg, "2000", "x"), place(&svg, "2004", "x")]);
    let [low, middle, high] = ["1", "10", "100"].map(|tick| place(&svg, tick, "y"));
    assert!(
        (line[0].1 - line[1].1 - (low - high)).abs() <= 1 && (low + high - 2 * middle).abs() <= 2
    );

    let labels = texts(&over_time(["1999-02-10", "1999-11-20"], Vec::new()));
    assert!(labels.contains(&"1999-07-01".to_owned()), "{labels:?}");
}

#[test]
fn labels_of_limits_stand_clear_of_the_lines_and_of_one_another() {
    let rules = vec![Rule::Horizontal(30.0, "poor".into()), Rule::Horizontal(29.0, "fair".into())];
    let svg = over_time(["2000-01-01", "2004-01-01"], rules);
    let end = strokes(&svg, "#59616b").concat().into_iter().map(|corner| corner.0).max().unwrap();
    assert!(
        place(&svg, "poor", "x") > end && place(&svg, "fair", "y") - place(&svg, "poor", "y") >= 25
    );
}

#[test]
fn heatmaps_with_one_colour_range_give_a_value_one_colour() {
    let shades = |values: Array2<f32>| {
        let plot =
            Plot::Heatmap { values, x_range: (0.0, 2.0), y_range: (0.0, 1.0), scale: "°C".into() };
        let svg = chart_svg(&Chart::new("", "", "", plot).with_colour_range(20.0, 83.0)).unwrap();
        let encoded = svg.split("base64,").nth(1).unwrap().split('"').next().unwrap();
        let file = std::io::Cursor::new(
            base64::Engine::decode(&base64::prelude::BASE64_STANDARD, encoded).unwrap(),
        );
        let mut shades = [0; 2];
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut shades).unwrap();
        shades
    };
    assert_eq!([shades(array![[20.0, 40.0]]), shades(array![[40.0, 83.0]])], [[0, 20], [20, 63]]);
}

#[test]
fn a_confusion_matrix_has_its_rows_in_order() {
    let plot = Plot::Confusion {
        classes: vec!["bad".into(), "good".into()],
        counts: array![[11, 12], [21, 22]],
    };
    let svg = chart_svg(&Chart::new("t", "predicted class", "true class", plot)).unwrap();
    let place = |text, axis| place(&svg, text, axis);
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
    let heights: Vec<i32> = strokes(&svg, FIRST_SERIES)[0].iter().map(|corner| corner.1).collect();
    assert!(heights.len() < 100 && heights[0] - heights.iter().min().unwrap() > 250, "{heights:?}");
}
