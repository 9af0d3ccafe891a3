// Each pixel's ray, and a second from its hit. A hit shines with its emission, its direct light, and the
// light that the cache had gathered there by the last frame.

#include "methods/cascades/locate.glsl"
#include "methods/cascades/rays.glsl"
#include "world/lights.glsl"

vec4 cached_irradiance(vec3 position, vec3 normal) {
    uint kind = cache_kind_at(position, normal);
    uint probe = find_probe(cell_at(position, kind), kind);
    return probe == NO_PROBE ? vec4(0.0) : tile_irradiance(probe, normal);
}

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    if (!sees_surface(seen)) return;

    Rays result = Rays(uvec2(0), uvec2(0), FAR, FAR, vec3(0.0), 0);
    vec3 position = seen.position, normal = unpack_normal(seen.normal);
    // The first hit's light, and the albedo with which it takes the second ray's where the cache has none.
    vec3 first_light = vec3(0.0), uncached_albedo = vec3(0.0);
    [[dont_unroll]] for (uint bounce = 0; bounce <= SECOND_RAY; bounce++) {
        vec3 direction = ray_direction(ray_point(index, bounce, normal));
        float cosine = dot(direction, normal);
        Hit hit = trace(position, direction);
        vec3 light = sky;
        if (hit.triangle != NO_TRIANGLE) {
            Surface surface = surface_at(hit.triangle, hit.weights, direction);
            position = surface.position;
            // As later passes will read it, since they derive the next direction from it too.
            uint packed_normal = pack_normal(surface.bsdf.normal);
            normal = unpack_normal(packed_normal);
            float u = to_unit(hash(uvec4(frame, seed, pixel, 2 + bounce))).x;
            vec4 cached = SECOND_RAY != 0 && (bounce == 0 || feeds_back != 0) ? cached_irradiance(position, normal) : vec4(0.0);
            light = surface.emission + sampled_reflection(position, surface.bsdf, u) + total_albedo(surface.bsdf) * divide_by_weight(cached);
            if (bounce == 0) {
                result.hit_position = position;
                result.hit_normal = packed_normal;
                if (cached.w == 0.0) uncached_albedo = total_albedo(surface.bsdf);
            }
        }
        if (bounce == 0) {
            result.distance = hit.distance;
            first_light = light;
        } else {
            result.second_distance = hit.distance;
            result.second_light = pack_light(light, 1.0);
            first_light += uncached_albedo * 2.0 * max(cosine, 0.0) * light;
        }
        if (hit.triangle == NO_TRIANGLE) break;
    }
    result.light = pack_light(first_light, 1.0);
    rays.at[pixel] = result;
}
