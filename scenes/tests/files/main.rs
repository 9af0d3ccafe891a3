//! The crate as its users see it: files in, scenes and images out.

mod bad_gltf;
mod built_in;
mod compressed_gltf;
mod exported_scenes;
mod glossy_gltf;
mod gltf_features;
mod images;
mod matrix_files;
mod matrix_generators;
mod model;
mod motion;
mod sample_data;
mod scene_files;
mod sky_maps;
mod toml_values;
