//! A picture beside one other, compared in the best way that the two allow.

use trafodiag_diagnosis::Result;

use super::anomaly::{Anomaly, HeatSign};
use super::compare::{Comparison, compare};
use super::expectation::Load;
use super::scene::{Scene, WARM};
use super::spots;
use crate::grade::HeatGrade;
use crate::region::{HotSpot, Region};

/// Both pictures must show this share of each one's warm parts.
const LEAST_OVERLAP: f32 = 0.75;
/// Rises that differ by more than this factor come from loads too unlike to compare.
const MOST_GAIN: f32 = 3.0;
/// A comparison that would miss a rise of this many K clears nothing.
const DULLEST: f32 = 15.0;
/// A like part that is hotter by this much, K, would itself be graded a probable defect.
const HOTTER_LIKE_PART: f32 = 4.0;

/// What the caller knows of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SurveyOptions {
    /// The part of the picture that is judged; all of it by default.
    pub region: Option<Region>,
    /// Where the like part is: in the other pictures, or without any in the picture itself. The
    /// hottest pixels of the two regions are then compared, and nothing is aligned.
    pub like_region: Option<Region>,
    /// The air's temperature, °C, for grading hot spots. By default the surroundings stand for it.
    pub air_celsius: Option<f32>,
}

/// How a picture was compared with another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SurveyMethod {
    /// The two were aligned and compared place by place.
    PlaceByPlace {
        /// The picture's rises over the air, over the other's. It stands for the change of load.
        gain: f32,
        /// The least rise that would have been found on the tank, K.
        sensitivity: f32,
    },
    /// The hottest pixels were compared. This is the other's.
    Hottest(HotSpot),
}

/// One comparison of a [`Survey`](crate::Survey).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Compared {
    /// The index of the other picture, or none for a like part in the picture itself.
    pub other: Option<usize>,
    /// How it was made.
    pub method: SurveyMethod,
    /// The temperature of the other's surroundings, °C.
    pub air_celsius: f32,
    /// The other's pixel at the place of the worst anomaly, or else of the hot spot.
    pub counterpart: Option<HotSpot>,
    /// Why it could have missed a fault.
    pub doubt: Option<String>,
}

/// The picture beside one other.
pub(super) struct Pair {
    other: Scene,
    index: Option<usize>,
    pub load: Load,
    pub aligned: Option<Comparison>,
    method: SurveyMethod,
    pub anomalies: Vec<Anomaly>,
    pub doubt: Option<String>,
}

impl Pair {
    /// None if the two can be compared in no way.
    pub fn new(
        scene: &Scene,
        other: Scene,
        index: Option<usize>,
        load: Load,
        options: &SurveyOptions,
    ) -> Result<Option<Self>> {
        let region = Region::inside(options.region, scene.shape())?;
        let has_shapes = scene.has_shapes() && other.has_shapes();
        if has_shapes
            && options.like_region.is_none()
            && let Some(found) = compare(scene, &other, load, region)
        {
            let anomalies = found.changes.iter().map(|change| {
                let sign = match load {
                    _ if change.kelvin < 0.0 => HeatSign::Cold,
                    Load::Alike => HeatSign::OverLikePart,
                    Load::Unknown => HeatSign::OverReference,
                };
                Anomaly::new(change.place, sign, change.kelvin)
            });
            let (anomalies, doubt) = (anomalies.collect(), doubt(scene, &found, options));
            let method =
                SurveyMethod::PlaceByPlace { gain: found.gain, sensitivity: found.sensitivity };
            return Ok(Some(Self {
                other,
                index,
                load,
                aligned: Some(found),
                method,
                anomalies,
                doubt,
            }));
        }

        // The hottest pixels are of like parts if the caller has picked them out. In pictures of
        // the phases from different sides they are too, if this one's is a spot and not the tank.
        let is_picked = !has_shapes || options.region.or(options.like_region).is_some();
        let own = scene.hot_spot(region);
        let is_spot =
            || spots::find(scene, region).iter().any(|spot| spot.peak.celsius == own.celsius);
        if !(is_picked || load == Load::Alike && is_spot()) {
            return Ok(None);
        }
        let same_part = region.rescaled(scene.shape(), other.shape());
        let like =
            other.hot_spot(Region::inside(options.like_region.or(Some(same_part)), other.shape())?);
        let weather = if has_shapes && load == Load::Unknown { scene.air - other.air } else { 0.0 };
        let anomaly =
            Anomaly::new(own, HeatSign::OverLikePart, own.celsius - like.celsius - weather);
        let least = if is_picked { HeatGrade::PossibleDefect } else { HeatGrade::ProbableDefect };
        let doubt = match is_picked {
            true => (anomaly.rise <= f64::from(-HOTTER_LIKE_PART)).then(|| {
                format!(
                    "the like part is {:.0} K hotter, so it is no measure for this one",
                    -anomaly.rise
                )
            }),
            false => Some(
                "the like part is seen from elsewhere, so only the hottest pixels were compared"
                    .into(),
            ),
        };
        let anomalies = Some(anomaly).filter(|one| one.grade >= least).into_iter().collect();
        Ok(Some(Self {
            other,
            index,
            load,
            aligned: None,
            method: SurveyMethod::Hottest(like),
            anomalies,
            doubt,
        }))
    }

    /// The hottest pixel at the same place in the other picture, or that of the like part.
    pub fn counterpart(&self, place: HotSpot, scene: &Scene) -> Option<HotSpot> {
        if let SurveyMethod::Hottest(like) = self.method {
            return Some(like);
        }
        let shape = self.other.shape();
        let (y, x) =
            self.aligned.as_ref()?.alignment.mapping(scene.shape(), shape)(place.y, place.x);
        let pixel = (y > -0.5 && x > -0.5).then_some((y.round() as usize, x.round() as usize));
        let pixel = pixel.filter(|&pixel| Region::whole(shape).holds(pixel))?;
        Some(self.other.hot_spot(Region::of_pixel(pixel).grown(1, shape)))
    }

    pub fn described(self, place: HotSpot, scene: &Scene) -> Compared {
        let counterpart = self.counterpart(place, scene);
        let Self { index: other, method, doubt, .. } = self;
        Compared { other, method, air_celsius: self.other.air, counterpart, doubt }
    }
}

/// Why a comparison place by place could have missed a fault.
fn doubt(scene: &Scene, found: &Comparison, options: &SurveyOptions) -> Option<String> {
    let Comparison { gain, sensitivity, overlap, .. } = *found;
    if scene.body_rise() < WARM {
        Some(format!(
            "nothing wide is {WARM} K warmer than the surroundings, so the unit may carry no load"
        ))
    } else if !(1.0 / MOST_GAIN..=MOST_GAIN).contains(&gain) || sensitivity > DULLEST {
        Some(format!(
            "the rises over the air are {gain:.1} times the reference's, so load and weather are too unlike to compare"
        ))
    } else if overlap < LEAST_OVERLAP && options.region.is_none() {
        Some(format!("only {:.0}% of the warm parts are in both pictures", 100.0 * overlap))
    } else {
        None
    }
}
