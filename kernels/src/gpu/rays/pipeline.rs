//! A kernel as a ray-generation shader, with the shaders that its rays call.

use std::rc::Rc;

use ash::vk::{self, RayTracingShaderGroupTypeKHR as GroupKind};

use crate::Result;
use crate::gpu::buffer::RawBuffer;
use crate::gpu::device::Device;
use crate::gpu::pipeline::{Module, Pipeline};
use crate::gpu::queue::{Queue, Recorder};
use crate::gpu::source::Stage;

/// In the order of a pipeline's stages. Only the last may be left out.
const STAGES: [Stage; 4] = [Stage::RayGeneration, Stage::Miss, Stage::ClosestHit, Stage::AnyHit];

/// Ray generation, miss and hit.
const GROUPS: usize = 3;

/// One handle for each group of a pipeline's shaders.
pub struct ShaderTable {
    device: Rc<Device>,
    regions: [vk::StridedDeviceAddressRegionKHR; GROUPS],
    _handles: RawBuffer,
}

impl Pipeline {
    pub fn for_rays(
        device: &Rc<Device>,
        queue: &Queue,
        layout: vk::PipelineLayout,
        has_holes: bool,
        compile: impl Fn(Stage) -> Result<Vec<u32>>,
    ) -> Result<Self> {
        let stages = STAGES.into_iter().filter(|&stage| has_holes || stage != Stage::AnyHit);
        let modules = stages.map(|stage| Module::new(device, stage, &compile(stage)?));
        let modules = modules.collect::<Result<Vec<_>>>()?;
        let stages: Vec<_> = modules.iter().map(Module::stage).collect();
        let group = |kind| {
            vk::RayTracingShaderGroupCreateInfoKHR::default()
                .ty(kind)
                .general_shader(vk::SHADER_UNUSED_KHR)
                .closest_hit_shader(vk::SHADER_UNUSED_KHR)
                .any_hit_shader(vk::SHADER_UNUSED_KHR)
                .intersection_shader(vk::SHADER_UNUSED_KHR)
        };
        let hit = group(GroupKind::TRIANGLES_HIT_GROUP).closest_hit_shader(2);
        let groups: [_; GROUPS] = [
            group(GroupKind::GENERAL).general_shader(0),
            group(GroupKind::GENERAL).general_shader(1),
            if has_holes { hit.any_hit_shader(3) } else { hit },
        ];
        let infos = [vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(&stages)
            .groups(&groups)
            .max_pipeline_ray_recursion_depth(1)
            .layout(layout)];
        let (now, no_cache) = (vk::DeferredOperationKHR::null(), vk::PipelineCache::null());
        // SAFETY: the code is glslang's, and its one binding is the one in `layout`.
        let made =
            unsafe { device.rays().pipelines.create_ray_tracing_pipelines(now, no_cache, &infos, None) };
        let mut pipeline = Self::own(device, made.map_err(|(_, error)| error)?[0]);
        pipeline.table = Some(ShaderTable::new(device, queue, pipeline.handle)?);
        Ok(pipeline)
    }
}

impl ShaderTable {
    fn new(device: &Rc<Device>, queue: &Queue, pipeline: vk::Pipeline) -> Result<Self> {
        let super::RaySupport { handle_bytes, table_alignment, .. } = device.rays().support;
        let (commands, all_bytes) = (&device.rays().pipelines, GROUPS * handle_bytes);
        // SAFETY: the pipeline has this many groups.
        let handles =
            unsafe { commands.get_ray_tracing_shader_group_handles(pipeline, 0, GROUPS as u32, all_bytes) }?;

        let stride = handle_bytes.next_multiple_of(table_alignment);
        let mut table = vec![0; GROUPS * stride];
        for (entry, handle) in table.chunks_mut(stride).zip(handles.chunks(handle_bytes)) {
            entry[..handle_bytes].copy_from_slice(handle);
        }
        let buffer = RawBuffer::shader_table(device, (table.len() + table_alignment) as u64)?;
        let start = buffer.address.next_multiple_of(table_alignment as u64);
        // SAFETY: the buffer has room for the table after any offset below the alignment.
        queue.submit(|recorder| unsafe {
            recorder.device.cmd_update_buffer(
                recorder.commands,
                buffer.handle,
                start - buffer.address,
                &table,
            );
        })?;
        let region = |group: usize| vk::StridedDeviceAddressRegionKHR {
            device_address: start + (group * stride) as u64,
            stride: stride as u64,
            size: stride as u64,
        };
        Ok(Self { device: device.clone(), regions: std::array::from_fn(region), _handles: buffer })
    }

    /// Folds the threads as `launch_threads` does.
    ///
    /// # Safety
    /// This table's pipeline is bound, with its arguments, and `count` is within the device's limit.
    pub unsafe fn launch(&self, recorder: &Recorder, count: u32) {
        let (rays, [generation, miss, hit]) = (self.device.rays(), &self.regions);
        let rows = count.div_ceil(rays.support.max_threads_per_row).max(1);
        let (commands, none, width) = (recorder.commands, &Default::default(), count.div_ceil(rows));
        // SAFETY: as the caller promises.
        unsafe { rays.pipelines.cmd_trace_rays(commands, generation, miss, hit, none, width, rows, 1) };
    }

    /// # Safety
    /// This table's pipeline is bound, with its arguments, and `launch_threads` wrote the extent.
    pub unsafe fn launch_indirect(&self, recorder: &Recorder, extent_address: u64) {
        let (rays, [generation, miss, hit]) = (self.device.rays(), &self.regions);
        let (call, none) = (rays.pipelines.fp().cmd_trace_rays_indirect_khr, &Default::default());
        // SAFETY: as the caller promises.
        unsafe { call(recorder.commands, generation, miss, hit, none, extent_address) };
    }
}
