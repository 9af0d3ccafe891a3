//! Pipelines, compiled when first needed. All share one layout: a uniform block of arguments, and on a CPU texel buffers.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use ash::vk;

use super::device::Device;
use super::pass::{ARGUMENT_BYTES, Pass};
use super::pipeline::Pipeline;
use super::queue::Queue;
use super::source::Stage;
use super::{shader, texels};
use crate::{Error, Result};

/// Users' sources, and the pipelines compiled with them, by their own source.
type Variant = (BTreeMap<String, String>, HashMap<blake3::Hash, Rc<Pipeline>>);

pub struct Pipelines {
    device: Rc<Device>,
    set_layouts: Vec<vk::DescriptorSetLayout>,
    pool: vk::DescriptorPool,
    pub layout: vk::PipelineLayout,
    pub set: vk::DescriptorSet,
    /// The first is in use.
    variants: RefCell<Vec<Variant>>,
}

impl Pipelines {
    pub fn new(device: &Rc<Device>, arguments: vk::Buffer) -> Result<Self> {
        let kind = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
        use vk::ShaderStageFlags as Stages;
        let for_rays = device.adapter.rays.map_or(Stages::empty(), |_| {
            Stages::RAYGEN_KHR | Stages::MISS_KHR | Stages::CLOSEST_HIT_KHR | Stages::ANY_HIT_KHR
        });
        let bindings = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(Stages::COMPUTE | for_rays)];
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 }];
        let ranges =
            [vk::DescriptorBufferInfo { buffer: arguments, offset: 0, range: ARGUMENT_BYTES as u64 }];
        let raw = &device.raw;
        // SAFETY: each object is made from live objects of this device.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let mut set_layouts = vec![raw.create_descriptor_set_layout(&info, None)?];
            set_layouts.extend(texels::set_layout(device, bindings[0].stage_flags)?);
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = raw.create_pipeline_layout(&info, None)?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = raw.create_descriptor_pool(&info, None)?;
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts[..1]);
            let set = raw.allocate_descriptor_sets(&info)?[0];
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(kind).buffer_info(&ranges);
            raw.update_descriptor_sets(&[write], &[]);
            let variants = RefCell::new(vec![Variant::default()]);
            Ok(Self { device: device.clone(), set_layouts, pool, layout, set, variants })
        }
    }

    pub fn use_shaders(&self, sources: BTreeMap<String, String>) {
        let mut variants = self.variants.borrow_mut();
        match variants.iter().position(|(known, _)| *known == sources) {
            Some(index) => variants.swap(0, index),
            None => variants.insert(0, (sources, HashMap::new())),
        }
    }

    /// The pass's pipeline, and whether this call made it.
    pub fn get(&self, pass: &Pass, queue: &Queue) -> Result<(Rc<Pipeline>, bool)> {
        let mut variants = self.variants.borrow_mut();
        let variant = variants.iter_mut().find(|(overrides, _)| overrides.is_empty() || !pass.is_built_in);
        let (overrides, pipelines) = variant.expect("the built-in variant is always there");
        Ok(match pipelines.entry(pass.source_key()) {
            Entry::Occupied(known) => (known.get().clone(), false),
            Entry::Vacant(place) => {
                (place.insert(Rc::new(self.create(pass, queue, overrides)?)).clone(), true)
            }
        })
    }

    /// Compiles every kernel as compute, and again for a ray-tracing pipeline if that shows it to need one.
    fn create(&self, pass: &Pass, queue: &Queue, overrides: &BTreeMap<String, String>) -> Result<Pipeline> {
        let max_rays_per_row = self.device.adapter.rays.map_or(1 << 30, |rays| rays.max_threads_per_row);
        let compile = |stage: Stage| {
            shader::compile(pass.shader, &pass.source(stage, max_rays_per_row), stage.names().1, overrides)
        };
        let code = compile(Stage::Compute)?;
        if pass.structure.is_none() || !shader::calls(&code, "cast_hardware_ray") {
            return Pipeline::for_compute(&self.device, self.layout, pass, &code);
        }
        if pass.is_by_groups() {
            let problem = "casts rays from groups, which ray-tracing pipelines lack";
            return Err(Error::BeyondLimit(format!(r#"{} {problem}: set `tracer` to "bvh""#, pass.shader)));
        }
        let compile = |stage| match compile(stage) {
            Err(Error::Shader { shader, log }) => {
                let advice =
                    r#"As a ray shader it has no groups or shared memory. With `tracer = "bvh"` it has."#;
                Err(Error::Shader { shader, log: format!("{log}\n{advice}") })
            }
            other => other,
        };
        Pipeline::for_rays(&self.device, queue, self.layout, pass.holes.is_some(), compile)
    }
}

impl Drop for Pipelines {
    fn drop(&mut self) {
        let raw = &self.device.raw;
        // SAFETY: no submission is pending.
        unsafe {
            raw.destroy_descriptor_pool(self.pool, None);
            raw.destroy_pipeline_layout(self.layout, None);
            self.set_layouts.iter().for_each(|&layout| raw.destroy_descriptor_set_layout(layout, None));
        }
    }
}
