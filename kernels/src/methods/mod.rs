//! Every method: one folder each, and one line in the list.

mod cascades;
mod ddgi;
mod direct;
mod hierarchical;
mod path;
mod radiosity;

use crate::method::Method;
pub use radiosity::export::radiosity_matrix;

pub const METHODS: &[Method] = &[
    Method::of::<radiosity::Radiosity>(),
    Method::of::<cascades::Cascades>(),
    Method::of::<hierarchical::Hierarchical>(),
    Method::of::<ddgi::Ddgi>(),
    Method::of::<path::PathTracer>(),
    Method::of::<direct::DirectOnly>(),
];

pub fn find_method(name: &str) -> Option<&'static Method> {
    METHODS.iter().find(|method| method.name == name)
}
