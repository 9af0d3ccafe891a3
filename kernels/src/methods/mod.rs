//! Every method: one folder each, and one line in the list.

mod direct;
mod path;

use crate::method::Method;

pub const METHODS: &[Method] = &[Method::of::<path::PathTracer>(), Method::of::<direct::DirectOnly>()];

pub fn find_method(name: &str) -> Option<&'static Method> {
    METHODS.iter().find(|method| method.name == name)
}
