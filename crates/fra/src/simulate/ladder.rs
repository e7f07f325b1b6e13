//! A winding as a ladder network: its elements, in henries, farads and ohms.

/// A disc or a few layers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Section {
    /// Self inductance through air.
    pub henry: f64,
    /// Coefficient of coupling through air with the next section.
    pub coupling: f64,
    pub series_farad: f64,
    pub ground_farad: f64,
}

/// The branch that all sections share, referred to the whole winding.
#[derive(Clone, Copy, Debug)]
pub(super) struct Core {
    pub henry: f64,
    /// Above this, eddy currents push the flux out of the laminations.
    pub eddy_hz: f64,
    pub loss_tangent: f64,
    /// The other winding on this limb, open, which resonates with its own capacitance.
    pub other_winding: Option<OtherWinding>,
    /// The longer return path of an outer phase, which splits the first dip in two.
    pub far_limb: Option<FarLimb>,
    /// The leakage inductance to a winding that is shorted on purpose, for a short-circuit test.
    pub shorted_winding_henry: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OtherWinding {
    pub leakage_henry: f64,
    pub farad: f64,
    pub quality: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FarLimb {
    /// Its share of the magnetising inductance.
    pub share: f64,
    pub farad: f64,
}

/// A path across one section. Its inductance stands for a loop of fewer turns than the section.
#[derive(Clone, Copy, Debug)]
pub(super) struct Short {
    pub section: usize,
    pub ohm: f64,
    pub henry: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Ladder {
    pub sections: Vec<Section>,
    pub core: Core,
    /// Where the copper's resistance equals the reactance through air.
    pub copper_hz: f64,
    /// Reactance over resistance at high frequencies.
    pub quality: f64,
    pub dielectric_loss_tangent: f64,
    pub bushing_farad: f64,
    pub lead_henry: f64,
    /// 50 Ω for a network analyser's S21; near nothing where the input is measured at the terminal.
    pub source_ohm: f64,
    /// The section that begins at a joint between two coils, and has no coupling across it.
    pub joint: usize,
    pub joint_ohm: f64,
    pub short: Option<Short>,
}
