//! The words of laboratories' headers. All are in lower case, without spaces or punctuation.

use std::sync::LazyLock;

use super::units::UNIT_SPELLINGS;
use crate::test::Test;

/// What one word of a header says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Word {
    /// Names a test.
    Name(Test),
    /// Names the dissipation factor as tan δ, which is a plain fraction unless it says `%`.
    TanDelta,
    /// The gap between the electrodes, in whole millimetres.
    Gap(u8),
    /// The temperature of the test, °C.
    Celsius(u8),
    /// Says that the method is the IEC's.
    Iec,
    /// Says that the method is one of ASTM's.
    Astm,
    /// A unit, of this test or another.
    Unit(&'static str),
    /// Says that the column holds something else, such as a limit or a rate of change.
    OtherQuantity,
    /// Changes nothing.
    Filler,
}

#[rustfmt::skip]
const WORDS: &[(Word, &str)] = &[
    (Word::Name(Test::Tension), "ift interfacialtension interfacial interfacialv interfacetension surfacetension \
        tensioninterfacial tensioninterfaciale grenzflachenspannung d971 62961 6295"),
    (Word::Name(Test::Acidity), "acid acidity acidnum nn tan an neutralization neutralisation neut acidez acidite \
        neutralisationszahl saurezahl d974 d664 62021"),
    (Word::Name(Test::Water), "water moisture moist h2o humidity kf karlfischer agua humedad wassergehalt \
        d1533 d1533a d1533b 60814"),
    (Word::Name(Test::Colour), "color colour couleur farbzahl farbe d1500 2049"),
    (Word::Name(Test::Breakdown), "bdv dbv bd bv breakdown breakdownvoltage breakdownstrength dielectricstrength \
        dielectricrigidity electricstrength dielstrength dielstr rigidity rigidezdielectrica \
        rigiditedielectrique durchschlagspannung"),
    (Word::Name(Test::BreakdownIec), "60156 iec156 is6792"),
    (Word::Name(Test::BreakdownD877), "d877 877 d877a d877m"),
    (Word::Name(Test::BreakdownAstm), "d1816 1816"),
    (Word::Name(Test::BreakdownD1816Gap1), "d18161"),
    (Word::Name(Test::BreakdownD1816Gap2), "d18162"),
    (Word::Name(Test::Dissipation), "pf lpf powerfactor factordepotencia d924"),
    (Word::TanDelta, "ddf df dissipation dissipationfactor tandelta tand tgdelta tgd tangentdelta losstangent \
        lossfactor verlustfaktor 60247"),
    (Word::Name(Test::Hydrogen), "h2 hydrogen hidrogeno hydrogene wasserstoff 氢气"),
    (Word::Name(Test::Methane), "ch4 methane metano methan 甲烷"),
    (Word::Name(Test::Ethane), "c2h6 ethane etano ethan 乙烷"),
    (Word::Name(Test::Ethylene), "c2h4 ethylene ethene etileno ethylen 乙烯"),
    (Word::Name(Test::Acetylene), "c2h2 acetylene acethylene acetelyne ethyne acetileno acetylen 乙炔"),
    (Word::Name(Test::CarbonMonoxide), "co carbonmonoxide"),
    (Word::Name(Test::CarbonDioxide), "co2 carbondioxide"),
    (Word::Name(Test::Oxygen), "o2 oxygen"),
    (Word::Name(Test::Nitrogen), "n2 nitrogen"),
    (Word::Name(Test::Furfural), "2fal furfural"),
    (Word::Name(Test::OilTemperature), "oiltemperature fluidtempc"),
    (Word::Iec, "iec 25mm"),
    (Word::Astm, "astm"),
    (Word::Gap(1), "1mm 10mm 004in 0040in"),
    (Word::Gap(2), "2mm 20mm 008in 0080in"),
    (Word::Celsius(25), "25 25c 23c 20c 20 25degc 20degc 77f roomtemperature roomtemp"),
    (Word::Celsius(90), "90 90c 90degc"),
    (Word::Celsius(100), "100 100c 100degc 212f"),
    (Word::OtherQuantity, "sat saturation rs rh relative limit limits max min rate day month year previous paper \
        ratio status flag grade rating score condition method date temp temperature"),
    (Word::Filler, "oil in of at the by total content number num no value index result measured test level \
        concentration conc dissolved gas dga liquid dielectric diel iso din en bs gap 254mm \
        avg average mean scale 50hz 60hz d3612 d3612a d3612b d3612c 60567"),
];

