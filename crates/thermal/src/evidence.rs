//! What the temperatures say by themselves, and how that joins a model's diagnosis.

use trafodiag_diagnosis::{Diagnosis, Evidence, Severity};

use crate::{Grade, HotSpot, Inspection, Picture, Radiometry, Result, Thermal, advice};

/// A reference that is hotter by this much, K, would itself be graded a probable defect.
const HOTTER_REFERENCE: f64 = 4.0;
/// Two parts that are both above this, °C, do not clear each other.
const HOT_IN_ITSELF: f32 = 105.0;

/// The hot spot, and that of the coolest like part.
pub(crate) struct Survey<'a> {
    picture: &'a Picture,
    spot: Option<HotSpot>,
    like_part: Option<(&'a Picture, HotSpot)>,
    /// Whether a reference was given that holds only colours.
    palette_reference: bool,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(settings: &Thermal, inspection: &'a Inspection) -> Result<Self> {
        let Inspection { picture, references } = inspection;
        let spot = picture.hot_spot(settings.region)?;
        // With a region of its own and no picture of its own, the like part is in this frame.
        let beside = settings.reference_region.filter(|_| references.is_empty()).map(|_| picture);
        let mut like_parts = Vec::new();
        for reference in references.iter().chain(beside) {
            let same_view =
                settings.region.map(|region| region.rescaled(picture.shape(), reference.shape()));
            let spot = reference.hot_spot(settings.reference_region.or(same_view))?;
            like_parts.extend(spot.map(|spot| (reference, spot)));
        }
        Ok(Self {
            picture,
            spot,
            like_part: like_parts.into_iter().min_by(|a, b| a.1.celsius.total_cmp(&b.1.celsius)),
            palette_reference: references.iter().any(|reference| reference.celsius().is_none()),
        })
    }

    /// The picture of the like part that the hot spot is compared with.
    pub(crate) fn reference(&self) -> Option<(&'a Picture, HotSpot)> {
        self.like_part
    }

    /// The rise over the like part in K, to the hundredth so that 41.0 − 40.0 grades as 1.
    fn rise(&self) -> Option<f64> {
        Some(hundredths(self.spot?.celsius - self.like_part?.1.celsius))
    }

    /// Reasons not to trust the like part's temperatures.
    fn reference_doubts(&self) -> Vec<Evidence> {
        self.like_part.map_or(Vec::new(), |(picture, _)| doubts("doubtful reference", picture))
    }

    fn evidence(&self) -> Vec<Evidence> {
        let located = |name, spot: HotSpot| {
            Evidence::measured(name, hundredths(spot.celsius), "°C")
                .noting(format!("at x {}, y {}", spot.x, spot.y))
        };
        let mut evidence: Vec<_> =
            self.spot.map(|spot| located("hot spot", spot)).into_iter().collect();
        if let Some((rise, (_, like))) = self.rise().zip(self.like_part) {
            evidence.push(
                Evidence::measured("rise over the like part", rise, "K")
                    .noting(Grade::of_rise(rise).meaning()),
            );
            evidence.push(located("hot spot of the like part", like));
        }
        if self.palette_reference {
            evidence.push(Evidence::stated(
                "reference not compared",
                "it holds colours, not temperatures",
            ));
        }
        evidence.extend(self.picture.radiometry().map(parameters));
        evidence
    }

    /// The diagnosis when there is no model.
    pub(crate) fn diagnosis(&self) -> Diagnosis {
        let mut diagnosis = match (self.spot, self.rise()) {
            (None, _) => unknown(
                "no temperatures",
                "the picture holds a palette's colours",
                advice::NEEDS_TEMPERATURES,
            ),
            (_, None) => unknown(
                "not graded",
                "there is no like part to compare with",
                advice::NEEDS_REFERENCE,
            ),
            (_, Some(rise)) if rise <= -HOTTER_REFERENCE => {
                unknown("not graded", "the like part is clearly hotter", advice::CHECK_REFERENCE)
            }
            (Some(spot), Some(rise))
                if spot.celsius > HOT_IN_ITSELF && Grade::of_rise(rise) == Grade::Healthy =>
            {
                unknown(
                    "not graded",
                    &format!("both parts are above {HOT_IN_ITSELF} °C"),
                    advice::CHECK_RATING,
                )
            }
            (_, Some(rise)) => graded(Grade::of_rise(rise)),
        };
        diagnosis.evidence.splice(0..0, self.evidence());
        cast_doubt(&mut diagnosis, doubts("doubtful input", self.picture));
        cast_doubt(&mut diagnosis, self.reference_doubts());
        diagnosis
            .evidence
            .extend(self.picture.notes().iter().map(|note| Evidence::stated("note", note)));
        if diagnosis.action.is_empty() {
            diagnosis.action = advice::advise(&diagnosis).into();
        }
        diagnosis
    }

    /// Adds the temperatures to a model's diagnosis. A rise that is worse than it takes the lead.
    pub(crate) fn add_to(&self, diagnosis: &mut Diagnosis) {
        let grade = self.rise().map(Grade::of_rise);
        if let Some(grade) = grade.filter(|grade| grade.severity() > diagnosis.severity) {
            let mut overruling = graded(grade);
            let opinion = format!("{} (probability {:.2})", diagnosis.label, diagnosis.probability);
            overruling.evidence.push(Evidence::stated("the model alone says", opinion));
            overruling.evidence.append(&mut diagnosis.evidence);
            *diagnosis = Diagnosis { familiar: diagnosis.familiar, ..overruling };
        }
        diagnosis.evidence.splice(0..0, self.evidence());
        cast_doubt(diagnosis, self.reference_doubts());
    }
}

fn hundredths(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0
}

fn unknown(name: &'static str, cause: &str, action: &str) -> Diagnosis {
    Diagnosis { action: action.into(), ..Diagnosis::unknown(Evidence::stated(name, cause)) }
}

/// A grade is a rule and not an estimate, so its probability is 1.
fn graded(grade: Grade) -> Diagnosis {
    Diagnosis {
        label: grade.label().into(),
        probability: 1.0,
        familiar: true,
        severity: grade.severity(),
        evidence: Vec::new(),
        action: advice::for_grade(grade).into(),
    }
}

fn doubts(name: &'static str, picture: &Picture) -> Vec<Evidence> {
    let flat = picture.celsius_range().filter(|(low, high)| low == high);
    let flat = flat.map(|_| "every pixel has the same temperature, as from a dead sensor");
    let causes = picture.doubts().iter().map(String::as_str).chain(flat);
    causes.map(|cause| Evidence::stated(name, cause)).collect()
}

/// Doubts turn good into unknown, and lower nothing.
fn cast_doubt(diagnosis: &mut Diagnosis, doubts: Vec<Evidence>) {
    if doubts.is_empty() {
        return;
    }
    if diagnosis.severity == Severity::Good {
        (diagnosis.severity, diagnosis.action) = (Severity::Unknown, String::new());
    }
    diagnosis.familiar = false;
    diagnosis.evidence.extend(doubts);
}

fn parameters(scene: &Radiometry) -> Evidence {
    Evidence::measured("emissivity", scene.emissivity, "").noting(format!(
        "reflected {:.1} °C, distance {:.1} m, air {:.1} °C, humidity {:.0}%, window transmission {:.2}",
        scene.reflected_celsius, scene.distance_metres, scene.air_celsius, scene.humidity_percent, scene.window_transmission
    ))
}
