use trafodiag_gas::paper::{self, CarbonOxides, Polymerisation};
use trafodiag_gas::{
    Analysis, Equipment, FaultFamily, Gas, Gases, Liquid, Trend, Zone, date, duval, iec, ieee,
    name_fault, pentagon, water,
};

use crate::analyses;

fn three([methane, ethylene, acetylene]: [f64; 3]) -> Gases {
    Gases::of([0.0, methane, 0.0, ethylene, acetylene])
}

#[test]
fn the_triangles_give_the_published_answers() {
    assert_eq!(duval::triangle(&three([25., 15., 10.]), Liquid::Mineral), Some(Zone::D2));
    assert_eq!(duval::triangle(&three([14., 2., 8.]), Liquid::Mineral), Some(Zone::D1));
    assert_eq!(duval::triangle(&three([0., 7., 2.]), Liquid::SyntheticEster), Some(Zone::DT));
    assert_eq!(duval::triangle_2(&three([2342., 3518., 12.])), Some(Zone::T3));
    assert_eq!(duval::triangle_4(&Gases::of([15204., 4627., 1286., 0., 0.])), Some(Zone::S));
    assert_eq!(duval::triangle_5(&Gases::of([0., 315., 151., 274., 0.])), Some(Zone::C));
}

#[test]
fn one_sample_is_named_by_its_own_liquid() {
    let liquids = [Liquid::Mineral, Liquid::NaturalEster, Liquid::SyntheticEster, Liquid::Silicone];
    let zones = liquids.map(|liquid| duval::triangle(&three([52., 48., 0.]), liquid).unwrap());
    assert_eq!(zones, [Zone::T2, Zone::T2, Zone::T2, Zone::T3]);
    let zones = liquids.map(|liquid| duval::triangle(&three([60., 40., 0.]), liquid).unwrap());
    assert_eq!(zones, [Zone::T2, Zone::T1, Zone::T2, Zone::T2]);
}

#[test]
fn triangles_4_and_5_answer_only_where_they_apply() {
    let arc = Gases::of([900., 150., 20., 220., 250.]);
    assert_eq!((duval::triangle_4(&arc), duval::triangle_5(&arc)), (None, None));
    let fourth = |[h2, ch4, c2h6]: [f64; 3]| duval::triangle_4(&Gases::of([h2, ch4, c2h6, 0., 0.]));
    assert_eq!(fourth([92., 7.5, 0.5]), Some(Zone::PD));
    assert_eq!(fourth([5., 45., 50.]), Some(Zone::O));
    assert_eq!(fourth([20., 30., 50.]), None);
    assert_eq!(fourth([10., 64., 26.]), Some(Zone::C));
    assert_eq!(fourth([20., 54., 26.]), Some(Zone::S));
    assert_eq!(fourth([40., 50., 10.]), Some(Zone::C));
    let fifth =
        |[ch4, c2h4, c2h6]: [f64; 3]| duval::triangle_5(&Gases::of([0., ch4, c2h6, c2h4, 0.]));
    assert_eq!(fifth([65., 30., 5.]), Some(Zone::T2));
    assert_eq!(fifth([55., 40., 5.]), Some(Zone::T3));
    assert_eq!(fifth([40., 25., 35.]), None);
    assert_eq!(fifth([32., 55., 13.]), Some(Zone::T3));
    assert_eq!(fifth([12., 8., 80.]), Some(Zone::O));
    assert_eq!(fifth([95., 2., 3.]), None, "triangle 1 gives T1");
}

#[test]
fn the_pentagon_gives_the_published_point() {
    let gases = Gases::of([31., 192., 130., 31., 0.]);
    let (x, y) = pentagon::point(&gases).unwrap();
    assert!((x + 17.3).abs() < 0.06 && (y + 9.1).abs() < 0.06, "{x}, {y}");
    assert_eq!(pentagon::zone(&gases), Some(Zone::T1));
    assert_eq!(pentagon::zone(&Gases::of([0., 0., 0., 0., 80.])), Some(Zone::D1));
    assert_eq!(pentagon::zone(&Gases::of([0.; 5])), None);
}

#[test]
fn each_row_of_the_iec_table_is_reached() {
    let cases = [
        ([1000., 50., 20., 1., 0.], Some(Zone::PD)),
        ([100., 20., 5., 10., 60.], Some(Zone::D1)),
        ([100., 30., 5., 40., 60.], Some(Zone::D2)),
        ([10., 100., 80., 20., 0.], Some(Zone::T1)),
        ([10., 100., 40., 80., 1.], Some(Zone::T2)),
        ([10., 100., 40., 300., 20.], Some(Zone::T3)),
        ([100., 50., 40., 20., 0.], None),
    ];
    for (ppm, zone) in cases {
        assert_eq!(iec::zone(&Gases::of(ppm)), zone, "{ppm:?}");
    }
}

