//! The cascades' debug views.

use super::frame::Probes;
use crate::gpu::Role;
use crate::method::{DebugView, GiBuffer};
use crate::parameter::{Setting, Value};
use crate::{Error, Result, View, choices};

choices! {
    enum Shown {
        Probes = "probes", Interval = "interval", ProbeIndex = "probe_index", Lod = "lod", Deposits = "deposits",
        BounceCache = "bounce_cache",
    }
}

const fn picture(name: &'static str, meaning: &'static str) -> DebugView {
    DebugView { name, meaning, is_radiance: false }
}

const fn light(name: &'static str, meaning: &'static str) -> DebugView {
    DebugView { name, meaning, is_radiance: true }
}

pub const VIEWS: [DebugView; 16] = [
    picture("probes_0", "A colour for each probe of cascade 0"),
    picture("probes_1", "The same for cascade 1"),
    picture("probes_2", "The same for cascade 2"),
    picture("probes_3", "The same for cascade 3"),
    picture("probes_4", "The same for cascade 4"),
    picture("probes_5", "The same for cascade 5"),
    light("interval_0", "The `gi` from rays that ended in cascade 0's interval"),
    light("interval_1", "The same for cascade 1"),
    light("interval_2", "The same for cascade 2"),
    light("interval_3", "The same for cascade 3"),
    light("interval_4", "The same for cascade 4"),
    light("interval_5", "The same for cascade 5"),
    picture("probe_index", "A colour for each place in cascade 0's pool, which a probe keeps while it lives"),
    picture("lod", "A colour for each level of detail, blended as the levels are"),
    picture(
        "deposits",
        "The rays in a probe of cascade 0, history included: log2 from 1 (black) to 16,384 (white)",
    ),
    light("bounce_cache", "The `gi` that the cache holds for rays that hit here"),
];

pub fn draw(probes: &Probes, name: &str, view: &View, picture: &GiBuffer) -> Result<()> {
    let numbered = name.rsplit_once('_').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
    let (stem, cascade) = numbered.unwrap_or((name, 0));
    let shown = Shown::from_value(&Value::Text(stem.to_owned()))
        .ok_or_else(|| Error::Invalid(format!("the cascades have no view `{name}`")))?;
    if cascade >= probes.settings.cascades {
        return Err(Error::Invalid(format!(
            "the view `{name}` needs `cascades` of at least {}",
            cascade + 1
        )));
    }
    if shown == Shown::BounceCache && !probes.settings.has_second_rays() {
        return Err(Error::Invalid("with `bounces = \"one\"` there is no cache to view".to_owned()));
    }
    let pass = probes.pass(view, "view", "methods/cascades/view.glsl").choice("SHOWN", shown);
    view.gpu().run(&[pass.value("cascade", cascade).output("picture", picture).role(Role::Check)]).map(drop)
}
