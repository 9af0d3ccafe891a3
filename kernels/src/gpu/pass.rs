//! A pass: a name, a kernel, its arguments and its extent.
//!
//! The kernel sees each argument as a global of the same name, and a buffer's elements as `name.at[i]`.
//! It defines `void run(uint index)`, or `void run(uint group, uint lane)` if it is launched by groups.

use std::fmt::{Display, Write};
use std::rc::Rc;

use ash::vk;
use glam::UVec3;

use super::buffer::RawBuffer;
use super::{Buffer, Data, Declarations, Structure};
use crate::gpu_struct;
use crate::parameter::{Kind, Setting};

/// The most that one pass's arguments take. A multiple of every device's uniform buffer alignment.
pub const ARGUMENT_BYTES: usize = 1024;

/// The size of a group, unless the kernel cooperates and chooses its own.
pub const GROUP_SIZE: u32 = 64;

/// What every device allows. Larger dispatches are folded into rows.
pub const MAX_GROUPS_PER_AXIS: u32 = 65_535;

gpu_struct! {
    /// An extent that a kernel computes, with `launch_threads`, for [`Pass::indirect`].
    pub struct Launch {
        groups: UVec3,
        count: u32,
        /// In place of `groups`, for a ray-generation shader.
        rays: UVec3,
    }
}

/// The sums that a pass's time counts towards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// G-buffer and direct light, the same for all methods.
    Shared,
    /// Any other work of a method.
    Gi,
    /// A method's rays and their hit shading.
    Trace,
    /// Part of one radiosity bounce.
    Solve,
    /// Statistics about a method, which are no part of its cost.
    Check,
}

#[derive(Clone)]
pub(super) enum Work {
    Clear(Rc<RawBuffer>),
    Threads(u32),
    Groups { count: u32, size: u32 },
    Indirect { launches: Rc<RawBuffer>, index: usize },
}

/// Something that gives a pass several arguments at once.
pub trait Bind {
    fn bind(&self, pass: Pass) -> Pass;
}

#[derive(Clone)]
pub struct Pass {
    pub(super) name: String,
    pub(super) role: Role,
    pub(super) bytes: Option<u64>,
    pub(super) shader: &'static str,
    pub(super) is_built_in: bool,
    pub(super) work: Work,
    pub(super) subgroup_size: Option<u32>,
    /// The first four bytes are left for the number of threads or groups.
    pub(super) arguments: Vec<u8>,
    pub(super) defines: String,
    pub(super) types: Declarations,
    pub(super) members: String,
    pub(super) structure: Option<Structure>,
    pub(super) holes: Option<&'static str>,
    pub(super) texel_views: Vec<vk::BufferView>,
    /// Keeps alive what `arguments` points to.
    buffers: Vec<Rc<RawBuffer>>,
}

impl Pass {
    /// `shader` is a path from this crate's `src/`. Passes of one name are timed together.
    pub fn new(name: impl Into<String>, shader: &'static str) -> Self {
        let mut types = Declarations::default();
        Launch::declare(&mut types);
        Self {
            name: name.into(),
            role: Role::Gi,
            bytes: None,
            shader,
            is_built_in: false,
            work: Work::Threads(0),
            subgroup_size: None,
            arguments: vec![0; 4],
            defines: String::new(),
            types,
            members: String::new(),
            structure: None,
            holes: None,
            texel_views: Vec::new(),
            buffers: Vec::new(),
        }
    }

    /// Fills a buffer with zeros.
    pub fn clear<T: Data>(name: &str, buffer: &Buffer<T>) -> Self {
        Self { work: Work::Clear(buffer.raw.clone()), ..Self::new(name, "") }.bytes(buffer.bytes())
    }

    pub fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Keeps users' shaders out of a pass that measures them, or that all methods share.
    pub fn built_in(self) -> Self {
        Self { is_built_in: true, ..self }
    }

    /// The least that the pass must read and write.
    pub fn bytes(self, bytes: u64) -> Self {
        Self { bytes: Some(bytes), ..self }
    }

    pub fn threads(self, count: u32) -> Self {
        Self { work: Work::Threads(count), ..self }
    }

    /// For kernels whose `size` lanes cooperate through shared memory or subgroups.
    pub fn groups(self, count: u32, size: u32) -> Self {
        Self { work: Work::Groups { count, size }, ..self }
    }

    /// For a pass by groups: one of [`super::GroupLimits::subgroup_sizes`], which divides the group's size.
    pub fn subgroup_size(self, size: u32) -> Self {
        // The definition keeps this pipeline apart from those of other sizes.
        Self { subgroup_size: Some(size), ..self }.define("SUBGROUP_SIZE", size)
    }

    /// As many threads as an earlier pass wrote to `launches.at[index]`.
    pub fn indirect(self, launches: &Buffer<Launch>, index: usize) -> Self {
        assert!(index < launches.count());
        let pass = self.input("pass_launches", launches).value("pass_launch", index as u32);
        Self { work: Work::Indirect { launches: launches.raw.clone(), index }, ..pass }
    }