/// Every word with its meaning, units included, the longest first.
pub(super) static SPELLINGS: LazyLock<Vec<(String, Word)>> = LazyLock::new(|| {
    let words =
        WORDS.iter().flat_map(|&(word, all)| all.split_whitespace().map(move |s| (s, word)));
    let units = UNIT_SPELLINGS.iter().map(|&spelling| (spelling, Word::Unit(spelling)));
    let mut all: Vec<_> =
        words.chain(units).map(|(spelling, word)| (squash(spelling), word)).collect();
    all.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
    all
});

/// What the column that names the transformer calls it, the most telling first. One of
/// [`UNIT_ENDINGS`] may follow.
pub(super) const UNIT_NAMES: &str = "unit transformer trafo xfmr tx transformador transformateur asset equipment \
    equip apparatus designation tag serial sn name";
pub(super) const UNIT_ENDINGS: &str =
    "id name no num number code tag ref serial serialno serialnumber sn";

/// Headers of the column with the day of the sample, the most telling first.
pub(super) const DATE_NAMES: &str = "sampledate samplingdate datesampled dateofsample dateofsampling sampled \
    sampledon sampledat collectiondate datecollected date datum fecha testdate datetested dateoftest tested \
    analysisdate dateofanalysis datetime timestamp reportdate datereceived receiveddate \
    dateoftesting sampledatetime samplingdatetime sampletime datetaken sampleyear year";

/// Headers of the column with the transformer's highest voltage, less a closing `kV` or `V`.
pub(super) const VOLTAGE_NAMES: &str = "voltageclass kvclass ratedvoltage voltagerating kvrating kvratings um \
    highestvoltage hv hvvoltage hvrating highvoltage primaryvoltage nominalvoltage systemvoltage voltagelevel \
    operatingvoltage voltageratio voltage";

/// Words that name that column only together with `kV`.
pub(super) const VOLTAGE_HINTS: &str = "class rated rating primary nominal system unit transformer";

/// Headers of the column that says where the transformer stands.
pub(super) const SITE_NAMES: &str = "substation substationname station site sitename plant";

/// Headers of columns that say which liquid was sampled, or from where.
pub(super) const FLUID_NAMES: &str = "fluid fluidtype typeoffluid oil oiltype typeofoil oilbrand liquid liquidtype \
    insulatingliquid insulatingfluid insulatingoil insulation insulant medium coolant compartment \
    oilcompartment tank component samplepoint samplingpoint samplelocation samplesource sampletype \
    sampledfrom location equipmenttype apparatustype apprtype assettype type";

/// Parts of the headers of other columns that may name the liquid.
pub(super) const FLUID_HINTS: [&str; 5] = ["fluid", "liquid", "oil", "compartment", "medium"];

/// Headers of free text.
pub(super) const REMARK_NAMES: &str = "note notes remark remarks comment comments description";

/// Whether `word` is one of the space-separated `all`.
pub(super) fn lists(all: &str, word: &str) -> bool {
    all.split_whitespace().any(|listed| listed == word)
}

/// `text` as the vocabulary spells it: lower case, plain letters and digits, and `%`.
pub(super) fn squash(text: &str) -> String {
    let mut squashed = String::with_capacity(text.len());
    for letter in text.chars().flat_map(char::to_lowercase) {
        match letter {
            'δ' | '∂' => squashed.push_str("delta"),
            'µ' | 'μ' | 'ü' | 'ú' => squashed.push('u'),
            'á' | 'ä' => squashed.push('a'),
            'é' | 'è' => squashed.push('e'),
            'ó' | 'ö' => squashed.push('o'),
            '¹' => squashed.push('1'),
            '₂' | '²' => squashed.push('2'),
            '₄' => squashed.push('4'),
            '₆' => squashed.push('6'),
            'º' => {}
            _ if letter.is_alphanumeric() || matches!(letter, '%' | '‰') => squashed.push(letter),
            _ => {}
        }
    }
    squashed
}
