//! The executable, used as people use it. One test program, since each one links Polars.

#[cfg(target_os = "linux")]
mod faults;
mod manual;
mod own_shaders;
mod resume;
mod sandbox;
mod shards;
mod sweeps;
mod tools;
