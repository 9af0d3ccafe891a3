// Points on emissive triangles, picked in proportion to their power.

#include "world/surface.glsl"

// `choice` is any 32 random bits. Returns the triangle, and the point's barycentric coordinates.
uint pick_emitter(uint choice, vec2 u, out vec3 weights) {
    uint low = 0, high = emitter_count - 1;
    while (low < high) {
        uint middle = (low + high) / 2;
        if (emitters.at[middle].x < choice) low = middle + 1; else high = middle;
    }
    if (u.x + u.y > 1.0) u = 1.0 - u;
    weights = vec3(1.0 - u.x - u.y, u);
    return emitters.at[low].y;
}

// Per solid angle, of picking this point. Zero if it is no emitter's.
float emitter_density(Surface emitter, vec3 direction, float distance) {
    float per_area = sum_of(materials.at[emitter.material].emission) / emitter_power;
    return per_area * distance * distance / max(abs(dot(emitter.face_normal, direction)), 1e-12);
}
