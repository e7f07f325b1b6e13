//! Finding one picture's view in another, when the camera stood elsewhere or had another size.

use super::outline::{Outlines, Sketch};
use super::plane::{Plane, between};
use super::scene::Scene;
use crate::region::Region;

/// The search starts on pictures of this many pixels along the longer side.
const COARSEST: f32 = 40.0;
/// The scales that are tried are the powers of this step, up to 1.5 times larger or smaller.
const SCALE_STEP: f32 = 1.06;
const SCALE_STEPS: i32 = 7;
/// The longest shift that is tried, as a share of the frame.
const LONGEST_SHIFT: f32 = 0.3;
/// So many of the best coarse guesses are refined, since a row of radiators fits in several ways.
const GUESSES: usize = 3;
/// Outlines that correlate less than this are not of the same view.
const LEAST_LIKENESS: f32 = 0.5;
/// Slopes shorter than this are noise, and are passed over for speed.
const CLEAR_SLOPE: f32 = 0.35;
/// Bounds the rounds of a refinement at one step size.
const MOST_ROUNDS: usize = 8;

/// Where each place of a picture is in its reference. Places are measured from the centre of the
/// frame, in widths of that frame, so that the pictures' sizes play no part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alignment {
    /// Down and across.
    shift: [f32; 2],
    scale: [f32; 2],
    /// Radians, few enough to stand for their sine.
    turn: f32,
}

impl Alignment {
    /// The alignment under which the outlines agree best, or none if they agree under none.
    pub fn find(picture: &Scene, reference: &Scene) -> Option<Self> {
        let (ours, theirs) = (Sketch::of(picture), Sketch::of(reference));
        let longer = ours.shape().0.max(ours.shape().1) as f32;
        let level = |pixels: f32| (pixels / longer).min(1.0);
        let middle = level(2.0 * COARSEST);
        let refined = coarse_guesses(&ours, &theirs, level(COARSEST)).into_iter().map(|guess| {
            let fit = Fit::new(&ours, &theirs, middle, guess);
            let found = fit.refine(guess, &[1.0, 0.5]);
            (fit.likeness(found), found)
        });
        let (likeness, found) = refined.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (likeness >= LEAST_LIKENESS)
            .then(|| Fit::new(&ours, &theirs, 1.0, found).refine(found, &[0.5, 0.25]))
    }

    /// How many of the reference's pixels one of the picture's spans, along a side.
    pub fn pitch(self, picture: (usize, usize), reference: (usize, usize)) -> f32 {
        self.scale[1] * reference.1 as f32 / picture.1 as f32
    }

    /// From a pixel of a picture of one `(height, width)` to its place in a reference of another.
    pub fn mapping(
        self,
        picture: (usize, usize),
        reference: (usize, usize),
    ) -> impl Fn(usize, usize) -> (f32, f32) + Copy {
        let centre = |side: usize| (side as f32 - 1.0) / 2.0;
        let (per_pixel, pixels) = (1.0 / picture.1 as f32, reference.1 as f32);
        move |y, x| {
            let down = (y as f32 - centre(picture.0)) * per_pixel;
            let across = (x as f32 - centre(picture.1)) * per_pixel;
            let there =
                |axis: usize, along: f32| (self.scale[axis] * along + self.shift[axis]) * pixels;
            (
                there(0, down + self.turn * across) + centre(reference.0),
                there(1, across - self.turn * down) + centre(reference.1),
            )
        }
    }

    /// The reference as the picture's camera would have seen it, with NaN where it shows nothing.
    pub fn warp(self, reference: &Plane, shape: (usize, usize)) -> Plane {
        let place = self.mapping(shape, reference.dim());
        Plane::from_shape_fn(shape, |(y, x)| {
            let (y, x) = place(y, x);
            between(reference, y, x).unwrap_or(f32::NAN)
        })
    }

    /// Each small change that moves the frame's edge by about `step` widths.
    fn nudged(self, step: f32) -> [Self; 6] {
        let (Self { shift: [down, across], scale: [tall, wide], turn }, grow) =
            (self, 1.0 + 2.0 * step);
        [
            Self { shift: [down + step, across], ..self },
            Self { shift: [down, across + step], ..self },
            Self { scale: [tall * grow, wide * grow], ..self },
            Self { turn: turn + 2.0 * step, ..self },
            Self { scale: [tall * grow, wide], ..self },
            Self { scale: [tall, wide * grow], ..self },
        ]
    }
}