#[test]
fn the_ieee_rate_and_status_match_the_worked_example() {
    let rows = [(0, 5.), (17, 9.), (68, 11.), (80, 14.), (122, 34.)];
    let history = analyses(&rows.map(|(day, ethylene)| (day, [0., 0., 0., ethylene, 0.])));
    assert_eq!(ieee::rate(&history, Gas::Ethylene).unwrap().per_year.round(), 74.0);
    let status = ieee::status(&history, None).unwrap();
    assert_eq!((status.number, status.because.unwrap().table), (3, 4));
    assert_eq!(ieee::rate(&history[..4], Gas::Ethylene), None, "under four months");
    assert_eq!(ieee::status(&history[..4], None).unwrap().number, 1);
}

#[test]
fn the_ieee_status_goes_by_age_and_air() {
    let sample = |year, oxygen| {
        let gases = Gases::of([10., 10., 100., 5., 0.]).with(Gas::Nitrogen, 50_000.);
        Analysis::new(date(year, 1, 1), gases.with(Gas::Oxygen, oxygen))
    };
    let status = |history: &[Analysis], age| ieee::status(history, age).unwrap().number;
    let sealed = [sample(2020, 2000.)];
    assert_eq!(
        [None, Some(5.), Some(20.), Some(35.)].map(|age| status(&sealed, age)),
        [2, 3, 2, 1]
    );
    assert_eq!(status(&[sample(2020, 20_000.)], Some(35.)), 3);
    assert_eq!(status(&[sample(2019, 20_000.), sealed[0]], Some(35.)), 3, "the ratio wanders");
}

#[test]
fn hydrogen_names_partial_discharge_and_traces_name_nothing() {
    let family = |ppm| name_fault(&Gases::of(ppm), Equipment::default()).map(|fault| fault.family);
    assert_eq!(family([1500., 60., 20., 12., 0.]), Some(FaultFamily::PartialDischarge));
    assert_eq!(family([5., 120., 200., 1., 0.]), Some(FaultFamily::Overheating));
    assert_eq!(family([10., 2., 100., 1., 1.]), None);
    assert_eq!(family([20., 12., 100., 1., 2.]), Some(FaultFamily::Overheating));
}

#[test]
fn paper_follows_both_formulas() {
    let degree = Polymerisation::from_furfural(1.0).unwrap();
    assert_eq!(degree.range().map(f64::round), [431.0, 719.0]);
    assert!((paper::furfural_at(degree.chendong) - 1.0).abs() < 1e-12);
    assert_eq!(Polymerisation::from_furfural(0.0).unwrap().chendong, 1200.0);
    assert_eq!(Polymerisation::from_furfural(f64::NAN), None);
}

#[test]
fn carbon_oxides_put_paper_in_a_fault_only_beside_hydrocarbons() {
    let read = |ethylene, co, co2, liquid| {
        let gases = Gases::of([5., 5., 5., ethylene, 0.]).with(Gas::CarbonMonoxide, co);
        let equipment = Equipment { liquid, ..Equipment::default() };
        paper::carbon_oxides(&gases.with(Gas::CarbonDioxide, co2), equipment).unwrap()
    };
    assert_eq!(read(200., 1200., 3000., Liquid::Mineral), CarbonOxides::InFault);
    assert_eq!(read(2., 1200., 3000., Liquid::Mineral), CarbonOxides::Usual);
    assert_eq!(read(2., 600., 14_000., Liquid::Mineral), CarbonOxides::SlowAgeing);
    assert_eq!(read(2., 2500., 16_000., Liquid::Mineral), CarbonOxides::HighMonoxide);
    assert_eq!(read(2., 2500., 16_000., Liquid::Silicone), CarbonOxides::Usual);
}

#[test]
fn saturation_matches_the_handbook_values_at_room_temperature() {
    assert_eq!(water::saturation(Liquid::Mineral, 20.0).unwrap().round(), 55.0);
    assert!((water::saturation(Liquid::NaturalEster, 20.0).unwrap() - 1000.0).abs() < 10.0);
    assert_eq!(water::saturation(Liquid::Silicone, 20.0), None);
    assert_eq!(water::saturation(Liquid::Mineral, -300.0), None);
}

#[test]
fn scatter_gives_no_time_until_a_limit() {
    let trend = |values: [f64; 4]| {
        let dated = values.into_iter().zip(2020..).map(|(value, year)| (date(year, 1, 1), value));
        Trend::of_latest(dated.collect::<Vec<_>>().into_iter().rev(), 9999).unwrap()
    };
    let falling = trend([36., 34., 32., 30.]);
    assert!((falling.years_until(22.0).unwrap() - 4.0).abs() < 0.01);
    assert_eq!(falling.years_until(40.0), None);
    let scattered = trend([36., 30., 37., 31.]);
    // By hand: the slope is −4/5, and its error √((37 − 3.2) / 2 / 5).
    assert!(
        (scattered.per_year + 0.8).abs() < 0.01 && (scattered.error_per_year - 1.838).abs() < 0.01
    );
    assert_eq!(scattered.years_until(22.0), None);
}
