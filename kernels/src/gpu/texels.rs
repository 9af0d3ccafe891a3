//! Buffers read as texels, on a CPU driver. Lavapipe 22 loads through an address in a loop over lanes, one word
//! at a time, but fetches a whole texel for every lane at once.

use std::rc::Rc;

use ash::{khr, vk};

use super::buffer::RawBuffer;
use super::device::Device;
use super::{Data, Pass};
use crate::Result;

/// What every device allows in one pass.
const MAX_BUFFERS: u32 = 16;
const KIND: vk::DescriptorType = vk::DescriptorType::UNIFORM_TEXEL_BUFFER;
const SET: u32 = 1;

/// What a device needs to bind texel buffers.
pub struct TexelDevice {
    pub pusher: khr::push_descriptor::Device,
    pub max_texels: u64,
}

#[derive(Clone, Copy)]
pub struct TexelView {
    pub handle: vk::BufferView,
    texel_bytes: usize,
}

impl TexelView {
    /// None on a GPU, and for a buffer that is too long or whose elements are no whole number of texels.
    pub fn of(
        device: &Device,
        buffer: vk::Buffer,
        element_bytes: usize,
        count: usize,
    ) -> Result<Option<Self>> {
        let formats =
            [(16, vk::Format::R32G32B32A32_UINT), (8, vk::Format::R32G32_UINT), (4, vk::Format::R32_UINT)];
        let fits = |&(texel_bytes, _): &(usize, _)| {
            let texels = (count * element_bytes / texel_bytes) as u64;
            element_bytes.is_multiple_of(texel_bytes)
                && device.texels.as_ref().is_some_and(|it| texels <= it.max_texels)
        };
        let Some((texel_bytes, format)) = formats.into_iter().find(fits) else { return Ok(None) };
        let info = vk::BufferViewCreateInfo::default().buffer(buffer).format(format).range(vk::WHOLE_SIZE);
        // SAFETY: the buffer has memory and this usage, and every device has these formats for it.
        Ok(Some(Self { handle: unsafe { device.raw.create_buffer_view(&info, None) }?, texel_bytes }))
    }
}

/// The layout of the set that [`bind`] fills, if the device has use for one.
pub fn set_layout(device: &Device, stages: vk::ShaderStageFlags) -> Result<Option<vk::DescriptorSetLayout>> {
    let binding = vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(KIND)
        .descriptor_count(1)
        .stage_flags(stages);
    let bindings = Vec::from_iter((0..MAX_BUFFERS).map(|number| binding.binding(number)));
    let flags = vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR;
    let info = vk::DescriptorSetLayoutCreateInfo::default().flags(flags).bindings(&bindings);
    // SAFETY: such a device has push descriptors.
    let create = |_| unsafe { device.raw.create_descriptor_set_layout(&info, None) };
    Ok(device.texels.as_ref().map(create).transpose()?)
}

impl Pass {
    /// Declares `T fetch_NAME(uint index)`, and returns whether the buffer can be read so.
    pub(super) fn add_fetcher<T: Data>(&mut self, name: &str, buffer: &Rc<RawBuffer>) -> bool {
        let binding = self.texel_views.len() as u32;
        let view = buffer
            .texels
            .filter(|view| size_of::<T>().is_multiple_of(view.texel_bytes) && binding < MAX_BUFFERS);
        let Some(TexelView { handle, texel_bytes }) = view else { return false };
        self.texel_views.push(handle);
        let count = size_of::<T>() / texel_bytes;
        let texels = Vec::from_iter(
            (0..count).map(|place| format!("texelFetch({name}_texels, {count} * int(index) + {place})")),
        );
        self.types.add(format!(
            "layout(set = {SET}, binding = {binding}) uniform usamplerBuffer {name}_texels;\n\
             {} fetch_{name}(uint index) {{ uvec4 texels[] = {{ {} }}; return {}; }}",
            T::GLSL,
            texels.join(", "),
            T::from_words(0, &|byte| format!("texels[{}][{}]", byte / texel_bytes, byte % texel_bytes / 4))
        ));
        true
    }
}

/// # Safety
/// `commands` is being recorded, and `layout` is that of all pipelines.
pub unsafe fn bind(
    device: &Device,
    commands: vk::CommandBuffer,
    point: vk::PipelineBindPoint,
    layout: vk::PipelineLayout,
    pass: &Pass,
) {
    let write = |(binding, view)| {
        vk::WriteDescriptorSet::default()
            .dst_binding(binding)
            .descriptor_type(KIND)
            .texel_buffer_view(std::slice::from_ref(view))
    };
    let writes = Vec::from_iter((0..).zip(&pass.texel_views).map(write));
    if let Some(texels) = device.texels.as_ref().filter(|_| !writes.is_empty()) {
        // SAFETY: the pass keeps its buffers, and so their views, alive.
        unsafe { texels.pusher.cmd_push_descriptor_set(commands, point, layout, SET, &writes) };
    }
}
