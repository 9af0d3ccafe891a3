// Points on emissive triangles, picked in proportion to their power.

#include "world/trace.glsl"

// `choice` is any 32 random bits. Returns the triangle, and the point's barycentric coordinates.
uint pick_emitter(uint choice, vec2 u, out vec3 weights) {
    uint low = 0, high = emitter_count - 1;
    while (low < high) {
        uint middle = (low + high) / 2;
        if (emitters_at(middle).x < choice) low = middle + 1; else high = middle;
    }
    if (u.x + u.y > 1.0) u = 1.0 - u;
    weights = vec3(1.0 - u.x - u.y, u);
    return emitters_at(low).y;
}

// Per solid angle, of picking this point. Zero if it is no emitter's.
float emitter_density(Surface emitter, vec3 direction, float distance) {
    float per_area = sum_of(materials_at(emitter.material).emission) / emitter_power;
    return per_area * distance * distance / max(abs(dot(emitter.face_normal, direction)), 1e-12);
}

// The weight of a sample whose rival technique has `ratio` times its density.
float power_heuristic(float ratio) {
    return 1.0 / (1.0 + min(ratio * ratio, 1e30));
}

// Reflected radiance from one point on one emitter, weighted against sampling the BSDF.
vec3 sample_emitter(vec3 position, Bsdf bsdf, uint choice, vec2 u) {
    vec3 weights;
    uint triangle = pick_emitter(choice, u, weights);
    Surface emitter = surface_at(triangle, weights, corners_of(triangles_at(triangle)) * weights - position);

    float distance = length(emitter.position - position);
    vec3 direction = (emitter.position - position) / distance;
    if (!(dot(direction, bsdf.normal) > 0.0) || emitter.emission == vec3(0.0) || is_cut_out(triangle, weights)) return vec3(0.0);
    if (occluded(position, direction, distance * (1.0 - 1e-5))) return vec3(0.0);
    float density = max(emitter_density(emitter, direction, distance), 1e-20);
    return emitter.emission * reflectance(bsdf, direction) * (power_heuristic(bsdf_density(bsdf, direction) / density) / density);
}
