//! Bands, indices and features in words that need no key.

use trafodiag_features::fra::{Band, Index};

pub(crate) fn band(band: Band) -> &'static str {
    match band {
        Band::Lfb1 => "lowest band",
        Band::Lfb2 => "low band",
        Band::Mfb => "middle band",
        Band::Hfb => "high band",
    }
}

pub(crate) fn index(index: Index) -> &'static str {
    match index {
        Index::Lcc => "concordance",
        Index::Ccf => "correlation",
        Index::Sd => "rms difference",
        Index::Sda => "relative area between the traces",
        Index::Csd => "spread of the difference",
        Index::Se => "mean difference",
        Index::Asle => "mean size of the difference",
        Index::R => "relative factor",
    }
}

/// The stretches that the features of the resonances are read in. A longer name comes first.
const STRETCHES: [(&str, &str); 4] = [
    ("dip_and_resonances_", "from the first anti-resonance up"),
    ("first_resonances_", "among the first resonances"),
    ("resonances_", "among the resonances"),
    ("dip_", "around the first anti-resonance"),
];

const IN_A_STRETCH: [(&str, &str); 7] = [
    ("rms_db", "the rms change in dB"),
    ("mean_db", "the mean change in dB"),
    ("shift_steps", "the shift of frequency, in hundredths of a decade,"),
    ("likeness_to_shift", "how much the change looks like a shift of frequency"),
    ("damping", "the added damping"),
    ("likeness_to_damping", "how much the change looks like damping"),
    ("roughness", "the roughness of the change"),
];

const OTHERS: [(&str, &str); 29] = [
    ("rise_db_at_start", "the rise in dB at the lowest frequency"),
    ("rise_db_at_knee", "the rise in dB where the trace starts to fall"),
    ("slope_highest_rise_db", "the highest rise in dB below the first anti-resonance"),
    ("slope_lowest_rise_db", "the lowest rise in dB below the first anti-resonance"),
    ("slope_rise_growth_db", "how much the rise grows, in dB, towards the first anti-resonance"),
    ("knee_share_of_rise", "the share of the rise that is there when the trace starts to fall"),
    ("phase_deg_at_knee", "the change of phase in degrees where the trace starts to fall"),
    (
        "slope_highest_phase_deg",
        "the highest change of phase in degrees below the first anti-resonance",
    ),
    (
        "slope_lowest_phase_deg",
        "the lowest change of phase in degrees below the first anti-resonance",
    ),
    ("slope_mean_phase_deg", "the mean change of phase in degrees below the first anti-resonance"),
    (
        "slope_phase_deg_per_db",
        "the change of phase for each dB of change below the first anti-resonance",
    ),
    ("first_dip_rise_db", "the rise in dB of the first anti-resonance"),
    ("first_dip_shift_percent", "the shift in percent of the first anti-resonance"),
    ("first_peak_rise_db", "the rise in dB of the first resonance"),
    ("first_peak_shift_percent", "the shift in percent of the first resonance"),
    (
        "dip_and_resonance_shifts_agree",
        "how well the first anti-resonance and the resonances move together",
    ),
    ("resonances_over_slope", "the change among the resonances over that at low frequencies"),
    (
        "resonances_over_dip",
        "the change among the resonances over that at the first anti-resonance",
    ),
    ("common_shift_percent", "the shift in percent that all resonances share"),
    ("common_shift_size_percent", "the size in percent of the shift that all resonances share"),
    ("common_shift_leaves", "the share of the change that a common shift does not explain"),
    (
        "common_shift_leaves_at_top",
        "the share of the change at the highest frequencies that a common shift does not explain",
    ),
    ("common_shift_level_db", "the change of level in dB that is left after a common shift"),
    ("common_shift_level_along_db", "the change of level in dB that goes with a common shift"),
    ("highest_phase_deg_below_100_khz", "the highest change of phase in degrees below 100 kHz"),
    ("worst_half_decade_rms_db", "the rms change in dB of the half decade that changed most"),
    ("largest_trend_db", "the largest smooth change in dB below 1 MHz"),
    ("largest_trend_db_above_1_mhz", "the largest smooth change in dB above 1 MHz"),
    ("clearest_change_db", "the largest change in dB that stands clear of the noise"),
];

/// A feature of either recipe, such as `rise_db_at_dip-1.5_decades` or `csd_lfb1`.
pub(crate) fn feature(name: &str) -> String {
    let look_up = |table: &[(&str, &'static str)], key: &str| {
        table.iter().find(|(known, _)| *known == key).map(|&(_, words)| words)
    };
    let in_stretch = || {
        let mut stretches = STRETCHES.iter();
        let (what, place) =
            stretches.find_map(|(prefix, place)| Some((name.strip_prefix(prefix)?, place)))?;
        Some(format!("{} {place}", look_up(&IN_A_STRETCH, what)?))
    };
    let near_dip = || {
        let (what, decades) = name.strip_suffix("_decades")?.split_once("_at_dip")?;
        let what = if what == "rise_db" { "rise in dB" } else { "change of phase in degrees" };
        let place = match (100.0 * 10_f64.powf(decades.parse().ok()?)).round() {
            100.0 => String::new(),
            percent => format!("{percent}% of the frequency of "),
        };
        Some(format!("the {what} at {place}the first anti-resonance"))
    };
    let in_range = || {
        let range = name.strip_prefix("rms_db_")?.strip_suffix("_khz")?;
        Some(format!("the rms change in dB from {} kHz", range.replace('_', " ")))
    };
    let in_band = || {
        let (of, within) = name.split_once('_')?;
        let of = Index::ALL.into_iter().find(|index| index.name().eq_ignore_ascii_case(of))?;
        let within = Band::ALL.into_iter().find(|band| band.name().eq_ignore_ascii_case(within))?;
        Some(format!("the {} in the {}", index(of), band(within)))
    };
    (look_up(&OTHERS, name).map(str::to_owned))
        .or_else(in_stretch)
        .or_else(near_dip)
        .or_else(in_range)
        .or_else(in_band)
        .unwrap_or_else(|| name.replace('_', " "))
}
