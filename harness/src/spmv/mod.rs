//! The third kind of point: one sparse matrix-vector product.

pub mod peers;
pub mod results;
mod source;
#[cfg(test)]
mod tests;

use gibench_kernels::parameter::{Parameter, Parameters};
use gibench_kernels::spmv::Settings;
use gibench_kernels::{find_method, parameters};
pub use source::Source;

use crate::experiment::keys::Playback;

pub const METHOD: &str = "spmv";

/// The keys that shape a scene's matrix. Points with any other matrix lack them.
pub const SCENE_KEYS: [&str; 2] = ["voxels", "rays"];

parameters! {
    pub struct Operand {
        /// A [generator's spec](spmv-suite.md#matrices), a Matrix Market file, or a scene for its radiosity matrix.
        matrix: String = "stencil:side=100,points=7".to_owned();
    }
}

/// All but `method`.
pub fn parameters() -> Vec<Parameter> {
    let radiosity = find_method("radiosity").expect("it is built in").build_parameters();
    let of_scene = radiosity.into_iter().filter(|parameter| SCENE_KEYS.contains(&parameter.name));
    let cache = Playback::list().into_iter().filter(|parameter| parameter.name == "cache");
    Operand::list().into_iter().chain(of_scene).chain(Settings::list()).chain(cache).collect()
}

/// Whether points that differ in this key have different matrices.
pub fn describes_matrix(key: &str) -> bool {
    key == "matrix" || SCENE_KEYS.contains(&key)
}
