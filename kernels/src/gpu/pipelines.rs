//! Compute pipelines, compiled when first needed. All share one layout: a uniform block of arguments.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use ash::vk;

use super::device::Device;
use super::pass::{ARGUMENT_BYTES, Pass, Work};
use super::shader;
use crate::Result;

/// Users' sources, and the pipelines compiled with them, by their own source.
type Variant = (BTreeMap<String, String>, HashMap<String, vk::Pipeline>);

pub struct Pipelines {
    device: Rc<Device>,
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    pub layout: vk::PipelineLayout,
    pub set: vk::DescriptorSet,
    /// The first is in use.
    variants: RefCell<Vec<Variant>>,
}

impl Pipelines {
    pub fn new(device: &Rc<Device>, arguments: vk::Buffer) -> Result<Self> {
        let kind = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
        let bindings = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)];
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 }];
        let ranges =
            [vk::DescriptorBufferInfo { buffer: arguments, offset: 0, range: ARGUMENT_BYTES as u64 }];
        let raw = &device.raw;
        // SAFETY: each object is made from live objects of this device.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [raw.create_descriptor_set_layout(&info, None)?];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = raw.create_pipeline_layout(&info, None)?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = raw.create_descriptor_pool(&info, None)?;
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
            let set = raw.allocate_descriptor_sets(&info)?[0];
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(kind).buffer_info(&ranges);
            raw.update_descriptor_sets(&[write], &[]);
            let variants = RefCell::new(vec![Variant::default()]);
            Ok(Self { device: device.clone(), set_layout: set_layouts[0], pool, layout, set, variants })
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
    pub fn get(&self, pass: &Pass) -> Result<(vk::Pipeline, bool)> {
        let mut variants = self.variants.borrow_mut();
        let variant = variants.iter_mut().find(|(overrides, _)| overrides.is_empty() || !pass.is_built_in);
        let (overrides, pipelines) = variant.expect("the built-in variant is always there");
        let source = pass.source();
        if let Some(pipeline) = pipelines.get(&source) {
            return Ok((*pipeline, false));
        }
        let pipeline = self.create(pass, &shader::compile(pass.shader, &source, overrides)?)?;
        pipelines.insert(source, pipeline);
        Ok((pipeline, true))
    }

    fn create(&self, pass: &Pass, code: &[u32]) -> Result<vk::Pipeline> {
        use vk::PipelineShaderStageCreateFlags as Flags;
        let (smallest_subgroup, largest_subgroup) = self.device.adapter.subgroup_sizes;
        let has_choice = smallest_subgroup < largest_subgroup && matches!(pass.work, Work::Groups { .. });
        let mut required = pass.subgroup_size.filter(|_| has_choice).map(|size| {
            vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default().required_subgroup_size(size)
        });
        let flags = match pass.work {
            _ if required.is_some() => Flags::REQUIRE_FULL_SUBGROUPS,
            Work::Groups { size, .. } if size.is_multiple_of(largest_subgroup) => {
                Flags::ALLOW_VARYING_SUBGROUP_SIZE | Flags::REQUIRE_FULL_SUBGROUPS
            }
            _ => Flags::empty(),
        };
        let raw = &self.device.raw;
        // SAFETY: the code is glslang's, and its one binding is the one in `layout`.
        unsafe {
            let module = raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
            let mut stage = vk::PipelineShaderStageCreateInfo::default()
                .flags(flags)
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(c"main");
            if let Some(required) = &mut required {
                stage = stage.push_next(required);
            }
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
            let pipelines = raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            raw.destroy_shader_module(module, None);
            Ok(pipelines.map_err(|(_, error)| error)?[0])
        }
    }
}

impl Drop for Pipelines {
    fn drop(&mut self) {
        let raw = &self.device.raw;
        // SAFETY: no submission is pending.
        unsafe {
            for pipeline in self.variants.get_mut().iter().flat_map(|(_, pipelines)| pipelines.values()) {
                raw.destroy_pipeline(*pipeline, None);
            }
            raw.destroy_descriptor_pool(self.pool, None);
            raw.destroy_pipeline_layout(self.layout, None);
            raw.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}
