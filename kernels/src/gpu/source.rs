//! The whole GLSL of a pass: its definitions, its arguments, an entry point and its own file.

use ash::vk;
use glslang::ShaderStage;

use super::pass::{GROUP_SIZE, MAX_GROUPS_PER_AXIS, Pass, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Compute,
    RayGeneration,
    Miss,
    ClosestHit,
    AnyHit,
}

impl Stage {
    /// What GLSL, glslang and Vulkan call it.
    pub fn names(self) -> (&'static str, ShaderStage, vk::ShaderStageFlags) {
        use vk::ShaderStageFlags as Flags;
        match self {
            Self::Compute => ("STAGE_COMPUTE", ShaderStage::Compute, Flags::COMPUTE),
            Self::RayGeneration => ("STAGE_RAY_GENERATION", ShaderStage::RayGeneration, Flags::RAYGEN_KHR),
            Self::Miss => ("STAGE_MISS", ShaderStage::Miss, Flags::MISS_KHR),
            Self::ClosestHit => ("STAGE_CLOSEST_HIT", ShaderStage::ClosestHit, Flags::CLOSEST_HIT_KHR),
            Self::AnyHit => ("STAGE_ANY_HIT", ShaderStage::AnyHit, Flags::ANY_HIT_KHR),
        }
    }
}

impl Pass {
    pub(super) fn is_by_groups(&self) -> bool {
        matches!(self.work, Work::Groups { .. })
    }

    fn is_indirect(&self) -> bool {
        matches!(self.work, Work::Indirect { .. })
    }

    /// Equal for passes with equal sources on one device, and cheap enough for every dispatch.
    pub(super) fn source_key(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.group_size().to_ne_bytes());
        hasher.update(&[self.is_by_groups().into(), self.is_indirect().into()]);
        let texts = [self.shader, self.holes.unwrap_or_default(), &self.defines, &self.members];
        for text in texts.into_iter().chain(self.types.iter()) {
            hasher.update(text.as_bytes()).update(&[0]);
        }
        hasher.finalize()
    }

    pub(super) fn source(&self, stage: Stage, max_rays_per_row: u32) -> String {
        let constants = [
            (stage.names().0, 1),
            ("GROUP_SIZE", self.group_size()),
            ("THREADS_PER_LAUNCHED_GROUP", GROUP_SIZE),
            ("MAX_GROUPS_PER_AXIS", MAX_GROUPS_PER_AXIS),
            ("MAX_RAYS_PER_ROW", max_rays_per_row),
            ("BY_GROUPS", self.is_by_groups().into()),
            ("INDIRECT", self.is_indirect().into()),
        ];
        let constants = constants.map(|(name, value)| format!("#define {name} {value}\n")).concat();
        let (entry, own) = match stage {
            Stage::Compute | Stage::RayGeneration => ("gpu/main.glsl", Some(self.shader)),
            Stage::Miss | Stage::ClosestHit => ("gpu/rays/answer.glsl", None),
            Stage::AnyHit => ("gpu/rays/answer.glsl", self.holes),
        };
        format!(
            "#version 460\n#extension GL_GOOGLE_include_directive : require\n{}{constants}\
             #include \"gpu/extensions.glsl\"\n{}\n\
             layout(binding = 0, scalar) uniform Arguments {{\nuint pass_count;\n{}}};\n\
             #include \"{entry}\"\n{}",
            self.defines,
            Vec::from_iter(self.types.iter()).join("\n"),
            self.members,
            own.map(|path| format!("#include \"{path}\"\n")).unwrap_or_default()
        )
    }
}
