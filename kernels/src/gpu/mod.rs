//! A thin Vulkan layer: devices, buffers, passes of compute or of rays, and timestamps.
//!
//! Every submission is waited for, so no resource is in use when its owner drops it.

#![allow(unsafe_code)]

mod adapter;
mod buffer;
mod caches;
mod choice;
mod clock;
mod device;
mod features;
mod holdings;
mod instance;
mod layout;
mod limits;
mod pass;
mod pipeline;
mod pipelines;
mod queue;
mod rays;
mod record;
mod run;
pub(crate) mod shader;
mod source;
mod texels;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

pub use adapter::{DeviceInfo, devices};
pub use buffer::Buffer;
pub(crate) use caches::random_words;
pub use caches::{Cache, Canary, Flusher};
pub use choice::choose;
pub use features::Feature;
pub use holdings::Holdings;
pub use layout::{Data, Declarations};
pub use limits::GroupLimits;
pub use pass::{Bind, Launch, Pass, Role};
pub use rays::Structure;
pub use run::{Measured, PassTime};

use crate::Result;

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu(Rc<Context>);

struct Context {
    device: Rc<device::Device>,
    queue: queue::Queue,
    pipelines: pipelines::Pipelines,
    staging: RefCell<buffer::RawBuffer>,
    arguments: buffer::RawBuffer,
    /// For [`Gpu::raise_clock`]: where its probe writes, and the probe's time at the best clock.
    clock_sink: Buffer<u32>,
    best_clock_ms: Cell<Option<f64>>,
    /// Collects pass times during [`Gpu::measure`].
    log: RefCell<Option<Vec<PassTime>>>,
}

impl Gpu {
    /// Opens the device with this index or part of a name; by default the best GPU, else a CPU driver.
    ///
    /// Emulated ray-tracing pipelines are left off, since a driver can be slow to start them.
    pub fn open(selector: Option<&str>) -> Result<Self> {
        Self::open_without(selector, &[])
    }

    /// The same as if it lacked these features, to see what lesser devices do.
    pub fn open_without(selector: Option<&str>, features: &[Feature]) -> Result<Self> {
        Self::open_with(selector, false, features)
    }

    /// The same with ray-tracing pipelines, even emulated ones. Fails if the device has none.
    pub fn open_for_rays(selector: Option<&str>) -> Result<Self> {
        Self::open_with(selector, true, &[])
    }

    fn open_with(selector: Option<&str>, needs_rays: bool, forgone: &[Feature]) -> Result<Self> {
        let instance = instance::Instance::new()?;
        let mut adapters = adapter::Adapter::all(&instance)?;
        let infos: Vec<DeviceInfo> = adapters.iter().map(|adapter| adapter.info.clone()).collect();
        let mut adapter = adapters.swap_remove(choose(&infos, selector)?.index);
        forgone.iter().for_each(|&feature| adapter.forgo(feature));
        if needs_rays {
            adapter.require(Feature::RayPipelines)?;
        } else if !adapter.has_ray_cores() {
            adapter.forgo(Feature::RayPipelines);
        }
        let device = Rc::new(device::Device::new(instance, adapter, needs_rays)?);
        let arguments = buffer::RawBuffer::arguments(&device)?;
        Ok(Self(Rc::new(Context {
            queue: queue::Queue::new(&device)?,
            pipelines: pipelines::Pipelines::new(&device, arguments.handle)?,
            staging: RefCell::new(buffer::RawBuffer::staging(&device)?),
            arguments,
            clock_sink: Buffer::allocate(&device, "clock_sink", 1)?,
            best_clock_ms: Cell::default(),
            log: RefCell::default(),
            device,
        })))
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.0.device.adapter.info
    }

    /// The fewest invocations that a subgroup can have.
    pub fn min_subgroup_size(&self) -> u32 {
        self.0.device.adapter.subgroup_sizes.0
    }

    /// The most invocations that a group can have, as a power of two.
    pub fn max_group_size(&self) -> u32 {
        1 << self.0.device.adapter.max_group_size.ilog2()
    }

    pub fn group_limits(&self) -> &GroupLimits {
        &self.0.device.adapter.group_limits
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.0.device.adapter.features.contains(&feature)
    }

    /// Whether ray-tracing pipelines run on units of their own, and are not emulated.
    pub fn has_ray_cores(&self) -> bool {
        self.0.device.adapter.has_ray_cores()
    }

    pub fn require(&self, feature: Feature) -> Result<()> {
        self.0.device.adapter.require(feature)
    }

    /// From now on, compiles these sources in place of the built-in ones with the same paths.
    pub fn use_shaders(&self, sources: BTreeMap<String, String>) {
        self.0.pipelines.use_shaders(sources);
    }
}
