//! One compiled kernel.

use std::rc::Rc;

use ash::vk;

use super::device::Device;
use super::pass::{Pass, Work};
use super::rays::ShaderTable;
use super::source::Stage;
use crate::Result;

/// One stage's SPIR-V, for as long as it takes to make a pipeline.
pub struct Module<'a> {
    device: &'a Device,
    handle: vk::ShaderModule,
    stage: Stage,
}

impl<'a> Module<'a> {
    pub fn new(device: &'a Device, stage: Stage, code: &[u32]) -> Result<Self> {
        let info = vk::ShaderModuleCreateInfo::default().code(code);
        // SAFETY: the code is glslang's.
        Ok(Self { device, handle: unsafe { device.raw.create_shader_module(&info, None) }?, stage })
    }

    pub fn stage(&self) -> vk::PipelineShaderStageCreateInfo<'_> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(self.stage.names().2)
            .module(self.handle)
            .name(c"main")
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: a pipeline does not need its modules once it is made.
        unsafe { self.device.raw.destroy_shader_module(self.handle, None) };
    }
}

pub struct Pipeline {
    device: Rc<Device>,
    pub handle: vk::Pipeline,
    /// None for compute.
    pub table: Option<ShaderTable>,
}

impl Pipeline {
    pub fn own(device: &Rc<Device>, handle: vk::Pipeline) -> Self {
        Self { device: device.clone(), handle, table: None }
    }

    pub fn for_compute(
        device: &Rc<Device>,
        layout: vk::PipelineLayout,
        pass: &Pass,
        code: &[u32],
    ) -> Result<Self> {
        use vk::PipelineShaderStageCreateFlags as Flags;
        let (smallest_subgroup, largest_subgroup) = device.adapter.subgroup_sizes;
        let has_choice = smallest_subgroup < largest_subgroup && pass.is_by_groups();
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
        let module = Module::new(device, Stage::Compute, code)?;
        let mut stage = module.stage().flags(flags);
        if let Some(required) = &mut required {
            stage = stage.push_next(required);
        }
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        // SAFETY: the code's one binding is the one in `layout`.
        let made = unsafe { device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(Self::own(device, made.map_err(|(_, error)| error)?[0]))
    }

    pub fn bind_point(&self) -> vk::PipelineBindPoint {
        if self.table.is_some() {
            vk::PipelineBindPoint::RAY_TRACING_KHR
        } else {
            vk::PipelineBindPoint::COMPUTE
        }
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: no submission is pending.
        unsafe { self.device.raw.destroy_pipeline(self.handle, None) };
    }
}
