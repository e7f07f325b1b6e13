use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_gas::{
    Analysis, Concern, Equipment, GasColumns, Gases, Liquid, UnequalColumns, Vessel, duval, iec,
    judge_alone, pentagon,
};

use crate::{Row, analyses, verdicts};

const LIQUIDS: [Liquid; 4] =
    [Liquid::Mineral, Liquid::NaturalEster, Liquid::SyntheticEster, Liquid::Silicone];
const VESSELS: [Vessel; 5] =
    [Vessel::Tank, Vessel::Bushing, Vessel::TapChanger, Vessel::Selector, Vessel::Relay];

fn random_ppm(rng: &mut impl Rng) -> [f64; 5] {
    let most = rng.gen_range(0.0..4.0);
    std::array::from_fn(|_| 10f64.powf(rng.gen_range(-1.0..most)))
}

/// Histories with repeated days, gaps and impossible values.
fn random_cases() -> impl Iterator<Item = (Equipment, Vec<Analysis>, Xoshiro256PlusPlus)> {
    (0..500).map(|seed| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut rows, mut day): (Vec<Row>, _) = (Vec::new(), 0);
        for _ in 0..rng.gen_range(1..12) {
            day += [0, 2, 40, 365, 900].choose(&mut rng).unwrap();
            let mut ppm = random_ppm(&mut rng);
            if rng.gen_bool(0.2) {
                ppm[rng.gen_range(0..5)] =
                    *[f64::NAN, -1.0, f64::INFINITY, 0.0].choose(&mut rng).unwrap();
            }
            rows.push((day, ppm));
        }
        let (liquid, vessel) = (LIQUIDS[seed as usize % 4], VESSELS[seed as usize % 5]);
        (Equipment { liquid, vessel }, analyses(&rows), rng)
    })
}

#[test]
fn neither_the_order_nor_later_samples_change_a_verdict() {
    for (equipment, mut history, mut rng) in random_cases() {
        let all = verdicts(equipment, &history);
        let cut = history.choose(&mut rng).unwrap().date;
        history.shuffle(&mut rng);
        assert_eq!(verdicts(equipment, &history), all);
        history.retain(|analysis| analysis.date <= cut);
        assert!(all.starts_with(&verdicts(equipment, &history)));
    }
}

#[test]
fn every_flag_has_a_deadline_a_number_and_a_date() {
    for (equipment, history, _) in random_cases() {
        for verdict in verdicts(equipment, &history) {
            assert_eq!(verdict.concern >= Concern::Watch, verdict.within_days.is_some());
            assert_eq!(verdict.concern >= Concern::Watch, verdict.sign.is_some());
            if let Some(sign) = verdict.sign {
                assert!(sign.excess >= 1.0 && sign.excess.is_finite() && sign.date.is_some());
            }
        }
    }
}

#[test]
fn a_history_of_one_sample_is_judged_as_that_sample_alone() {
    for (equipment, history, _) in random_cases() {
        let (alone, first) = (
            judge_alone(&equipment.limits(), &history[0].gases),
            verdicts(equipment, &history[..1])[0],
        );
        assert_eq!((alone.concern, alone.within_days), (first.concern, first.within_days));
    }
}

#[test]
fn a_tank_with_high_gas_is_never_good_whatever_came_before() {
    for (equipment, mut history, mut rng) in random_cases() {
        let equipment = Equipment { vessel: Vessel::Tank, ..equipment };
        let mut ppm = random_ppm(&mut rng);
        let gas = rng.gen_range(0..5);
        ppm[gas] = [2000., 700., 1000., 400., 30.][gas];
        history.last_mut().unwrap().gases = Gases::of(ppm);
        assert!(verdicts(equipment, &history).last().unwrap().concern >= Concern::Watch);
    }
}

#[test]
fn the_drawn_zones_are_those_that_the_rules_give() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..5000 {
        let (gases, liquid) = (Gases::of(random_ppm(&mut rng)), LIQUIDS[round % 4]);
        let [_, x, y] = gases.shares(duval::CORNERS).unwrap();
        let holding = |outlines: Vec<duval::Outline>| -> Vec<_> {
            let holds = |corners: &[[f64; 3]]| {
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let crosses = |(a, b): &(&[f64; 3], &[f64; 3])| {
                    (a[2] > y) != (b[2] > y)
                        && x < a[1] + (y - a[2]) / (b[2] - a[2]) * (b[1] - a[1])
                };
                edges.filter(crosses).count() % 2 == 1
            };
            outlines.iter().filter(|(_, corners)| holds(corners)).map(|&(zone, _)| zone).collect()
        };
        assert_eq!(holding(duval::outlines(liquid)), [duval::triangle(&gases, liquid).unwrap()]);
        assert_eq!(holding(duval::outlines_2()), [duval::triangle_2(&gases).unwrap()]);
        assert!(pentagon::zone(&gases).is_some(), "{gases:?}");
    }
}

#[test]
fn columns_give_the_zones_of_their_analyses_at_every_small_length() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    for length in 0..150 {
        let mut rows: Vec<[f64; 5]> = (0..length).map(|_| random_ppm(&mut rng)).collect();
        for ppm in rows.iter_mut().flatten() {
            if rng.gen_bool(0.15) {
                *ppm = *[0.0, -0.0, f64::NAN, -1.0, 2e6, f64::INFINITY].choose(&mut rng).unwrap();
            }
        }
        let ppm: [Vec<f64>; 5] =
            std::array::from_fn(|gas| rows.iter().map(|row| row[gas]).collect());
        let columns = GasColumns::new(ppm.each_ref().map(Vec::as_slice)).unwrap();
        let each = || rows.iter().map(|&row| Gases::of(row));
        let liquid = LIQUIDS[length % LIQUIDS.len()];
        assert_eq!(
            duval::triangles(columns, liquid),
            Vec::from_iter(each().map(|gases| duval::triangle(&gases, liquid)))
        );
        assert_eq!(iec::zones(columns), Vec::from_iter(each().map(|gases| iec::zone(&gases))));
    }
}

#[test]
fn columns_of_unequal_lengths_are_refused() {
    let refused = GasColumns::new([&[1.0], &[1.0], &[], &[1.0], &[1.0]]).unwrap_err();
    assert_eq!(refused, UnequalColumns([1, 1, 0, 1, 1]));
}
