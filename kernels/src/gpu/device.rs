//! The logical device and its memory allocator.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::sync::Mutex;

use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::adapter::Adapter;
use super::features::Feature;
use super::holdings::Holdings;
use super::instance::Instance;
use super::rays::{self, RayDevice};
use super::texels::TexelDevice;
use crate::{Error, Result};

/// Held to open or close a device, since NVIDIA's driver is known to race on both.
static TURN: Mutex<()> = Mutex::new(());

pub struct Device {
    pub raw: ash::Device,
    pub adapter: Adapter,
    pub labels: Option<ext::debug_utils::Device>,
    rays: Option<RayDevice>,
    pub texels: Option<TexelDevice>,
    pub allocator: ManuallyDrop<RefCell<Allocator>>,
    /// All live buffers, and the most that they have come to since it was last reset.
    pub holdings: RefCell<Holdings>,
    pub peak_bytes: Cell<u64>,
    pub instance: Instance,
}

fn open(instance: &Instance, adapter: &Adapter) -> Result<ash::Device> {
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(adapter.queue_family)
        .queue_priorities(&[1.0])];
    let for_rays = adapter.rays.iter().flat_map(|_| &rays::EXTENSIONS);
    let extensions: Vec<_> = adapter.extensions.iter().chain(for_rays).map(|name| name.as_ptr()).collect();
    let features = vk::PhysicalDeviceFeatures::default()
        .shader_int64(true)
        .shader_float64(adapter.features.contains(&Feature::Float64));
    let mut features12 = vk::PhysicalDeviceVulkan12Features::default()
        .buffer_device_address(true)
        .scalar_block_layout(true)
        .shader_float16(adapter.features.contains(&Feature::Float16))
        .shader_shared_int64_atomics(adapter.group_limits.shared_atomics64)
        .shader_buffer_int64_atomics(adapter.features.contains(&Feature::Atomics64));
    let mut features13 = vk::PhysicalDeviceVulkan13Features::default()
        .synchronization2(true)
        .subgroup_size_control(true)
        .compute_full_subgroups(true);
    let mut float_atomics =
        vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default().shader_buffer_float32_atomic_add(true);
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features)
        .push_next(&mut features12)
        .push_next(&mut features13);
    if adapter.features.contains(&Feature::FloatAtomics) {
        info = info.push_next(&mut float_atomics);
    }
    let (mut structures, mut ray_pipelines) = rays::features(true);
    if adapter.rays.is_some() {
        info = info.push_next(&mut structures).push_next(&mut ray_pipelines);
    }
    let _turn = TURN.lock();
    // SAFETY: each feature is either required by Vulkan 1.3 or was found on the adapter.
    Ok(unsafe { instance.raw.create_device(adapter.physical, &info, None) }?)
}

impl Device {
    pub fn new(instance: Instance, mut adapter: Adapter, needs_rays: bool) -> Result<Self> {
        let mut opened = open(&instance, &adapter);
        // Some NVIDIA installations offer ray tracing and then refuse it.
        if matches!(opened, Err(Error::Vulkan(vk::Result::ERROR_INITIALIZATION_FAILED)))
            && adapter.rays.is_some()
        {
            adapter.forgo(Feature::RayPipelines);
            if needs_rays {
                adapter.require(Feature::RayPipelines)?;
            }
            opened = open(&instance, &adapter);
        }
        let raw = opened?;

        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.physical,
            debug_settings: Default::default(),
            buffer_device_address: true,
            allocation_sizes: Default::default(),
        })
        .map_err(|error| Error::Invalid(error.to_string()))?;
        Ok(Self {
            labels: instance.has_labels.then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            rays: adapter.rays.map(|support| RayDevice::new(&instance.raw, &raw, support)),
            texels: adapter.extensions.contains(&khr::push_descriptor::NAME).then(|| TexelDevice {
                pusher: khr::push_descriptor::Device::new(&instance.raw, &raw),
                max_texels: adapter.max_texels,
            }),
            allocator: ManuallyDrop::new(RefCell::new(allocator)),
            holdings: RefCell::default(),
            peak_bytes: Cell::new(0),
            raw,
            adapter,
            instance,
        })
    }

    pub fn rays(&self) -> &RayDevice {
        self.rays.as_ref().expect("only a device with ray tracing makes a structure")
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let _turn = TURN.lock();
        // SAFETY: every child object holds an `Rc` of this device, so none is left.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}
