//! Device-local buffers, filled and read through one staging buffer.

use std::marker::PhantomData;
use std::rc::Rc;

use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};
use rayon::prelude::*;

use super::device::Device;
use super::pass::{ARGUMENT_BYTES, Pass};
use super::queue::MAX_PASSES;
use super::texels::TexelView;
use super::{Data, Gpu};
use crate::{Error, Result};

const STAGING_BYTES: usize = 32 << 20;

pub struct RawBuffer {
    device: Rc<Device>,
    pub handle: vk::Buffer,
    pub address: u64,
    pub texels: Option<TexelView>,
    name: String,
    bytes: u64,
    allocation: Option<Allocation>,
}

fn does_not_fit(name: &str, needed_bytes: u64, limit: &'static str, limit_bytes: u64) -> Error {
    Error::DoesNotFit { what: format!("the buffer `{name}`"), needed_bytes, limit, limit_bytes }
}

/// What the device would hold with buffers of these sizes added.
fn check_room(device: &Device, name: &str, sizes_bytes: &[u64]) -> Result<u64> {
    let (largest_bytes, memory_bytes) = (device.adapter.max_buffer_bytes, device.adapter.info.memory_bytes);
    if let Some(&bytes) = sizes_bytes.iter().find(|&&bytes| bytes > largest_bytes) {
        return Err(does_not_fit(name, bytes, "the device's largest buffer", largest_bytes));
    }
    let total_bytes = device.holdings.borrow().bytes() + sizes_bytes.iter().sum::<u64>();
    if total_bytes > memory_bytes {
        return Err(does_not_fit(name, total_bytes, "the device's memory", memory_bytes));
    }
    Ok(total_bytes)
}

impl RawBuffer {
    pub fn staging(device: &Rc<Device>) -> Result<Self> {
        Self::new(device, "staging", STAGING_BYTES as u64, MemoryLocation::GpuToCpu, Usage::empty())
    }

    pub fn arguments(device: &Rc<Device>) -> Result<Self> {
        Self::local(device, "arguments", (MAX_PASSES * ARGUMENT_BYTES) as u64, Usage::empty())
    }

    /// Left out of the accounts, like the pipeline that it belongs to: either is made amid a method's work.
    pub fn shader_table(device: &Rc<Device>, bytes: u64) -> Result<Self> {
        let peak_bytes = device.peak_bytes.get();
        let mut table = Self::local(device, "shader_table", bytes, Usage::SHADER_BINDING_TABLE_KHR)?;
        device.holdings.borrow_mut().remove(&table.name, std::mem::take(&mut table.bytes));
        device.peak_bytes.set(peak_bytes);
        Ok(table)
    }

    /// `usage` is in addition to what every buffer allows.
    pub fn local(device: &Rc<Device>, name: &str, bytes: u64, usage: Usage) -> Result<Self> {
        Self::new(device, name, bytes, MemoryLocation::GpuOnly, usage)
    }

    fn new(
        device: &Rc<Device>,
        name: &str,
        bytes: u64,
        location: MemoryLocation,
        usage: Usage,
    ) -> Result<Self> {
        let total_bytes = check_room(device, name, &[bytes])?;

        let usage = usage | Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::INDIRECT_BUFFER;
        let usage = usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::SHADER_DEVICE_ADDRESS;
        // Vulkan has no empty buffers.
        let info = vk::BufferCreateInfo::default().size(bytes.max(16)).usage(usage);
        // SAFETY: the size is within the device's limit.
        let handle = unsafe { device.raw.create_buffer(&info, None) }?;
        device.holdings.borrow_mut().add(name, bytes);
        device.peak_bytes.set(device.peak_bytes.get().max(total_bytes));
        let mut buffer = Self {
            device: device.clone(),
            handle,
            address: 0,
            texels: None,
            name: name.to_owned(),
            bytes,
            allocation: None,
        };

        // SAFETY: the buffer was just created.
        let requirements = unsafe { device.raw.get_buffer_memory_requirements(handle) };
        let allocation = device.allocator.borrow_mut().allocate(&AllocationCreateDesc {
            name,
            // A whole cache line, so that times do not depend on what was allocated before.
            requirements: requirements.alignment(requirements.alignment.max(256)),
            location,
            linear: true,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        });
        let allocation = buffer.allocation.insert(allocation.map_err(|error| match error {
            gpu_allocator::AllocationError::OutOfMemory => {
                let limit = "the device's memory, which other programs use too,";
                does_not_fit(name, total_bytes, limit, device.adapter.info.memory_bytes)
            }
            error => Error::Invalid(error.to_string()),
        })?);
        // SAFETY: the allocation meets the buffer's requirements, and lives as long.
        unsafe {
            device.raw.bind_buffer_memory(handle, allocation.memory(), allocation.offset())?;
            buffer.address =
                device.raw.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
        }
        Ok(buffer)
    }

    fn mapped(&mut self) -> &mut [u8] {
        self.allocation.as_mut().and_then(Allocation::mapped_slice_mut).expect("staging memory is mapped")
    }
}

impl Drop for RawBuffer {
    fn drop(&mut self) {
        // SAFETY: no submission is pending.
        unsafe {
            self.texels.inspect(|view| self.device.raw.destroy_buffer_view(view.handle, None));
            self.device.raw.destroy_buffer(self.handle, None);
        }
        if let Some(allocation) = self.allocation.take() {
            self.device.allocator.borrow_mut().free(allocation).expect("it came from this allocator");
        }
        self.device.holdings.borrow_mut().remove(&self.name, self.bytes);
    }
}

