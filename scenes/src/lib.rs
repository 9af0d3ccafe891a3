//! Every input file that gibench reads, its built-in scenes, and the BVH build. No Vulkan.

mod picture;
mod scene;

pub use picture::Image;
pub use scene::{Bounds, Camera, Light, Material, Projection, Scene, Texture, Triangle, Vertex, Wrap};
