//! Types that host and shader share. The GLSL is generated from the Rust, so the two cannot differ.
//!
//! Shaders use scalar block layout, which is C's for the padding-free structs that `Pod` allows.

use bytemuck::Pod;
use glam::{IVec3, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// The GLSL type declarations of one kernel, each once and after those that it uses.
#[derive(Clone, Default)]
pub struct Declarations(Vec<String>);

impl Declarations {
    pub fn add(&mut self, declaration: String) {
        if !self.0.contains(&declaration) {
            self.0.push(declaration);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

/// A type with a GLSL twin.
pub trait Data: Pod {
    const GLSL: &'static str;

    fn declare(_: &mut Declarations) {}

    /// GLSL for the value that starts so many bytes into a record. `word` gives that for the `uint` at a byte. The
    /// value's scalars must have 32 bits.
    fn from_words(offset_bytes: usize, word: &dyn Fn(usize) -> String) -> String {
        assert!(!["uint64_t", "double", "dvec4"].contains(&Self::GLSL));
        let cast =
            if Self::GLSL == "float" || Self::GLSL.starts_with("vec") { "uintBitsToFloat" } else { "" };
        let word = |byte: usize| format!("{cast}({})", word(byte));
        let words: Vec<String> = (offset_bytes..).take(size_of::<Self>()).step_by(4).map(word).collect();
        format!("{}({})", Self::GLSL, words.join(", "))
    }
}

macro_rules! built_in {
    ($($type:ty = $glsl:literal),+) => {
        $(impl Data for $type {
            const GLSL: &'static str = $glsl;
        })+
    };
}

built_in!(u32 = "uint", i32 = "int", f32 = "float", u64 = "uint64_t");
built_in!(f64 = "double", [f64; 4] = "dvec4");
built_in!(
    Vec2 = "vec2",
    Vec3 = "vec3",
    Vec4 = "vec4",
    [f32; 2] = "vec2",
    [f32; 3] = "vec3",
    [f32; 4] = "vec4"
);
built_in!(UVec2 = "uvec2", UVec3 = "uvec3", UVec4 = "uvec4", IVec3 = "ivec3");

/// Declares a struct for both Rust and GLSL, under one name.
#[macro_export]
macro_rules! gpu_struct {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),+ $(,)? }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name {
            $($(#[$field_meta])* pub $field: $type),+
        }

        impl $crate::gpu::Data for $name {
            const GLSL: &'static str = stringify!($name);

            fn declare(declarations: &mut $crate::gpu::Declarations) {
                $(<$type as $crate::gpu::Data>::declare(declarations);)+
                let fields = [$(format!("{} {};", <$type as $crate::gpu::Data>::GLSL, stringify!($field))),+];
                declarations.add(format!("struct {} {{ {} }};", Self::GLSL, fields.join(" ")));
            }

            fn from_words(offset_bytes: usize, word: &dyn Fn(usize) -> String) -> String {
                let fields = [$(<$type as $crate::gpu::Data>::from_words(offset_bytes + std::mem::offset_of!(Self, $field), word)),+];
                format!("{}({})", Self::GLSL, fields.join(", "))
            }
        }
    };
}
