//! The machine's devices: what each offers and lacks.

use std::ffi::CStr;

use ash::{ext, khr, vk};

use super::features::{Essentials, Feature};
use super::instance::Instance;
use super::limits::{self, GroupLimits};
use super::rays::RaySupport;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceInfo {
    pub index: usize,
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    pub uuid: String,
    /// A CPU driver such as lavapipe, whose times say nothing about a GPU.
    pub is_cpu: bool,
    pub is_discrete: bool,
    pub memory_bytes: u64,
    /// False if it lacks something that every method needs.
    pub usable: bool,
    /// Those things, or else its missing features.
    pub lacks: Vec<String>,
}

pub struct Adapter {
    pub physical: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub features: Vec<Feature>,
    pub extensions: Vec<&'static CStr>,
    pub queue_family: u32,
    pub timestamp_bits: u32,
    pub timestamp_period_ns: f64,
    pub max_buffer_bytes: u64,
    pub max_texels: u64,
    pub max_group_size: u32,
    /// The least and the greatest.
    pub subgroup_sizes: (u32, u32),
    pub group_limits: GroupLimits,
    pub rays: Option<RaySupport>,
}

/// Every Vulkan device, usable or not.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    Ok(Adapter::all(&Instance::new()?)?.into_iter().map(|adapter| adapter.info).collect())
}

impl Adapter {
    pub fn all(instance: &Instance) -> Result<Vec<Self>> {
        // SAFETY: a query on a live instance.
        let physicals = unsafe { instance.raw.enumerate_physical_devices() };
        let physicals = physicals.map_err(|error| Error::NoDriver(error.to_string()))?;
        if physicals.is_empty() {
            return Err(Error::NoDriver("no driver offers a device".into()));
        }
        physicals
            .into_iter()
            .enumerate()
            .map(|(index, physical)| Self::new(&instance.raw, index, physical))
            .collect()
    }

    pub fn require(&self, feature: Feature) -> Result<()> {
        let lacks = || Error::Unsupported { device: self.info.name.clone(), feature: feature.to_string() };
        self.features.contains(&feature).then_some(()).ok_or_else(lacks)
    }

    pub fn has_ray_cores(&self) -> bool {
        self.rays.is_some_and(|rays| rays.has_cores)
    }

    pub fn forgo(&mut self, feature: Feature) {
        self.features.retain(|&kept| kept != feature);
        match feature {
            Feature::RayPipelines => self.rays = None,
            Feature::Atomics64 => self.group_limits.shared_atomics64 = false,
            _ => {}
        }
    }

    fn new(instance: &ash::Instance, index: usize, physical: vk::PhysicalDevice) -> Result<Self> {
        // SAFETY: queries on a device of this instance.
        let (properties, memory, families, offered) = unsafe {
            (
                instance.get_physical_device_properties(physical),
                instance.get_physical_device_memory_properties(physical),
                instance.get_physical_device_queue_family_properties(physical),
                instance.enumerate_device_extension_properties(physical)?,
            )
        };
        let mut extensions = vec![ext::shader_atomic_float::NAME, khr::portability_subset::NAME];
        let is_cpu = properties.device_type == vk::PhysicalDeviceType::CPU;
        extensions.extend(is_cpu.then_some(khr::push_descriptor::NAME));
        let offers =
            |name: &CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        extensions.retain(|name| offers(name));

        let mut properties11 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut properties12 = vk::PhysicalDeviceVulkan12Properties::default();
        let mut properties13 = vk::PhysicalDeviceVulkan13Properties::default();
        let mut features12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut float_atomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default();
        let mut all_features = vk::PhysicalDeviceFeatures2::default().push_next(&mut features12);
        if extensions.contains(&ext::shader_atomic_float::NAME) {
            all_features = all_features.push_next(&mut float_atomics);
        }
        let is_modern = properties.api_version >= vk::API_VERSION_1_3;
        if is_modern {
            let mut all_properties = vk::PhysicalDeviceProperties2::default()
                .push_next(&mut properties11)
                .push_next(&mut properties12)
                .push_next(&mut properties13);
            // SAFETY: the device knows every structure in both chains.
            unsafe {
                instance.get_physical_device_properties2(physical, &mut all_properties);
                instance.get_physical_device_features2(physical, &mut all_features);
            }
        }
        let has_int64 = all_features.features.shader_int64 == vk::TRUE;
        let has_float64 = all_features.features.shader_float64 == vk::TRUE;
        let rays = is_modern.then(|| RaySupport::find(instance, physical, offers)).flatten();

        let essentials = Essentials {
            is_vulkan_1_3: is_modern,
            queue_families: &families,
            has_int64,
            has_scalar_layout: features12.scalar_block_layout == vk::TRUE,
            has_shuffles: properties11
                .subgroup_supported_operations
                .contains(vk::SubgroupFeatureFlags::SHUFFLE),
        };
        let (queue_family, mut lacks) = (essentials.queue_family(), essentials.missing());
        let optional = [
            (Feature::Atomics64, features12.shader_buffer_int64_atomics == vk::TRUE),
            (Feature::FloatAtomics, float_atomics.shader_buffer_float32_atomic_add == vk::TRUE),
            (Feature::Float64, has_float64),
            (Feature::Float16, features12.shader_float16 == vk::TRUE),
            (Feature::RayPipelines, rays.is_some()),
        ];
        let usable = lacks.is_empty();
        if usable {
            lacks.extend(optional.iter().filter(|(_, has)| !has).map(|(name, _)| name.to_string()));
        }

        let text =
            |text: std::result::Result<&CStr, _>| text.unwrap_or_default().to_string_lossy().into_owned();
        let heaps = memory.memory_heaps_as_slice().iter();
        let local_heaps = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        Ok(Self {
            physical,
            info: DeviceInfo {
                index,
                name: text(properties.device_name_as_c_str()),
                driver: [
                    text(properties12.driver_name_as_c_str()),
                    text(properties12.driver_info_as_c_str()),
                ]
                .join(" "),
                uuid: format!("{:032x}", u128::from_be_bytes(properties11.device_uuid)),
                is_cpu,
                is_discrete: properties.device_type == vk::PhysicalDeviceType::DISCRETE_GPU,
                memory_bytes: local_heaps.map(|heap| heap.size).max().unwrap_or(0),
                usable,
                lacks,
            },
            features: optional.iter().filter(|(_, has)| *has).map(|(feature, _)| *feature).collect(),
            extensions,
            rays,
            queue_family: queue_family.unwrap_or(0) as u32,
            timestamp_bits: queue_family.map_or(0, |family| families[family].timestamp_valid_bits),
            timestamp_period_ns: f64::from(properties.limits.timestamp_period),
            // Some drivers index a buffer with 32-bit byte offsets.
            max_buffer_bytes: properties11
                .max_memory_allocation_size
                .min(properties13.max_buffer_size)
                .min(1 << 32),
            max_texels: properties.limits.max_texel_buffer_elements.into(),
            max_group_size: properties
                .limits
                .max_compute_work_group_invocations
                .min(properties.limits.max_compute_work_group_size[0]),
            subgroup_sizes: (properties13.min_subgroup_size, properties13.max_subgroup_size),
            group_limits: GroupLimits {
                shared_bytes: properties.limits.max_compute_shared_memory_size,
                subgroup_sizes: limits::subgroup_sizes(&properties13),
                max_subgroups: properties13.max_compute_workgroup_subgroups,
                cores: is_modern.then(|| limits::cores(instance, physical, offers)).flatten(),
                shared_atomics64: features12.shader_shared_int64_atomics == vk::TRUE,
            },
        })
    }
}
