//! The GPU tests. They run on the default device, which is lavapipe on a machine without a GPU.

mod bvh;
mod cascades;
mod ddgi;
mod direct_light;
mod every_method;
mod glossy;
mod hardware;
mod hierarchical;
mod layer;
mod metrics;
mod motion;
mod path_tracer;
mod radiosity;
mod sky;
mod spmv;
mod stage;
