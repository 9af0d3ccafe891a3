// Compares a pixel's `gi` with what the frame before showed at the same point of the surface.

#include "view/pixels.glsl"
#include "view/project.glsl"
#include "world/trace.glsl"

// A point's albedo depends on the viewer, so the last camera has to look at it. False if it saw something else.
bool last_albedo(vec3 position, float pixel_size, out vec3 albedo) {
    vec3 offset = position - last_lens.position;
    if (last_lens.is_orthographic != 0) offset = last_lens.forward * dot(offset, last_lens.forward);
    vec3 direction = normalize(offset);
    Hit hit = trace(last_lens.is_orthographic != 0 ? position - offset : last_lens.position, direction);
    if (hit.triangle == NO_TRIANGLE) return false;
    Surface surface = surface_at(hit.triangle, hit.weights, direction);
    albedo = total_albedo(surface.bsdf);
    return distance(surface.position, position) < pixel_size;
}

// Catmull-Rom's weights. Bilinear ones blur, which turns detail into change and hides noise.
vec2 cubic_weights(vec2 d) {
    return mix((1.5 * d - 2.5) * d * d + 1.0, ((2.5 - 0.5 * d) * d - 4.0) * d + 2.0, greaterThan(d, vec2(1.0)));
}

// The last frame's `gi` at a point, interpolated between 4×4 pixels. False if they did not all show its surface.
bool recall(Pixel seen, out vec3 before) {
    vec2 place;
    float pixel_size;
    vec3 normal = unpack_normal(seen.normal), albedo, light = vec3(0.0);
    if (!project(last_lens, seen.position, place, pixel_size)) return false;
    place -= 0.5;
    if (min(place.x, place.y) < 1.0 || any(greaterThanEqual(place, vec2(image_size) - 2.0))) return false;
    if (!last_albedo(seen.position, pixel_size, albedo)) return false;

    for (uint tap = 0; tap < 16; tap++) {
        uvec2 texel = uvec2(place) - 1 + uvec2(tap % 4, tap / 4);
        Memory memory = memories.at[texel.y * image_size.x + texel.x];
        bool is_apart = abs(dot(memory.position - seen.position, normal)) > pixel_size || dot(unpack_normal(memory.normal), normal) < 0.9;
        // A neighbour tells nothing about light of a colour that it absorbs, and the sky absorbs all.
        if (is_apart || any(lessThan(sign(memory.albedo), sign(albedo)))) return false;
        vec2 weights = cubic_weights(abs(vec2(texel) - place));
        light += memory.gi / max(memory.albedo, 1e-20) * weights.x * weights.y;
    }
    // Textures are finer than pixels, so the point's own albedo takes the place of its neighbours'.
    before = albedo * max(light, 0.0);
    return true;
}

void run(uint index) {
    uint pixel = pixels.at[index];
    Pixel seen = gbuffer.at[pixel];
    vec3 before = memories.at[pixel].gi, now = gi.at[pixel];
    bool was_seen = sees_surface(seen) && (camera_moved == 0 || recall(seen, before));
    changes.at[index] = was_seen ? vec2(sum_of(abs(now - before)), sum_of(now)) : vec2(0.0);
}
