// Cascade -1: the rays that end too near for any probe are kept by the pixels around their origin.

#include "methods/cascades/cells.glsl"
#include "methods/cascades/locate.glsl"

// Merges the 3 x 3 rays around a pixel with the irradiance from the probes. `kind` is of the pixel's probe.
vec3 with_pixel_cascade(uvec2 place, Pixel seen, uint kind, vec3 beyond) {
    vec3 normal = unpack_normal(seen.normal);
    vec4 sum = vec4(0.0);
    for (uint i = 0; i < 9; i++) {
        uvec2 neighbour = place / BLOCK + uvec2(i % 3, i / 3) - 1;
        if (any(greaterThan(neighbour, (image_size - 1) / BLOCK))) continue;
        uint ray = ray_at(neighbour), pixel;
        Pixel origin;
        if (!locate_ray(ray, pixel, origin)) continue;
        bool is_apart = length(origin.position - seen.position) > spacing_of(kind) || dot(unpack_normal(origin.normal), normal) < 0.8;
        if (is_apart) continue;
        sum += ray_length(rays.at[ray]) <= first_interval_end(kind) / 4.0 ? light_with_cache(ray, 0, NO_PROBE) : vec4(beyond, 1.0);
    }
    return sum.w > 0.0 ? sum.rgb / sum.w : beyond;
}
