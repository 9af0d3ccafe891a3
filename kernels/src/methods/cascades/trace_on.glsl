// The second rays, which go on from the hits of first rays and feed the cache there.

#include "methods/cascades/cast.glsl"
#include "methods/cascades/directions.glsl"
#include "methods/cascades/irradiance.glsl"

void run(uint index) {
    if (index >= second_ray_count()) return;
    uint first = continued.at[index];
    RayEnd start = ends.at[first];
    vec3 normal = unpack_normal(start.normal);
    // A cell has no bins to weigh by their cosine afterwards.
    const bool by_cosine = COSINE_RAYS != 0 || CACHE_CELLS != 0;
    vec3 direction = hemisphere_direction(hash(uvec4(frame, seed, first, 1)).xy, normal, by_cosine);
    Landing landing = cast_ray(start.position, normal, direction, first, 3);

    bool reads_cache = BOUNCES == BOUNCES_INFINITE && landing.albedo != vec3(0.0);
#if AIMS
    // A cell has too few rays to divide by their weights without bias, so all count alike.
    landing.light /= 1.0 - emitter_ray_share;
    landing.albedo /= 1.0 - emitter_ray_share;
#endif
#if CACHE_CELLS
    cache_handles.at[first_ray_count + index] = reads_cache ? probe_at(landing.position, cache_kind_at(landing.position, landing.normal)) : NO_PROBE;
#else
    if (reads_cache) landing.light += landing.albedo * divide_by_weight(cached_irradiance(landing.position, landing.normal));
    Ray before = rays.at[first];
    if (before.albedo != 0) {
        float weight = by_cosine ? 1.0 : 2.0 * dot(direction, normal);
        vec4 light = ray_light(before);
        rays.at[first].light = pack_light(light.rgb + hit_albedo(before) * weight * landing.light, light.w);
    }
#endif
    rays.at[first_ray_count + index] = pack_ray(landing.light, 1.0, landing.albedo, landing.distance, top_bin(direction));
}
