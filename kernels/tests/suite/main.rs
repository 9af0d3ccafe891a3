//! The GPU tests. They run on the default device, which is lavapipe on a machine without a GPU.

mod cascades;
mod direct_light;
mod layer;
mod metrics;
mod path_tracer;
mod pipelines;
mod radiosity;
mod spmv;
mod stage;
