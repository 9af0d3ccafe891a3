//! Every input file that gibench reads, its built-in scenes, and the BVH build. No Vulkan.

mod built_in;
mod bvh;
mod content_hash;
mod error;
mod files;
mod keyed_table;
pub mod limits;
mod load;
pub mod matrix;
mod mesh;
mod model;
mod motion;
mod picture;
mod picture_file;
mod scene;
mod scene_file;
mod sky;
pub mod toml_file;

pub use built_in::{BUILT_IN, BuiltIn};
pub use bvh::Bvh;
pub use error::{Error, Result};
pub use load::{Loaded, load, missing_model};
pub use model::Outline;
pub use motion::{Keys, LightMotion, Pose};
pub use picture::Image;
pub use picture_file::{Encoding, REC_709_LUMINANCE};
pub use scene::{
    Bounds, Camera, Light, Material, Projection, Scene, Texture, Triangle, Vertex, VertexDetail, Wrap,
};
pub use scene_file::AreaLight;
pub use sky::{SkyMap, Spots};
