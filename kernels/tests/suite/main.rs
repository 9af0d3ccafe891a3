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
mod lesser_devices;
mod metrics;
mod motion;
mod packing;
mod path_tracer;
mod probe_table;
mod radiosity;
mod sky;
mod spmv;
mod stage;