/// The best shift at each scale, by trying every one on small pictures; the best few of these.
fn coarse_guesses(picture: &Sketch, reference: &Sketch, level: f32) -> Vec<Alignment> {
    let ours = picture.outlines(level, level);
    let (height, width) = ours.shape();
    let aspect = |sketch: &Sketch| sketch.shape().0 as f32 / sketch.shape().1 as f32;
    // A frame of another shape was either cropped or stretched.
    let stretch = aspect(reference) / aspect(picture);
    let stretches =
        [1.0, stretch].into_iter().take(if (stretch - 1.0).abs() > 0.05 { 2 } else { 1 });
    let mut guesses = Vec::new();
    for stretch in stretches {
        for scale in (-SCALE_STEPS..=SCALE_STEPS).map(|step| SCALE_STEP.powi(step)) {
            let across = width as f32 / scale / reference.shape().1 as f32;
            let theirs = reference.outlines(across / stretch, across);
            let (score, offset) = best_offset(&ours, &theirs);
            let (rows, columns) = (theirs.shape().0 as f32, theirs.shape().1 as f32);
            // The size of one of `theirs`' pixels, in widths of the reference.
            let pixel = [aspect(reference) / rows, 1.0 / columns];
            let centring = [(height as f32 - rows) / 2.0, (width as f32 - columns) / 2.0];
            let shift = [0, 1].map(|axis| (offset[axis] as f32 + centring[axis]) * pixel[axis]);
            let scale = pixel.map(|size| size * width as f32);
            guesses.push((score, Alignment { shift, scale, turn: 0.0 }));
        }
    }
    guesses.sort_by(|a, b| b.0.total_cmp(&a.0));
    guesses.into_iter().take(GUESSES).map(|(_, guess)| guess).collect()
}

/// The rows and columns to add to a pixel of `ours` to reach its like in `theirs`, with its score.
fn best_offset(ours: &Outlines, theirs: &Outlines) -> (f32, [isize; 2]) {
    // Along one axis: each offset, with the first pixel and the number of pixels that overlap.
    let overlaps = |ours: usize, theirs: usize| {
        let (ours, theirs) = (ours as isize, theirs as isize);
        let (centred, reach) = ((theirs - ours) / 2, (LONGEST_SHIFT * ours as f32) as isize);
        (centred - reach..=centred + reach).filter_map(move |offset| {
            let (start, end) = ((-offset).max(0), ours.min(theirs - offset));
            (start < end).then_some((offset, start as usize, (end - start) as usize))
        })
    };
    let mut best = (f32::MIN, [0, 0]);
    for (down, y, height) in overlaps(ours.shape().0, theirs.shape().0) {
        for (across, x, width) in overlaps(ours.shape().1, theirs.shape().1) {
            let corner = (y.wrapping_add_signed(down), x.wrapping_add_signed(across));
            let score = ours.product(Region { x, y, width, height }, theirs, corner);
            if score > best.0 {
                best = (score, [down, across]);
            }
        }
    }
    (best.0 / theirs.energy(Region::whole(theirs.shape())).sqrt().max(1.0), best.1)
}

/// Both pictures' outlines at one level of detail.
struct Fit {
    ours: [Plane; 2],
    theirs: [Plane; 2],
    /// The pixels of `ours` that lie on an outline.
    clear: Vec<(usize, usize)>,
}

impl Fit {
    fn new(picture: &Sketch, reference: &Sketch, level: f32, guess: Alignment) -> Self {
        let theirs = level / guess.pitch(picture.shape(), reference.shape());
        let ours = picture.outlines(level, level).planes();
        let clear =
            ours[0].indexed_iter().filter(|&(at, down)| down.hypot(ours[1][at]) > CLEAR_SLOPE);
        let clear = clear.map(|(at, _)| at).collect();
        Self { clear, ours, theirs: reference.outlines(theirs, theirs).planes() }
    }

    fn score(&self, alignment: Alignment) -> f32 {
        let place = alignment.mapping(self.ours[0].dim(), self.theirs[0].dim());
        let agreement = |&at: &(usize, usize)| {
            let (y, x) = place(at.0, at.1);
            let along =
                |axis: usize| Some(self.ours[axis][at] * between(&self.theirs[axis], y, x)?);
            Some(along(0)? + along(1)?)
        };
        self.clear.iter().filter_map(agreement).sum()
    }

    /// Climbs to the best alignment nearby, in steps of so many pixels.
    fn refine(&self, mut best: Alignment, steps: &[f32]) -> Alignment {
        let mut score = self.score(best);
        for step in steps.iter().map(|pixels| pixels / self.ours[0].ncols() as f32) {
            for _ in 0..MOST_ROUNDS {
                let before = score;
                for (change, step) in (0..6).flat_map(|change| [(change, step), (change, -step)]) {
                    let tried = best.nudged(step)[change];
                    let gained = self.score(tried);
                    if gained > score {
                        (best, score) = (tried, gained);
                    }
                }
                if score == before {
                    break;
                }
            }
        }
        best
    }

    /// The correlation of the outlines where both pictures show them.
    fn likeness(&self, alignment: Alignment) -> f32 {
        let (mut product, mut own, mut other) = (0.0, 0.0, 0.0);
        for (ours, theirs) in self.ours.iter().zip(&self.theirs) {
            let theirs = alignment.warp(theirs, ours.dim());
            for (a, b) in ours.iter().zip(&theirs).filter(|(_, b)| !b.is_nan()) {
                (product, own, other) = (product + a * b, own + a * a, other + b * b);
            }
        }
        product / f32::sqrt(own * other).max(1.0)
    }
}
