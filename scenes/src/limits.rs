//! The largest inputs that are accepted. Anything larger is refused before memory is taken for it.

use glam::Vec3;

/// In pixels, for textures and image files.
pub const MAX_IMAGE_SIDE: u32 = 16_384;
/// Over all textures in use: 8 GiB once decoded.
pub const MAX_TEXELS: u64 = 1 << 31;
/// With instances expanded.
pub const MAX_TRIANGLES: usize = 50_000_000;
/// In one accessor.
pub const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// Suns, point lights and spots. Direct light traces a shadow ray to each of them from every pixel.
pub const MAX_LIGHTS: usize = 1024;
/// In scene units from the origin. Squared areas, which are fourth powers of this, must fit a float.
pub const MAX_COORDINATE: f32 = 1e8;
/// Any radiance, irradiance or intensity. The sun has 2e9 cd/m², and metrics square what the camera sees.
pub const MAX_LIGHT: f32 = 1e15;
/// Rows or columns of a sparse matrix. Each row takes memory even when it is empty.
pub const MAX_MATRIX_SIDE: u32 = 1 << 28;
/// With symmetric entries mirrored. Offsets then fit the signed 32 bits that other libraries use.
pub const MAX_MATRIX_ENTRIES: u32 = i32::MAX as u32;
/// One line of a Matrix Market file. The format itself allows 1,024 characters.
pub const MAX_MATRIX_LINE_BYTES: usize = 1 << 20;

/// Passes a position that is finite and within [`MAX_COORDINATE`].
pub(crate) fn in_range(position: Vec3) -> Result<Vec3, String> {
    if position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        Ok(position)
    } else {
        Err(format!("the position {position} is not within {MAX_COORDINATE:e} of the origin"))
    }
}

/// Passes a radiance, irradiance or intensity from 0 to [`MAX_LIGHT`].
pub(crate) fn as_light(light: Vec3) -> Result<Vec3, String> {
    if light.cmpge(Vec3::ZERO).all() && light.cmple(Vec3::splat(MAX_LIGHT)).all() {
        Ok(light)
    } else {
        Err(format!("light must be finite, not negative, and at most the limit of {MAX_LIGHT:e}"))
    }
}
