//! All that a matrix of temperatures shows, alone and beside others.

use ndarray::ArrayView2;
use trafodiag_diagnosis::Result;

use super::anomaly::{Anomaly, HeatSign};
use super::expectation::Load;
use super::limits;
use super::pair::{Compared, Pair, SurveyOptions};
use super::scene::{Scene, require_temperatures};
use crate::grade::HeatGrade;
use crate::region::{HotSpot, Region};

/// Anomalies closer together than the frame's width over this are one place.
const SAME_PLACE: usize = 16;
/// The most anomalies that are kept of one picture.
const MOST_ANOMALIES: usize = 16;

/// What a picture's temperatures show.
///
/// ```
/// use ndarray::{Array2, s};
/// use trafodiag_thermal::{HeatGrade, Load, HeatSign, Survey, SurveyOptions};
///
/// let transformer = |air: f32| {
///     let mut celsius = Array2::from_elem((60, 80), air);
///     celsius.slice_mut(s![25..50, 10..70]).fill(air + 45.0); // the tank
///     celsius.slice_mut(s![8..25, 38..42]).fill(air + 15.0); // a bushing
///     celsius
/// };
/// let (summer, mut winter) = (transformer(30.0), transformer(-5.0));
/// winter.slice_mut(s![8..12, 38..42]).fill(32.0); // its terminal, still cooler than the tank
///
/// let survey = Survey::new(winter.view(), &[(summer.view(), Load::Unknown)], &SurveyOptions::default())?;
/// let worst = survey.anomalies[0];
/// assert_eq!((worst.sign, worst.rise, worst.grade), (HeatSign::OverReference, 22.0, HeatGrade::MajorDefect));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// The hottest pixel, stuck ones aside.
    pub hot_spot: HotSpot,
    /// The air's temperature as given, or else that of the surroundings, °C.
    pub air_celsius: f32,
    /// What is wrong, worst first. One place can have several signs.
    pub anomalies: Vec<Anomaly>,
    /// The comparisons that could be made, those without a doubt first.
    pub comparisons: Vec<Compared>,
    /// Anomalies within so many pixels are at one place.
    reach: usize,
}

impl Survey {
    /// Surveys temperatures in °C, indexed `[row, column]`. `others` are references, and pictures
    /// of like parts. Those of another view are passed over.
    ///
    /// # Errors
    /// When a matrix is empty or not finite, or a region reaches outside its picture.
    pub fn new(
        celsius: ArrayView2<f32>,
        others: &[(ArrayView2<f32>, Load)],
        options: &SurveyOptions,
    ) -> Result<Self> {
        let checked = |celsius| require_temperatures(celsius).map(|()| Scene::new(celsius, None));
        let scene = checked(celsius.reborrow())?;
        let region = Region::inside(options.region, scene.shape())?;
        let mut pairs = Vec::new();
        for (index, &(other, load)) in others.iter().enumerate() {
            let other = checked(other.reborrow())?;
            pairs.extend(Pair::new(&scene, other, Some(index), load, options)?);
        }
        if others.is_empty() && options.like_region.is_some() {
            pairs.extend(Pair::new(&scene, scene.clone(), None, Load::Alike, options)?);
        }
        pairs.sort_by_key(|pair| pair.doubt.is_some());

        let aligned = || pairs.iter().filter(|pair| pair.aligned.is_some());
        let mut anomalies: Vec<_> = pairs.iter().flat_map(|pair| pair.anomalies.clone()).collect();
        // A place is cold only against all pictures of its sort, since one of them may be too hot.
        let has_cold = |pair: &Pair| pair.anomalies.iter().any(|one| one.sign == HeatSign::Cold);
        let all_cold =
            |load| aligned().filter(|pair| pair.load == load).map(has_cold).min() == Some(true);
        anomalies.retain(|one| {
            one.sign != HeatSign::Cold || all_cold(Load::Alike) || all_cold(Load::Unknown)
        });

        let scene = match options.air_celsius {
            Some(air) => Scene::new(celsius, Some(air)),
            None => scene,
        };
        let is_compared = aligned().any(|pair| pair.doubt.is_none());
        // Where every phase was pictured, those are the like parts, and not a terminal's neighbours
        // in its own picture. Only a gross rise that all the phases share still counts.
        let reach = scene.shape().1 / SAME_PLACE;
        let phases = || aligned().filter(|pair| pair.load == Load::Alike);
        let is_settled = |one: &Anomaly| {
            let mut others =
                phases().filter_map(|pair| pair.counterpart(one.place, &scene)).peekable();
            let is_shared = others.peek().is_some()
                && others.all(|other| one.place.celsius - other.celsius < limits::UNLIKE);
            let mut found = phases().flat_map(|pair| &pair.anomalies);
            one.sign == HeatSign::OverLikePart
                && (is_shared && one.grade < HeatGrade::MajorDefect
                    || found.any(|other| {
                        other.grade >= HeatGrade::ProbableDefect
                            && other.place.is_near(one.place, reach)
                    }))
        };
        let own = limits::anomalies(&scene, region, is_compared);
        anomalies.extend(own.into_iter().filter(|one| !is_settled(one)));
        let anomalies = worst_of_each(anomalies, reach);
        let hot_spot = scene.hot_spot(region);
        let place = anomalies.first().map_or(hot_spot, |worst| worst.place);
        let comparisons = pairs.into_iter().map(|pair| pair.described(place, &scene)).collect();
        Ok(Self { hot_spot, air_celsius: scene.air, anomalies, comparisons, reach })
    }

    /// The anomalies of each place, with the worst place first, and its worst anomaly first.
    pub fn places(&self) -> Vec<Vec<Anomaly>> {
        let mut places = Vec::<Vec<Anomaly>>::new();
        for &one in &self.anomalies {
            match places.iter_mut().find(|signs| signs[0].place.is_near(one.place, self.reach)) {
                Some(signs) => signs.push(one),
                None => places.push(vec![one]),
            }
        }
        places
    }

    /// The worst grade. Without an anomaly it is healthy only if a comparison was made that could
    /// have found one, and otherwise there is none.
    pub fn grade(&self) -> Option<HeatGrade> {
        let cleared = self.comparisons.iter().any(|compared| compared.doubt.is_none());
        self.anomalies.first().map(|worst| worst.grade).or(cleared.then_some(HeatGrade::Healthy))
    }
}

/// The worst anomaly of each sign at each place, worst first.
fn worst_of_each(mut anomalies: Vec<Anomaly>, reach: usize) -> Vec<Anomaly> {
    anomalies.sort_by(|a, b| {
        (b.grade, a.sign).cmp(&(a.grade, b.sign)).then(b.rise.abs().total_cmp(&a.rise.abs()))
    });
    let mut kept = Vec::<Anomaly>::new();
    for one in anomalies {
        if kept.len() < MOST_ANOMALIES
            && !kept
                .iter()
                .any(|other| other.sign == one.sign && other.place.is_near(one.place, reach))
        {
            kept.push(one);
        }
    }
    kept
}
