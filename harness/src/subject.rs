//! The kinds of point, and which parameters each has.

use gibench_kernels::parameter::{Kind, Parameter, Parameters, Value, Values};
use gibench_kernels::{METHODS, Method, ShadowSettings, reference};
use std::sync::LazyLock;

use crate::experiment::keys::{OutsideImage, OutsideReference, Playback, Shot};
use crate::experiment::presets;
use crate::spmv;

/// What a value of `method` stands for.
#[derive(Clone, Copy)]
pub enum Subject {
    Rendered(&'static Method),
    /// A picture from another renderer, which is scored but not timed.
    Image,
    /// A sparse matrix-vector product, which is timed but shows nothing.
    Spmv,
}

/// The parameters that decide what a picture is scored against.
pub fn target_parameters() -> Vec<Parameter> {
    [Shot::list(), reference::Settings::list(), OutsideReference::list()].concat()
}

/// The parameters of every rendering method.
pub fn rendering_parameters() -> Vec<Parameter> {
    [Playback::list(), ShadowSettings::list()].concat()
}

/// Whether `key` is among [`target_parameters`].
pub fn describes_target(key: &str) -> bool {
    static PARAMETERS: LazyLock<Vec<Parameter>> = LazyLock::new(target_parameters);
    PARAMETERS.iter().any(|parameter| parameter.name == key)
}

/// Those of `values` whose key passes.
pub fn select(values: &Values, keep: impl Fn(&str) -> bool) -> Vec<(&String, &Value)> {
    values.iter().filter(|(key, _)| keep(key)).collect()
}

impl Subject {
    /// The first is the default.
    pub fn all() -> impl Iterator<Item = Self> {
        METHODS.iter().map(Self::Rendered).chain([Self::Image, Self::Spmv])
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|subject| subject.name() == name)
    }

    /// The subject of a planned point.
    pub fn of(values: &Values) -> Self {
        Self::named(&values["method"].to_string()).expect("the method has been checked")
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rendered(method) => method.name,
            Self::Image => "image",
            Self::Spmv => spmv::METHOD,
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Rendered(method) => method.summary,
            Self::Image => "Scores a picture that was rendered elsewhere",
            Self::Spmv => "Times one sparse matrix-vector product",
        }
    }

    /// The parameter `method` itself.
    pub fn parameter() -> Parameter {
        static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| Subject::all().map(Subject::name).collect());
        let default = Some(Value::Text(NAMES[0].to_owned()));
        Parameter { name: "method", kind: Kind::Choice(&NAMES), default, meaning: "What is measured." }
    }

    /// Those that it shares with no other kind of point.
    pub fn own_parameters(self) -> Vec<Parameter> {
        match self {
            Self::Rendered(method) => [
                Vec::from_iter(presets::parameter(method)),
                method.build_parameters(),
                method.frame_parameters(),
            ]
            .concat(),
            Self::Image => OutsideImage::list(),
            Self::Spmv => spmv::parameters(),
        }
    }

    /// All of them, `method` first.
    pub fn parameters(self) -> Vec<Parameter> {
        let playback = if matches!(self, Self::Rendered(_)) { rendering_parameters() } else { Vec::new() };
        let target = if matches!(self, Self::Spmv) { Vec::new() } else { target_parameters() };
        [vec![Self::parameter()], target, playback, self.own_parameters()].concat()
    }

    /// Points that agree on these share their one-off work.
    pub fn build_keys(self) -> Vec<&'static str> {
        let mut keys = vec!["method", "scene", "materials", "tracer"];
        if let Self::Rendered(method) = self {
            keys.extend(["seed", "shaders"]);
            keys.extend(method.build_parameters().iter().map(|parameter| parameter.name));
        } else if let Self::Spmv = self {
            keys.extend(["matrix"].iter().chain(&spmv::SCENE_KEYS));
        }
        keys
    }
}