    /// What `cast_hardware_ray` meets. A kernel that calls it becomes a ray-generation shader. `holes` is the
    /// file that defines `is_hole`, if the structure has masked triangles.
    pub fn structure(self, structure: &Structure, holes: Option<&'static str>) -> Self {
        let pass = self.value("hardware_structure", structure.address());
        Self { structure: Some(structure.clone()), holes, ..pass }
    }

    /// A compile-time constant. Each new value compiles the kernel again.
    pub fn define(mut self, name: &str, value: impl Display) -> Self {
        writeln!(self.defines, "#define {name} {value}").expect("strings grow");
        self
    }

    /// A condition for `#if`.
    pub fn flag(self, name: &str, is_set: bool) -> Self {
        self.define(name, u32::from(is_set))
    }

    /// A parameter's choice, for conditions such as `MERGE == MERGE_NEAREST`.
    pub fn choice<T: Setting>(self, name: &str, choice: T) -> Self {
        let (Kind::Choice(choices), Some(chosen)) = (T::KIND, choice.to_value()) else {
            panic!("{name} is not declared with `choices!`")
        };
        let constant = |choice: &str| format!("{name}_{}", choice.to_uppercase());
        let pass =
            (1..).zip(choices).fold(self, |pass, (number, choice)| pass.define(&constant(choice), number));
        pass.define(name, constant(&chosen.to_string()))
    }

    /// Declares a type that no argument has.
    pub fn declare<T: Data>(mut self) -> Self {
        T::declare(&mut self.types);
        self
    }

    pub fn with(self, arguments: &impl Bind) -> Self {
        arguments.bind(self)
    }

    pub fn value<T: Data>(mut self, name: &str, value: T) -> Self {
        T::declare(&mut self.types);
        self.member(T::GLSL, name, bytemuck::bytes_of(&value))
    }

    pub fn values<T: Data>(mut self, name: &str, values: &[T]) -> Self {
        T::declare(&mut self.types);
        self.member(T::GLSL, &format!("{name}[{}]", values.len()), bytemuck::cast_slice(values))
    }

    pub fn input<T: Data>(self, name: &str, buffer: &Buffer<T>) -> Self {
        self.addresses(name, std::slice::from_ref(buffer), "readonly")
    }

    /// An input that can also be read as `name_at(i)`. On a CPU that is faster, and on a GPU it is `name.at[i]`.
    pub fn gathered<T: Data>(self, name: &str, buffer: &Buffer<T>) -> Self {
        self.input(name, buffer).define_reader(name, buffer)
    }

    /// Such an output. `name_at(i)` need not see what the same pass has written.
    pub fn gathered_output<T: Data>(self, name: &str, buffer: &Buffer<T>) -> Self {
        self.output(name, buffer).define_reader(name, buffer)
    }

    fn define_reader<T: Data>(mut self, name: &str, buffer: &Buffer<T>) -> Self {
        let element = if self.add_fetcher::<T>(name, &buffer.raw) {
            format!("fetch_{name}(index)")
        } else {
            format!("{name}.at[index]")
        };
        self.define(&format!("{name}_at(index)"), element)
    }

    /// A buffer that the kernel writes, and may read.
    pub fn output<T: Data>(self, name: &str, buffer: &Buffer<T>) -> Self {
        self.addresses(name, std::slice::from_ref(buffer), "")
    }

    /// Several such buffers, as `name[j].at[i]`.
    pub fn outputs<T: Data>(self, name: &str, buffers: &[Buffer<T>]) -> Self {
        self.addresses(&format!("{name}[{}]", buffers.len()), buffers, "")
    }

    fn addresses<T: Data>(mut self, name: &str, buffers: &[Buffer<T>], access: &str) -> Self {
        // Telling the compiler the elements' alignment lets it use wide loads.
        let alignment = 1 << size_of::<T>().trailing_zeros().min(4);
        let pointer = format!("Array_{}_{access}", T::GLSL);
        T::declare(&mut self.types);
        self.types.add(format!(
            "layout(buffer_reference, buffer_reference_align = {alignment}, scalar) {access} buffer {pointer} {{ {} at[]; }};",
            T::GLSL
        ));
        self.buffers.extend(buffers.iter().map(|buffer| buffer.raw.clone()));
        let addresses: Vec<u64> = buffers.iter().map(|buffer| buffer.raw.address).collect();
        self.member(&pointer, name, bytemuck::cast_slice(&addresses))
    }

    fn member(mut self, glsl_type: &str, name: &str, bytes: &[u8]) -> Self {
        let offset = self.arguments.len().next_multiple_of(8);
        assert!(offset + bytes.len() <= ARGUMENT_BYTES, "{} has too many arguments", self.name);
        self.arguments.resize(offset, 0);
        self.arguments.extend(bytes);
        writeln!(self.members, "layout(offset = {offset}) {glsl_type} {name};").expect("strings grow");
        self
    }

    pub(super) fn group_size(&self) -> u32 {
        if let Work::Groups { size, .. } = self.work { size } else { GROUP_SIZE }
    }
}
