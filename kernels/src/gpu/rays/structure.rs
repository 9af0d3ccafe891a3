//! Triangles in the driver's own acceleration structure.

use std::rc::Rc;

use ash::vk::{self, AccelerationStructureTypeKHR as Kind, BufferUsageFlags as Usage};
use glam::{UVec3, Vec3};

use crate::Result;
use crate::gpu::buffer::RawBuffer;
use crate::gpu::device::Device;
use crate::gpu::{Buffer, Data, Feature, Gpu};

/// Clones share the device's copy.
#[derive(Clone)]
pub struct Structure(Rc<[Level; 2]>);

impl Structure {
    pub(in crate::gpu) fn address(&self) -> u64 {
        self.0[0].address
    }
}

struct Level {
    device: Rc<Device>,
    handle: vk::AccelerationStructureKHR,
    address: u64,
    _storage: RawBuffer,
}

impl Drop for Level {
    fn drop(&mut self) {
        // SAFETY: no submission is pending.
        unsafe { self.device.rays().structures.destroy_acceleration_structure(self.handle, None) };
    }
}

fn address_of<T>(buffer: &Buffer<T>) -> vk::DeviceOrHostAddressConstKHR {
    vk::DeviceOrHostAddressConstKHR { device_address: buffer.raw.address }
}

impl Gpu {
    /// Triangles are two-sided, and given by their corners' places in `positions`. Rays ask whether they have
    /// met a hole only at those in `masked`.
    pub fn structure(&self, positions: &[Vec3], opaque: &[UVec3], masked: &[UVec3]) -> Result<Structure> {
        self.require(Feature::RayPipelines)?;
        let vertices = self.build_input(positions)?;
        let corners = [self.build_input(opaque)?, self.build_input(masked)?];
        let geometry = |corners: &Buffer<UVec3>, flags| {
            let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                .vertex_format(vk::Format::R32G32B32_SFLOAT)
                .vertex_data(address_of(&vertices))
                .vertex_stride(size_of::<Vec3>() as u64)
                .max_vertex(positions.len().saturating_sub(1) as u32)
                .index_type(vk::IndexType::UINT32)
                .index_data(address_of(corners));
            vk::AccelerationStructureGeometryKHR::default()
                .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
                .geometry(vk::AccelerationStructureGeometryDataKHR { triangles })
                .flags(flags)
        };
        let geometries = [
            geometry(&corners[0], vk::GeometryFlagsKHR::OPAQUE),
            geometry(&corners[1], vk::GeometryFlagsKHR::empty()),
        ];
        let counts = corners.each_ref().map(|corners| corners.count() as u32);
        let bottom = self.level(Kind::BOTTOM_LEVEL, &geometries, &counts)?;

        let instance = self.build_input(&instance_of(bottom.address))?;
        let instances =
            vk::AccelerationStructureGeometryInstancesDataKHR::default().data(address_of(&instance));
        let geometry = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::INSTANCES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
        Ok(Structure(Rc::new([self.level(Kind::TOP_LEVEL, &[geometry], &[1])?, bottom])))
    }

    fn build_input<T: Data>(&self, elements: &[T]) -> Result<Buffer<T>> {
        let usage = Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let buffer = Buffer::allocate_for(&self.0.device, "structure_input", elements.len(), usage)?;
        self.write(&buffer, elements)?;
        Ok(buffer)
    }

    /// Builds one level from geometries with these counts of primitives.
    fn level(
        &self,
        kind: Kind,
        geometries: &[vk::AccelerationStructureGeometryKHR],
        counts: &[u32],
    ) -> Result<Level> {
        let device = &self.0.device;
        let (commands, alignment) = (&device.rays().structures, device.rays().support.scratch_alignment);
        let build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(kind)
            .flags(vk::BuildAccelerationStructureFlagsKHR::PREFER_FAST_TRACE)
            .mode(vk::BuildAccelerationStructureModeKHR::BUILD)
            .geometries(geometries);
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
        // SAFETY: there is one count for each geometry.
        unsafe { commands.get_acceleration_structure_build_sizes(on_device, &build, counts, &mut sizes) };

        let (bytes, usage) = (sizes.acceleration_structure_size, Usage::ACCELERATION_STRUCTURE_STORAGE_KHR);
        let storage = RawBuffer::local(device, "structure", bytes, usage)?;
        let scratch_bytes = sizes.build_scratch_size + alignment;
        let scratch = RawBuffer::local(device, "structure_scratch", scratch_bytes, Usage::empty())?;
        let info =
            vk::AccelerationStructureCreateInfoKHR::default().ty(kind).buffer(storage.handle).size(bytes);
        // SAFETY: the buffer has the size that the driver asked for, and the level owns it.
        let level = unsafe {
            let handle = commands.create_acceleration_structure(&info, None)?;
            let info =
                vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(handle);
            let address = commands.get_acceleration_structure_device_address(&info);
            Level { device: device.clone(), handle, address, _storage: storage }
        };

        let device_address = scratch.address.next_multiple_of(alignment);
        let build = build
            .dst_acceleration_structure(level.handle)
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address });
        let range = |&count| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        let ranges: Vec<_> = counts.iter().map(range).collect();
        // SAFETY: the caller keeps the geometries' buffers alive, and the build is waited for.
        self.0.queue.submit(|recorder| unsafe {
            commands.cmd_build_acceleration_structures(recorder.commands, &[build], &[&ranges]);
        })?;
        Ok(level)
    }
}

/// The words of the one instance, which leaves the bottom level where it is.
fn instance_of(bottom_address: u64) -> [u64; 8] {
    let instance = vk::AccelerationStructureInstanceKHR {
        transform: vk::TransformMatrixKHR {
            matrix: std::array::from_fn(|place| f32::from(place / 4 == place % 4)),
        },
        instance_custom_index_and_mask: vk::Packed24_8::new(0, u8::MAX),
        instance_shader_binding_table_record_offset_and_flags: vk::Packed24_8::new(0, 0),
        acceleration_structure_reference: vk::AccelerationStructureReferenceKHR {
            device_handle: bottom_address,
        },
    };
    // SAFETY: Vulkan defines the instance as 64 bytes without padding.
    unsafe { std::mem::transmute(instance) }
}
