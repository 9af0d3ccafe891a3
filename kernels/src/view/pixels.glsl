// From a pixel pass's thread to its pixel, and what that pixel sees.

#include "world/bsdf.glsl"

uvec2 pixel_place(uint index) {
    uint tile = index / (TILE * TILE), tiles_across = (image_size.x + TILE - 1) / TILE;
    return uvec2(tile % tiles_across, tile / tiles_across) * TILE + uvec2(index % TILE, index / TILE % TILE);
}

// False for the threads beyond the image's edge.
bool locate_pixel(uint index, out uint pixel) {
    uvec2 place = pixel_place(index);
    pixel = place.y * image_size.x + place.x;
    return all(lessThan(place, image_size));
}

bool sees_surface(Pixel seen) {
    return seen.distance > 0.0;
}

// The ray through a pixel's centre.
void camera_ray(uint index, out vec3 origin, out vec3 direction) {
    vec2 screen = (2.0 * vec2(pixel_place(index)) + 1.0) / vec2(image_size) - 1.0;
    vec3 offset = lens.right * screen.x - lens.up * screen.y;
    origin = lens.is_orthographic != 0 ? lens.position + offset : lens.position;
    direction = lens.is_orthographic != 0 ? lens.forward : normalize(lens.forward + offset);
}

Bsdf pixel_bsdf(uint pixel) {
    Pixel seen = gbuffer_at(pixel);
    Bsdf bsdf = lambert(unpack_normal(seen.normal), seen.albedo);
#if PBR
    bsdf.to_viewer = lens.is_orthographic != 0 ? -lens.forward : normalize(lens.position - seen.position);
    bsdf.lobe = glosses.at[pixel].lobe;
#endif
    return bsdf;
}
