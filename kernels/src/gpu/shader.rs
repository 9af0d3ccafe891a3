//! The embedded GLSL, and its compilation to SPIR-V.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use glslang::error::GlslangError;
use glslang::include::{IncludeHandler, IncludeResult, IncludeType};
use glslang::{
    Compiler, CompilerOptions, ShaderInput, ShaderSource, ShaderStage, SpirvVersion, Target, VulkanVersion,
};

use crate::{Error, Result};

/// Path from `src/` and text of every GLSL file in this crate.
pub const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

const LOG_VARIABLE: &str = "GIBENCH_SHADER_LOG";

/// Resolves `#include` paths from `src/`, and includes each file once.
struct Includes<'a> {
    overrides: &'a BTreeMap<String, String>,
    seen: BTreeSet<String>,
}

impl IncludeHandler for Includes<'_> {
    fn include(&mut self, _: IncludeType, path: &str, _: &str, _: usize) -> Option<IncludeResult> {
        let built_in = SOURCES.iter().find(|(name, _)| *name == path).map(|(_, text)| *text);
        let text = self.overrides.get(path).map(String::as_str).or(built_in)?;
        let text = if self.seen.insert(path.to_owned()) { text } else { "" };
        Some(IncludeResult { name: path.to_owned(), data: format!("{text}\n") })
    }
}

pub fn compile(
    shader: &str,
    source: &str,
    stage: ShaderStage,
    overrides: &BTreeMap<String, String>,
) -> Result<Vec<u32>> {
    let compiler = Compiler::acquire().expect("glslang starts");
    let target = Target::Vulkan { version: VulkanVersion::Vulkan1_2, spirv_version: SpirvVersion::SPIRV1_5 };
    let options = CompilerOptions { target, ..Default::default() };
    let source = ShaderSource::from(source);
    let mut includes = Includes { overrides, seen: BTreeSet::new() };
    let code =
        ShaderInput::new(&source, stage, &options, None::<&[(&str, Option<&str>)]>, Some(&mut includes))
            .and_then(|input| glslang::Shader::new(compiler, input).parse()?.compile())
            .map_err(|error| Error::Shader {
                shader: shader.to_owned(),
                log: match error {
                    GlslangError::ParseError(log) | GlslangError::LinkError(log) => log.log.trim().to_owned(),
                    error => error.to_string(),
                },
            })?;
    log_compiled(includes.seen.iter().filter(|path| !overrides.contains_key(*path)))
        .map_err(|error| Error::Invalid(format!("cannot write to {LOG_VARIABLE}: {error}")))?;
    Ok(code)
}

/// A kernel compiles only with its pass's definitions. So `scripts/test` collects what all the tests have
/// compiled, and fails if a file is missing.
fn log_compiled<'a>(paths: impl Iterator<Item = &'a String>) -> std::io::Result<()> {
    let Some(log) = std::env::var_os(LOG_VARIABLE) else { return Ok(()) };
    let lines: String = paths.map(|path| format!("{path}\n")).collect();
    std::fs::File::options().create(true).append(true).open(log)?.write_all(lines.as_bytes())
}

/// Whether compiled code can call the function of this name. glslang leaves out those that `main` cannot reach.
pub fn calls(code: &[u32], function: &str) -> bool {
    // SPIR-V's strings start at a word, and glslang follows a function's name with its parameters.
    let (bytes, name): (&[u8], _) = (bytemuck::cast_slice(code), format!("{function}("));
    (0..bytes.len()).step_by(4).any(|start| bytes[start..].starts_with(name.as_bytes()))
}
