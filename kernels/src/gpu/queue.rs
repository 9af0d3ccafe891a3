//! The queue: one command buffer at a time, with barriers and timestamps.

use std::rc::Rc;
use std::time::Instant;

use ash::vk;

use super::device::Device;
use crate::{Error, Result};

/// In one submission. Their arguments must fit one `vkCmdUpdateBuffer`.
pub const MAX_PASSES: usize = 64;

pub struct Queue {
    device: Rc<Device>,
    queue: vk::Queue,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    queries: vk::QueryPool,
}

/// A command buffer that is being recorded.
pub struct Recorder<'a> {
    pub device: &'a ash::Device,
    pub commands: vk::CommandBuffer,
    queries: vk::QueryPool,
    stamps: u32,
}

impl Recorder<'_> {
    /// Holds back all later commands until all earlier ones have finished and their writes are visible.
    pub fn barrier(&self) {
        use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stage};
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::ALL_COMMANDS)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(Stage::ALL_COMMANDS)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)];
        self.wait(&barriers);
    }

    fn barrier_to_host(&self) {
        use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stage};
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::ALL_TRANSFER)
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_stage_mask(Stage::HOST)
            .dst_access_mask(Access::HOST_READ)];
        self.wait(&barriers);
    }

    fn wait(&self, barriers: &[vk::MemoryBarrier2]) {
        let dependency = vk::DependencyInfo::default().memory_barriers(barriers);
        // SAFETY: the command buffer is recording.
        unsafe { self.device.cmd_pipeline_barrier2(self.commands, &dependency) };
    }

    /// Notes the time at which all earlier commands have finished.
    pub fn stamp(&mut self) {
        assert!(self.stamps as usize <= MAX_PASSES);
        let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
        // SAFETY: the query is in the pool, and was reset when recording began.
        unsafe { self.device.cmd_write_timestamp2(self.commands, stage, self.queries, self.stamps) };
        self.stamps += 1;
    }
}

impl Queue {
    pub fn new(device: &Rc<Device>) -> Result<Self> {
        let (raw, family) = (&device.raw, device.adapter.queue_family);
        // SAFETY: each object is made from live objects of this device.
        unsafe {
            let pool = raw.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(family),
                None,
            )?;
            let commands =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let queries = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(MAX_PASSES as u32 + 1);
            Ok(Self {
                device: device.clone(),
                queue: raw.get_device_queue(family, 0),
                pool,
                commands: raw.allocate_command_buffers(&commands)?[0],
                fence: raw.create_fence(&vk::FenceCreateInfo::default(), None)?,
                queries: raw.create_query_pool(&queries, None)?,
            })
        }
    }

    pub fn copy(&self, from: vk::Buffer, to: vk::Buffer, region: vk::BufferCopy) -> Result<()> {
        self.submit(|recorder| {
            // SAFETY: callers keep the region within both buffers.
            unsafe { recorder.device.cmd_copy_buffer(recorder.commands, from, to, &[region]) };
            recorder.barrier_to_host();
        })
        .map(drop)
    }

    /// Runs the recorded commands to their end. Returns the milliseconds from each stamp to the next.
    pub fn submit(&self, record: impl FnOnce(&mut Recorder)) -> Result<Vec<f64>> {
        let raw = &self.device.raw;
        let mut recorder =
            Recorder { device: raw, commands: self.commands, queries: self.queries, stamps: 0 };
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the previous submission has been waited for, so its objects can be reset.
        unsafe {
            raw.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())?;
            raw.reset_fences(&[self.fence])?;
            raw.begin_command_buffer(self.commands, &begin)?;
            raw.cmd_reset_query_pool(self.commands, self.queries, 0, MAX_PASSES as u32 + 1);
        }
        recorder.barrier();
        record(&mut recorder);

        let mut ticks = vec![0u64; recorder.stamps as usize];
        let commands = [self.commands];
        let start = Instant::now();
        // SAFETY: all that the commands use is alive until the fence has been waited for.
        unsafe {
            raw.end_command_buffer(self.commands)?;
            raw.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                self.fence,
            )?;
            raw.wait_for_fences(&[self.fence], true, u64::MAX)?;
            if !ticks.is_empty() {
                let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
                raw.get_query_pool_results(self.queries, 0, &mut ticks, flags)?;
            }
        }
        let host_ms = start.elapsed().as_secs_f64() * 1e3;
        self.device.instance.check()?;
        let adapter = &self.device.adapter;
        intervals_ms(&ticks, adapter.timestamp_bits, adapter.timestamp_period_ns, host_ms)
    }
}

/// Converts timestamps to intervals, unless the host's clock shows that they are wrong.
fn intervals_ms(ticks: &[u64], valid_bits: u32, period_ns: f64, host_ms: f64) -> Result<Vec<f64>> {
    let mask = u64::MAX >> (64 - valid_bits);
    let interval = |pair: &[u64]| (pair[1].wrapping_sub(pair[0]) & mask) as f64 * period_ns * 1e-6;
    let intervals: Vec<f64> = ticks.windows(2).map(interval).collect();
    let device_ms = intervals.iter().sum();
    let all_zero = !ticks.is_empty() && ticks.iter().all(|&tick| tick == 0);
    if all_zero || device_ms > 1.1 * host_ms + 1.0 {
        return Err(Error::Timestamps { device_ms, host_ms });
    }
    Ok(intervals)
}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: no submission is pending.
        unsafe {
            self.device.raw.destroy_query_pool(self.queries, None);
            self.device.raw.destroy_fence(self.fence, None);
            self.device.raw.destroy_command_pool(self.pool, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_that_wraps_gives_the_true_interval() {
        let ticks = [(1 << 36) - 100, 400, 1400];
        assert_eq!(intervals_ms(&ticks, 36, 1000.0, 2.0).unwrap(), [0.5, 1.0]);
    }

    #[test]
    fn zeros_and_impossible_times_are_refused() {
        assert!(intervals_ms(&[0, 0], 64, 1.0, 5.0).is_err());
        assert!(intervals_ms(&[1, 50_000_000], 64, 1.0, 5.0).is_err());
    }
}
