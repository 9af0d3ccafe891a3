//! The executable, used as people use it. One test program, since each one links Polars.

mod damage;
#[cfg(target_os = "linux")]
mod faults;
mod frames;
mod machines;
mod manual;
mod own_shaders;
mod published;
mod reproduce;
mod resume;
mod sandbox;
mod scenes;
mod shards;
mod spmv;
mod sweeps;
mod tools;
mod tracers;
