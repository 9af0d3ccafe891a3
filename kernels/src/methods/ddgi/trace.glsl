// Each awake probe's rays. A hit shines with its emission, its direct light, and the last frame's probes.

#include "maths/random.glsl"
#include "methods/ddgi/lookup.glsl"
#include "methods/ddgi/rays.glsl"
#include "world/lights.glsl"
#include "world/sky.glsl"

void run(uint index) {
    uint entry, ray;
    if (!locate_ray(index, entry, ray)) return;
    uint slot = listed.at[entry];
    vec3 direction = directions.at[ray], light;
    Hit hit = trace(probes.at[slot].position, direction);
    ray_distances.at[entry * RAYS + ray] = hit.distance;
    if (hit.triangle == NO_TRIANGLE) {
        light = sky_along(direction);
    } else {
        Surface surface = surface_at(hit.triangle, hit.weights, direction);
        light = surface.emission;
#if INFINITE_BOUNCE
        light += total_albedo(surface.bsdf) * probe_light(surface.position, surface.bsdf.normal, -direction, hit.distance, false);
#endif
        light += sampled_reflection(surface.position, surface.bsdf, to_unit(hash(uvec4(frame, seed, slot, ray))).x);
    }
    ray_lights.at[entry * RAYS + ray] = pack_light(light, 1.0);
}
