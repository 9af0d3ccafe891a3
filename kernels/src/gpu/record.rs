//! The commands of one pass.

use std::ffi::CString;
use std::mem::offset_of;

use ash::vk;

use super::pass::{ARGUMENT_BYTES, MAX_GROUPS_PER_AXIS, Work};
use super::pipeline::Pipeline;
use super::queue::Recorder;
use super::{Gpu, Launch, Pass, texels};
use crate::{Error, Result};

impl Gpu {
    /// Compute takes any extent, but rays have a limit.
    pub(super) fn check_extent(&self, pass: &Pass, pipeline: &Pipeline) -> Result<()> {
        let limit = pipeline.table.as_ref().map(|_| self.0.device.rays().support.max_threads);
        match (&pass.work, limit) {
            (&Work::Threads(count), Some(limit)) if count > limit => Err(Error::BeyondLimit(format!(
                r#"`{}` has {count} threads, and a ray-tracing pipeline takes {limit}: set `tracer` to "bvh""#,
                pass.name
            ))),
            _ => Ok(()),
        }
    }

    /// `pipeline` is the pass's own, if it has a kernel, and its arguments are in block number `block`.
    pub(super) fn record(
        &self,
        recorder: &Recorder,
        pass: &Pass,
        pipeline: Option<&Pipeline>,
        block: usize,
        is_rehearsal: bool,
    ) {
        let Recorder { device, commands, .. } = *recorder;
        let (pipelines, labels) = (&self.0.pipelines, &self.0.device.labels);
        let name = CString::new(pass.name.as_str()).unwrap_or_default();
        let work = if is_rehearsal { &Work::Threads(1) } else { &pass.work };
        // SAFETY: the pass keeps its buffers alive, `pipeline` was made for it, and its extent has been checked.
        unsafe {
            if let Some(labels) = labels {
                labels.cmd_begin_debug_utils_label(
                    commands,
                    &vk::DebugUtilsLabelEXT::default().label_name(&name),
                );
            }
            if let Some(pipeline) = pipeline {
                let (point, offset) = (pipeline.bind_point(), (block * ARGUMENT_BYTES) as u32);
                device.cmd_bind_pipeline(commands, point, pipeline.handle);
                device.cmd_bind_descriptor_sets(
                    commands,
                    point,
                    pipelines.layout,
                    0,
                    &[pipelines.set],
                    &[offset],
                );
                texels::bind(&self.0.device, commands, point, pipelines.layout, pass);
            }
            let dispatch = |groups: u32| {
                let rows = groups.div_ceil(MAX_GROUPS_PER_AXIS).max(1);
                device.cmd_dispatch(commands, groups.div_ceil(rows), rows, 1);
            };
            let launch_offset = |index: usize| (index * size_of::<Launch>()) as u64;
            match (work, pipeline.and_then(|pipeline| pipeline.table.as_ref())) {
                (Work::Clear(buffer), _) => {
                    device.cmd_fill_buffer(commands, buffer.handle, 0, vk::WHOLE_SIZE, 0)
                }
                (Work::Groups { count, .. }, _) => dispatch(*count),
                (Work::Threads(count), None) => dispatch(count.div_ceil(pass.group_size())),
                (Work::Threads(count), Some(table)) => table.launch(recorder, *count),
                (Work::Indirect { launches, index }, None) => {
                    device.cmd_dispatch_indirect(commands, launches.handle, launch_offset(*index));
                }
                (Work::Indirect { launches, index }, Some(table)) => {
                    let launch = launches.address + launch_offset(*index);
                    table.launch_indirect(recorder, launch + offset_of!(Launch, rays) as u64);
                }
            }
            if let Some(labels) = labels {
                labels.cmd_end_debug_utils_label(commands);
            }
        }
    }
}
