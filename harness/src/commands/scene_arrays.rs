//! What `gibench info --arrays` adds: a scene's geometry, materials and texels, for other renderers.

use std::path::Path;

use bytemuck::cast_slice;
use gibench_scenes::{Material, Scene, Texture, Wrap};
use serde_json::{Value, json};

use crate::atomic;

/// Writes the arrays into `folder`, and returns what a reader needs besides. docs/blender.md has the layout.
pub fn write(scene: &Scene, folder: &Path) -> miette::Result<Value> {
    atomic::write(&folder.join("vertices.bin"), cast_slice::<_, u8>(&scene.vertices))?;
    atomic::write(&folder.join("details.bin"), cast_slice::<_, u8>(&scene.details))?;
    atomic::write(&folder.join("triangles.bin"), cast_slice::<_, u8>(&scene.triangles))?;
    for (index, texture) in scene.textures.iter().enumerate() {
        atomic::write(&folder.join(format!("texture-{index}.bin")), texture.texels.as_flattened())?;
    }
    if let Some(map) = &scene.sky_map {
        atomic::write(&folder.join("sky.bin"), cast_slice::<_, u8>(&map.texels))?;
    }
    Ok(json!({
        "materials": scene.materials.iter().map(material).collect::<Value>(),
        "textures": scene.textures.iter().map(texture).collect::<Value>(),
    }))
}

fn material(material: &Material) -> Value {
    // Taken apart in full, so that a new field cannot be forgotten.
    let Material {
        base_color,
        base_color_texture,
        emission,
        emission_texture,
        alpha_cutoff,
        double_sided,
        metallic,
        roughness,
        metallic_roughness_texture,
        normal_texture,
        normal_scale,
    } = material;
    json!({
        "base_color": base_color,
        "base_color_texture": base_color_texture,
        "emission": emission.to_array(),
        "emission_texture": emission_texture,
        "alpha_cutoff": alpha_cutoff,
        "double_sided": double_sided,
        "metallic": metallic,
        "roughness": roughness,
        "metallic_roughness_texture": metallic_roughness_texture,
        "normal_texture": normal_texture,
        "normal_scale": normal_scale,
    })
}

fn texture(texture: &Texture) -> Value {
    let name = |wrap| match wrap {
        Wrap::Repeat => "repeat",
        Wrap::Clamp => "clamp",
        Wrap::Mirror => "mirror",
    };
    json!({ "width": texture.width, "height": texture.height, "wrap": texture.wrap.map(name) })
}
