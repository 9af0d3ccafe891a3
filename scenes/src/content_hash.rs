//! A hash of everything in a scene, which keys cached references and resumed runs.

use bytemuck::cast_slice;

use crate::{Scene, SkyMap, Texture};

impl Scene {
    /// BLAKE3 in hexadecimal. It depends on the content alone, and not on where the files are.
    pub fn content_hash(&self) -> String {
        // No `..` in these patterns: a new field does not compile until it is hashed.
        let Scene {
            vertices,
            details,
            triangles,
            materials,
            textures,
            lights,
            light_motion,
            cameras,
            sky,
            sky_map,
            gi_bounds,
        } = self;
        let mut hasher = blake3::Hasher::new();
        // The length keeps neighbouring parts apart.
        let mut part = |bytes: &[u8]| {
            hasher.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        };
        part(cast_slice(vertices));
        part(cast_slice(details));
        part(cast_slice(triangles));
        // Debug output names every field, and prints each float with enough digits to identify it.
        part(format!("{:?}", (materials, lights, light_motion, cameras, sky, gi_bounds)).as_bytes());
        for Texture { width, height, texels, wrap } in textures {
            part(format!("{:?}", (width, height, wrap)).as_bytes());
            part(texels.as_flattened());
        }
        if let Some(SkyMap { width, height, texels, turns, suns }) = sky_map {
            part(format!("{:?}", (width, height, turns, suns)).as_bytes());
            part(cast_slice(texels));
        }
        hasher.finalize().to_string()
    }
}
