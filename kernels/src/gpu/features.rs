//! What gibench needs of a device, and what it can do without.

use std::fmt;

use ash::vk;

/// What a device may lack and still be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Atomics64,
    FloatAtomics,
    Float64,
    Float16,
    RayPipelines,
}

impl fmt::Display for Feature {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Atomics64 => {
                "64-bit atomics (`ddgi`, `path`, `direct`, `image` and `spmv` run without them)"
            }
            Self::FloatAtomics => "float atomics (they are emulated, more slowly)",
            Self::Float64 => "64-bit floats (only `spmv` at `f64` needs them)",
            Self::Float16 => "16-bit floats (only your own shaders may need them)",
            Self::RayPipelines => r#"ray-tracing pipelines (leave `tracer` at "auto", or set it to "bvh")"#,
        })
    }
}

/// What every method needs.
#[derive(Clone, Copy)]
pub struct Essentials<'a> {
    pub is_vulkan_1_3: bool,
    pub queue_families: &'a [vk::QueueFamilyProperties],
    pub has_int64: bool,
    pub has_scalar_layout: bool,
    pub has_shuffles: bool,
}

impl Essentials<'_> {
    /// The first that computes and has timestamps.
    pub fn queue_family(&self) -> Option<usize> {
        self.queue_families.iter().position(|family| {
            family.queue_flags.contains(vk::QueueFlags::COMPUTE) && family.timestamp_valid_bits > 0
        })
    }

    pub fn missing(&self) -> Vec<String> {
        // An older driver has not been asked about the rest.
        if !self.is_vulkan_1_3 {
            return vec!["Vulkan 1.3".to_owned()];
        }
        let all = [
            ("timestamps on a compute queue", self.queue_family().is_some()),
            ("64-bit integers", self.has_int64),
            ("scalar block layout", self.has_scalar_layout),
            ("subgroup shuffles", self.has_shuffles),
        ];
        all.into_iter().filter(|(_, has)| !has).map(|(name, _)| name.to_owned()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_timestamps_on_a_compute_queue_will_do() {
        let families =
            [(vk::QueueFlags::TRANSFER, 64), (vk::QueueFlags::COMPUTE, 0), (vk::QueueFlags::COMPUTE, 36)]
                .map(|(queue_flags, timestamp_valid_bits)| vk::QueueFamilyProperties {
                    queue_flags,
                    timestamp_valid_bits,
                    ..Default::default()
                });
        let whole = Essentials {
            is_vulkan_1_3: true,
            queue_families: &families,
            has_int64: true,
            has_scalar_layout: true,
            has_shuffles: true,
        };
        assert_eq!((whole.queue_family(), whole.missing().len()), (Some(2), 0));
        let untimed = Essentials { queue_families: &families[..2], ..whole };
        assert_eq!(untimed.missing(), ["timestamps on a compute queue"]);
        assert_eq!(Essentials { is_vulkan_1_3: false, ..untimed }.missing(), ["Vulkan 1.3"]);
    }
}
