//! The pictures of a finding.

use ndarray::{Array2, Axis};
use trafodiag_diagnosis::{Chart, Plot, Result};

use crate::group::PictureGroup;
use crate::heat::anomaly::HeatSign;
use crate::heat::expectation::Load;
use crate::heat::plane::{Plane, resized};
use crate::heat::scene::Scene;
use crate::heat::survey::Survey;
use crate::picture::Picture;
use crate::region::HotSpot;

/// The longest side that a report shows, in pixels. A report may hold a thousand of them.
const SHOWN_SIDE: usize = 120;
/// The scale ends this far below the air, K, so that a cold sky does not use its colours up.
const BELOW_THE_AIR: f32 = 5.0;
const MOST_MARKS: usize = 3;

/// The picture with its places marked, and what it was compared with, on one scale in °C. A
/// palette picture is shown in its own colours, without a scale.
pub(crate) fn charts(group: &PictureGroup, survey: Option<&Survey>) -> Result<Vec<Chart>> {
    let Some(survey) = survey else { return Ok(vec![in_colours(group.picture)?]) };
    let places = survey.places();
    let marks = places.iter().take(MOST_MARKS).map(|signs| {
        let (place, rise) = (signs[0].place, signs[0].rise);
        match signs[0].sign {
            HeatSign::OverLimit => (place, degrees(place)),
            _ => (place, format!("{}, {rise:+.0} K", degrees(place))),
        }
    });
    let hottest = places.is_empty().then(|| (survey.hot_spot, degrees(survey.hot_spot)));
    let mut shown =
        vec![("Thermal picture".to_owned(), group.picture, Vec::from_iter(marks.chain(hottest)))];
    let mut air = survey.air_celsius;
    if let Some(compared) = survey.comparisons.first() {
        let mark = compared.counterpart.map(|place| (place, degrees(place)));
        match compared.other.map(|index| &group.others[index]) {
            Some(other) => {
                let role = if other.load == Load::Alike { "Like part" } else { "Reference" };
                let day = other.picture.taken().map(|day| format!(" of {day}")).unwrap_or_default();
                shown.push((format!("{role}{day}"), other.picture, Vec::from_iter(mark)));
                air = air.min(compared.air_celsius);
            }
            None => {
                shown[0].2.extend(mark.map(|(place, label)| (place, format!("like part {label}"))))
            }
        }
    }

    let planes: Vec<Plane> = shown.iter().filter_map(|(_, picture, _)| small(picture)).collect();
    let marked = shown.iter().flat_map(|(_, _, marks)| marks).map(|(place, _)| place.celsius);
    let values = planes.iter().flatten().copied().chain(marked);
    let (low, high) = values.fold((f32::MAX, f32::MIN), |(low, high), v| (low.min(v), high.max(v)));
    let low = low.max((air - BELOW_THE_AIR).min(high - 1.0)).floor();
    let charts = shown.into_iter().zip(planes).map(|((title, picture, marks), values)| {
        let plot = Plot::Heatmap {
            values,
            x_range: (0.0, picture.width() as f64),
            y_range: (picture.height() as f64, 0.0),
            scale: "temperature (°C)".into(),
        };
        let chart = Chart::new(title, "x (pixels)", "y (pixels)", plot)
            .with_colour_range(low.into(), high.ceil().max(low + 1.0).into());
        marks.into_iter().fold(chart, |chart, (place, label)| {
            chart.with_spot(place.x as f64 + 0.5, place.y as f64 + 0.5, label)
        })
    });
    Ok(charts.collect())
}

fn degrees(place: HotSpot) -> String {
    format!("{:.0} °C", place.celsius)
}

fn shown_shape(picture: &Picture) -> (usize, usize) {
    let (height, width) = picture.shape();
    let longer = height.max(width);
    [height, width].map(|side| (side * SHOWN_SIDE.min(longer)).div_ceil(longer)).into()
}

/// Stuck pixels are mended first, or one of them would set the scale.
fn small(picture: &Picture) -> Option<Plane> {
    Some(resized(&Scene::new(picture.celsius()?, None).celsius, shown_shape(picture)))
}

fn in_colours(picture: &Picture) -> Result<Chart> {
    let colours = picture.resized(shown_shape(picture))?;
    let pixels: Array2<_> =
        colours.map_axis(Axis(2), |colour| [0, 1, 2].map(|c| colour[c].round() as u8));
    let plot = Plot::Picture { pixels, size: (picture.width(), picture.height()) };
    Ok(Chart::new("Thermal picture", "x (pixels)", "y (pixels)", plot)
        .captioned("These are the camera's own colours, which give no temperatures."))
}
