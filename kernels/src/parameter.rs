//! Parameters, declared once: the struct that a method reads also tells the harness what to accept.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// One parameter's setting, or one result.
#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Integer(i64),
    Number(f64),
    Text(String),
}

/// Settings by parameter name. An optional parameter that is not set is absent.
pub type Values = BTreeMap<String, Value>;

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(formatter),
            Self::Integer(integer) => integer.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

/// The values that a parameter allows. Ranges include both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Flag,
    Integer {
        min: i64,
        max: i64,
    },
    /// An integer of which only the powers of two are allowed.
    PowerOfTwo {
        min: i64,
        max: i64,
    },
    Number {
        min: f64,
        max: f64,
    },
    Choice(&'static [&'static str]),
    Text,
    /// Text that names a file or folder, relative to the file that holds it.
    Path,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    /// None where `meaning` says what happens without a value.
    pub default: Option<Value>,
    pub meaning: &'static str,
}

/// Values for the parameters that an experiment leaves unset.
#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    pub name: &'static str,
    pub values: Vec<PresetValue>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PresetValue {
    pub parameter: &'static str,
    pub value: Value,
    /// Where the value comes from: the article, the paper, or our choice.
    pub source: &'static str,
}

impl PresetValue {
    pub fn new(parameter: &'static str, setting: impl Setting, source: &'static str) -> Self {
        Self { parameter, value: setting.to_value().expect("a preset's values are set"), source }
    }
}

/// A struct declared with [`parameters!`](crate::parameters).
pub trait Parameters: Sized {
    fn list() -> Vec<Parameter>;

    /// Reads values that have been checked against [`Self::list`]. Absent ones take their default.
    fn read(values: &Values) -> Self;
}

/// No parameters.
impl Parameters for () {
    fn list() -> Vec<Parameter> {
        Vec::new()
    }

    fn read(_: &Values) {}
}

/// A type that a parameter can have.
pub trait Setting: Sized {
    /// The kind of a parameter declared without a range.
    const KIND: Kind;

    fn to_value(&self) -> Option<Value>;

    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! setting {
    ($type:ty, $kind:expr, $variant:ident) => {
        impl Setting for $type {
            const KIND: Kind = $kind;

            fn to_value(&self) -> Option<Value> {
                self.to_owned().try_into().ok().map(Value::$variant)
            }

            fn from_value(value: &Value) -> Option<Self> {
                let Value::$variant(inner) = value else { return None };
                inner.to_owned().try_into().ok()
            }
        }
    };
}

setting!(bool, Kind::Flag, Flag);
setting!(u32, Kind::Integer { min: 0, max: u32::MAX as i64 }, Integer);
setting!(f64, Kind::Number { min: f64::MIN, max: f64::MAX }, Number);
setting!(String, Kind::Text, Text);

impl Setting for std::path::PathBuf {
    const KIND: Kind = Kind::Path;

    fn to_value(&self) -> Option<Value> {
        Some(Value::Text(self.display().to_string()))
    }

    fn from_value(value: &Value) -> Option<Self> {
        String::from_value(value).map(Self::from)
    }
}

impl<T: Setting> Setting for Option<T> {
    const KIND: Kind = T::KIND;

    fn to_value(&self) -> Option<Value> {
        self.as_ref().and_then(T::to_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        T::from_value(value).map(Some)
    }
}

impl Kind {
    /// This numeric kind, narrowed to a range.
    pub fn within<T: Into<f64>>(self, range: RangeInclusive<T>) -> Self {
        let (min, max) = range.into_inner();
        match self {
            Self::Integer { .. } => Self::Integer { min: min.into() as i64, max: max.into() as i64 },
            _ => Self::Number { min: min.into(), max: max.into() },
        }
    }

    /// This integer kind, narrowed to its powers of two.
    pub fn powers_of_two(self) -> Self {
        let Self::Integer { min, max } = self else { panic!("only integers are narrowed to powers of two") };
        Self::PowerOfTwo { min, max }
    }
}

/// Declares a struct of parameters. Each field's doc comment is its meaning in `gibench list`.
///
/// ```
/// gibench_kernels::parameters! {
///     pub struct Blur {
///         /// Radius in pixels.
///         radius: u32 = 2, 0..=8;
///         /// Threads in a group.
///         threads: u32 = 64, 32..=256, powers_of_two;
///         /// Standard deviation. By default, half the radius.
///         sigma as "blur.sigma": Option<f64> = None, 0.1..=4.0;
///     }
/// }
/// ```
#[macro_export]
macro_rules! parameters {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($(#[doc = $doc:literal])+ $field:ident $(as $key:literal)?: $type:ty = $default:expr $(, $range:expr $(, $narrowing:ident)?)?;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)*
        }

        impl $crate::parameter::Parameters for $name {
            fn list() -> Vec<$crate::parameter::Parameter> {
                vec![$($crate::parameter::Parameter {
                    name: [$($key,)? stringify!($field)][0],
                    kind: <$type as $crate::parameter::Setting>::KIND$(.within($range)$(.$narrowing())?)?,
                    default: <$type as $crate::parameter::Setting>::to_value(&$default),
                    meaning: concat!($($doc),+).trim(),
                }),*]
            }

            fn read(values: &$crate::parameter::Values) -> Self {
                Self {
                    $($field: match values.get([$($key,)? stringify!($field)][0]) {
                        Some(value) => <$type as $crate::parameter::Setting>::from_value(value)
                            .expect(concat!("the value of ", stringify!($field), " has been checked")),
                        None => $default,
                    },)*
                }
            }
        }
    };
}

/// Declares an enum whose variants are a parameter's choices.
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name {
            $($variant),+
        }

        impl $name {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text),+
                }
            }
        }

        impl $crate::parameter::Setting for $name {
            const KIND: $crate::parameter::Kind = $crate::parameter::Kind::Choice(&[$($text),+]);

            fn to_value(&self) -> Option<$crate::parameter::Value> {
                Some($crate::parameter::Value::Text(self.name().to_owned()))
            }

            fn from_value(value: &$crate::parameter::Value) -> Option<Self> {
                [$(Self::$variant),+].into_iter().find(|choice| choice.to_value().as_ref() == Some(value))
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    choices! { enum Shape { Box = "box", Tent = "tent" } }

    parameters! {
        struct Blur {
            /// Radius in
            /// pixels.
            radius: u32 = 2, 0..=8;
            /// Kernel.
            shape: Shape = Shape::Box;
            /// Width.
            sigma as "blur.sigma": Option<f64> = None, 0.5..=4.0;
        }
    }

    #[test]
    fn the_struct_describes_itself() {
        let list = Blur::list();
        let (kind, default) = (Kind::Integer { min: 0, max: 8 }, Some(Value::Integer(2)));
        assert_eq!(list[0], Parameter { name: "radius", kind, default, meaning: "Radius in pixels." });
        assert_eq!(list[1].kind, Kind::Choice(&["box", "tent"]));
        assert_eq!((list[2].name, &list[2].default), ("blur.sigma", &None));
    }

    #[test]
    fn values_override_defaults() {
        let values = Values::from([
            ("shape".to_owned(), Value::Text("tent".to_owned())),
            ("blur.sigma".to_owned(), Value::Number(1.5)),
        ]);
        assert_eq!(Blur::read(&values), Blur { radius: 2, shape: Shape::Tent, sigma: Some(1.5) });
    }
}