/// An array in device memory. Clones share it.
#[derive(Clone)]
pub struct Buffer<T> {
    pub(super) raw: Rc<RawBuffer>,
    element: PhantomData<T>,
}

impl<T: Data> Buffer<T> {
    pub(super) fn allocate(device: &Rc<Device>, name: &str, count: usize) -> Result<Self> {
        Self::allocate_for(device, name, count, Usage::empty())
    }

    pub(super) fn allocate_for(device: &Rc<Device>, name: &str, count: usize, usage: Usage) -> Result<Self> {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        let usage = if device.texels.is_some() { usage | Usage::UNIFORM_TEXEL_BUFFER } else { usage };
        let mut raw = RawBuffer::local(device, name, bytes, usage)?;
        raw.texels = TexelView::of(device, raw.handle, size_of::<T>(), count)?;
        Ok(Self { raw: Rc::new(raw), element: PhantomData })
    }

    pub fn count(&self) -> usize {
        self.raw.bytes as usize / size_of::<T>()
    }

    pub fn bytes(&self) -> u64 {
        self.raw.bytes
    }

    /// The same memory as elements of another type.
    pub fn cast<U: Data>(&self) -> Buffer<U> {
        Buffer { raw: self.raw.clone(), element: PhantomData }
    }
}

/// One core copies more slowly than the bus does.
fn copy(from: &[u8], to: &mut [u8]) {
    const TASK_BYTES: usize = 1 << 20;
    from.par_chunks(TASK_BYTES)
        .zip(to.par_chunks_mut(TASK_BYTES))
        .for_each(|(from, to)| to.copy_from_slice(from));
}

impl Gpu {
    /// Fails as allocating buffers of these sizes would, before the host spends time on their contents.
    pub fn check_room(&self, name: &str, sizes_bytes: &[u64]) -> Result<()> {
        check_room(&self.0.device, name, sizes_bytes).map(drop)
    }

    /// A buffer of zeros.
    pub fn buffer<T: Data>(&self, name: &str, count: usize) -> Result<Buffer<T>> {
        let buffer = Buffer::allocate(&self.0.device, name, count)?;
        self.run(&[Pass::clear("clear", &buffer)])?;
        Ok(buffer)
    }

    pub fn upload<T: Data>(&self, name: &str, elements: &[T]) -> Result<Buffer<T>> {
        self.upload_pieces(name, &[elements])
    }

    /// One buffer that holds the pieces one after another.
    pub fn upload_pieces<T: Data>(&self, name: &str, pieces: &[&[T]]) -> Result<Buffer<T>> {
        let buffer = Buffer::allocate(&self.0.device, name, pieces.iter().map(|piece| piece.len()).sum())?;
        self.write_pieces(&buffer, pieces)?;
        Ok(buffer)
    }

    /// Replaces the start of a buffer.
    pub fn write<T: Data>(&self, buffer: &Buffer<T>, elements: &[T]) -> Result<()> {
        assert!(elements.len() <= buffer.count());
        self.write_pieces(buffer, &[elements])
    }

    fn write_pieces<T: Data>(&self, buffer: &Buffer<T>, pieces: &[&[T]]) -> Result<()> {
        let mut staging = self.0.staging.borrow_mut();
        let total_bytes: usize = pieces.iter().map(|piece| size_of_val(*piece)).sum();
        let (mut sent_bytes, mut staged_bytes) = (0, 0);
        for piece in pieces {
            let mut rest: &[u8] = bytemuck::cast_slice(piece);
            while !rest.is_empty() {
                let (now, later) = rest.split_at(rest.len().min(STAGING_BYTES - staged_bytes));
                copy(now, &mut staging.mapped()[staged_bytes..][..now.len()]);
                (rest, staged_bytes) = (later, staged_bytes + now.len());
                if staged_bytes == STAGING_BYTES || sent_bytes + staged_bytes == total_bytes {
                    let region =
                        vk::BufferCopy::default().dst_offset(sent_bytes as u64).size(staged_bytes as u64);
                    self.0.queue.copy(staging.handle, buffer.raw.handle, region)?;
                    (sent_bytes, staged_bytes) = (sent_bytes + staged_bytes, 0);
                }
            }
        }
        Ok(())
    }

    pub fn read<T: Data>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        self.read_range(buffer, 0, buffer.count())
    }

    pub fn read_one<T: Data>(&self, buffer: &Buffer<T>, index: usize) -> Result<T> {
        Ok(self.read_range(buffer, index, 1)?[0])
    }

    fn read_range<T: Data>(&self, buffer: &Buffer<T>, first: usize, count: usize) -> Result<Vec<T>> {
        assert!(first + count <= buffer.count());
        let mut elements = vec![T::zeroed(); count];
        let mut staging = self.0.staging.borrow_mut();
        for (index, piece) in
            bytemuck::cast_slice_mut::<T, u8>(&mut elements).chunks_mut(STAGING_BYTES).enumerate()
        {
            let offset = first * size_of::<T>() + index * STAGING_BYTES;
            let region = vk::BufferCopy::default().src_offset(offset as u64).size(piece.len() as u64);
            self.0.queue.copy(buffer.raw.handle, staging.handle, region)?;
            copy(&staging.mapped()[..piece.len()], piece);
        }
        Ok(elements)
    }
}
