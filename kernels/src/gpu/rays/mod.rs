//! Vulkan's ray tracing: what a device offers, and what passes need to use it.

mod pipeline;
mod structure;

use std::ffi::CStr;

use ash::{khr, vk};

pub use pipeline::ShaderTable;
pub use structure::Structure;

pub const EXTENSIONS: [&CStr; 3] =
    [khr::acceleration_structure::NAME, khr::ray_tracing_pipeline::NAME, khr::deferred_host_operations::NAME];

#[derive(Clone, Copy, Debug)]
pub struct RaySupport {
    /// Whether rays run on units of their own, as far as Vulkan tells.
    pub has_cores: bool,
    pub max_threads: u32,
    /// Larger launches are folded into rows.
    pub max_threads_per_row: u32,
    scratch_alignment: u64,
    handle_bytes: usize,
    /// Of each part of a shader table, and so of the handles in it.
    table_alignment: usize,
}

impl RaySupport {
    /// `physical` supports Vulkan 1.3, and `offers` says which extensions it has.
    pub fn find(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        offers: impl Fn(&CStr) -> bool,
    ) -> Option<Self> {
        if !EXTENSIONS.into_iter().all(&offers) {
            return None;
        }
        let (mut structures, mut pipelines) = features(false);
        let mut all_features =
            vk::PhysicalDeviceFeatures2::default().push_next(&mut structures).push_next(&mut pipelines);
        let mut structure_limits = vk::PhysicalDeviceAccelerationStructurePropertiesKHR::default();
        let mut pipeline_limits = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        let mut all_properties = vk::PhysicalDeviceProperties2::default()
            .push_next(&mut structure_limits)
            .push_next(&mut pipeline_limits);
        // SAFETY: the device knows every structure in both chains.
        unsafe {
            instance.get_physical_device_features2(physical, &mut all_features);
            instance.get_physical_device_properties2(physical, &mut all_properties);
        }
        let vk::PhysicalDeviceProperties { device_type, limits, .. } = all_properties.properties;
        let needed = [
            structures.acceleration_structure,
            pipelines.ray_tracing_pipeline,
            pipelines.ray_tracing_pipeline_trace_rays_indirect,
        ];
        let max_threads = pipeline_limits.max_ray_dispatch_invocation_count.min(1 << 31);
        let max_width =
            limits.max_compute_work_group_count[0].saturating_mul(limits.max_compute_work_group_size[0]);
        (needed == [vk::TRUE; 3]).then(|| Self {
            // NVIDIA emulates pipelines on cards without RT cores, but offers no ray queries there.
            has_cores: offers(khr::ray_query::NAME) && device_type != vk::PhysicalDeviceType::CPU,
            max_threads,
            // A power of two, so that rounding up to whole rows stays within the other limit.
            max_threads_per_row: 1 << max_width.min(max_threads).ilog2(),
            scratch_alignment: structure_limits.min_acceleration_structure_scratch_offset_alignment.into(),
            handle_bytes: pipeline_limits.shader_group_handle_size as usize,
            table_alignment: pipeline_limits
                .shader_group_base_alignment
                .max(pipeline_limits.shader_group_handle_alignment) as usize,
        })
    }
}

/// The features that we use, all on or all off.
pub fn features(
    on: bool,
) -> (
    vk::PhysicalDeviceAccelerationStructureFeaturesKHR<'static>,
    vk::PhysicalDeviceRayTracingPipelineFeaturesKHR<'static>,
) {
    (
        vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default().acceleration_structure(on),
        vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default()
            .ray_tracing_pipeline(on)
            .ray_tracing_pipeline_trace_rays_indirect(on),
    )
}

/// An open device's ray-tracing commands.
pub struct RayDevice {
    pub support: RaySupport,
    structures: khr::acceleration_structure::Device,
    pipelines: khr::ray_tracing_pipeline::Device,
}

impl RayDevice {
    pub fn new(instance: &ash::Instance, device: &ash::Device, support: RaySupport) -> Self {
        Self {
            support,
            structures: khr::acceleration_structure::Device::new(instance, device),
            pipelines: khr::ray_tracing_pipeline::Device::new(instance, device),
        }
    }
}
