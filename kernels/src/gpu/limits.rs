//! What a device allows a group, for kernels that shape themselves to it.

use std::ffi::CStr;

use ash::{amd, nv, vk};

#[derive(Clone, Debug, Default)]
pub struct GroupLimits {
    pub shared_bytes: u32,
    /// The subgroup sizes that a pass may ask for. Empty if the driver alone decides.
    pub subgroup_sizes: Vec<u32>,
    /// The most subgroups in a group that asks for their size.
    pub max_subgroups: u32,
    /// Multiprocessors or compute units, where the driver tells.
    pub cores: Option<u32>,
    /// Whether 64-bit atomics work on shared memory.
    pub shared_atomics64: bool,
}

pub fn subgroup_sizes(properties: &vk::PhysicalDeviceVulkan13Properties) -> Vec<u32> {
    let (least, greatest) = (properties.min_subgroup_size, properties.max_subgroup_size);
    let is_ours = properties.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
    let sizes = (0..8).map(|power| 1 << power).filter(|size| (least..=greatest).contains(size));
    if is_ours || least == greatest { sizes.collect() } else { Vec::new() }
}

/// `physical` supports Vulkan 1.3, and `offers` says which extensions it has.
pub fn cores(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    offers: impl Fn(&CStr) -> bool,
) -> Option<u32> {
    let mut nvidia = vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV::default();
    let mut radeon = vk::PhysicalDeviceShaderCoreProperties2AMD::default();
    let mut properties = vk::PhysicalDeviceProperties2::default();
    if offers(nv::shader_sm_builtins::NAME) {
        properties = properties.push_next(&mut nvidia);
    }
    if offers(amd::shader_core_properties2::NAME) {
        properties = properties.push_next(&mut radeon);
    }
    // SAFETY: the device knows every structure in the chain.
    unsafe { instance.get_physical_device_properties2(physical, &mut properties) };
    Some(nvidia.shader_sm_count.max(radeon.active_compute_unit_count)).filter(|&count| count > 0)
}
