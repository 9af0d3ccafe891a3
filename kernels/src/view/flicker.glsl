// Compares a pixel's `gi` with what the frame before showed at the same point of the surface.

#include "view/pixels.glsl"

// The last frame's `gi` at a point, interpolated between pixels. False if they did not all show its surface.
bool recall(Pixel seen, vec3 albedo, out vec3 light) {
    vec3 offset = seen.position - last_lens.position;
    float depth = last_lens.is_orthographic != 0 ? 1.0 : dot(offset, last_lens.forward);
    vec2 half_size = vec2(length(last_lens.right), length(last_lens.up));
    vec2 screen = vec2(dot(offset, last_lens.right), -dot(offset, last_lens.up)) / (half_size * half_size * depth);
    vec2 place = (screen * 0.5 + 0.5) * vec2(image_size) - 0.5;
    if (!(depth > 0.0 && min(place.x, place.y) >= 0.0 && all(lessThan(place, vec2(image_size - 1))))) return false;

    float pixel_size = 2.0 * half_size.y * depth / float(image_size.y);
    vec3 normal = unpack_normal(seen.normal), summed_albedo = vec3(0.0);
    light = vec3(0.0);
    for (uint corner = 0; corner < 4; corner++) {
        uvec2 texel = uvec2(place) + uvec2(corner & 1, corner >> 1);
        Memory memory = memories.at[texel.y * image_size.x + texel.x];
        bool is_apart = abs(dot(memory.position - seen.position, normal)) > pixel_size || dot(unpack_normal(memory.normal), normal) < 0.9;
        if (is_apart || memory.albedo == vec3(0.0)) return false;
        vec2 weights = 1.0 - abs(vec2(texel) - place);
        light += memory.gi * weights.x * weights.y;
        summed_albedo += memory.albedo * weights.x * weights.y;
    }
    // Textures are finer than pixels, so the point's own albedo takes the place of its neighbours'.
    light *= albedo / max(summed_albedo, 1e-6);
    return true;
}

void run(uint index) {
    uint pixel = pixels.at[index];
    Pixel seen = gbuffer.at[pixel];
    vec3 before = memories.at[pixel].gi, now = gi.at[pixel];
    bool was_seen = sees_surface(seen) && (camera_moved == 0 || recall(seen, total_albedo(pixel_bsdf(pixel)), before));
    changes.at[index] = was_seen ? vec2(sum_of(abs(now - before)), sum_of(now)) : vec2(0.0);
}
