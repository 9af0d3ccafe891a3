// The debug views. Each shows something of the probes that contain a pixel's point.

#include "maths/random.glsl"
#include "methods/cascades/irradiance.glsl"
#include "view/pixels.glsl"

// Of an interval's light.
const uint DIRECTIONS_SHOWN = 256;

// The light that ended in a probe's interval, as it falls on a surface.
vec3 interval_light(uint probe, vec3 normal) {
    vec4 sum = vec4(0.0);
    for (uint i = 0; i < DIRECTIONS_SHOWN; i++) {
        uint bin = bin_below(top_bin(cosine_direction(normal, to_unit(r2(i + 1)))), cascade);
        vec4 ended = hits[cascade].at[bin_slot(cascade, probe, bin)];
        float rays = ended.w + (cascade == TOP ? 0.0 : passages[cascade].at[quad_slot(cascade, probe, bin)][bin % 4]);
        if (rays > 0.0) sum += vec4(ended.rgb / rays, 1.0);
    }
    return divide_by_weight(sum);
}

vec3 cache_light(vec3 position, vec3 normal) {
    if (CACHE_CELLS == 0) return divide_by_weight(cached_irradiance(position, normal));
    uint cell = probe_at(position, cache_kind_at(position, normal));
    return cell == NO_PROBE ? vec3(0.0) : divide_by_weight(cell_sums.at[cell]);
}

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    if (!sees_surface(seen)) return;
    float next_weight;
    vec3 normal = unpack_normal(seen.normal);
    uint level = level_at(seen.position, next_weight), kind = kind_at(level, normal);
    ivec3 cell = cell_at(seen.position, kind) >> cascade;
    uint probe = find_probe(cell, kind + cascade);
    if (probe == NO_PROBE) return;

    vec3 shown;
    if (SHOWN == SHOWN_PROBES) shown = colour_of(uvec4(cell, kind));
    if (SHOWN == SHOWN_PROBE_INDEX) shown = colour_of(uvec4(probe));
    if (SHOWN == SHOWN_LOD) shown = mix(colour_of(uvec4(level)), colour_of(uvec4(level + 1)), next_weight);
    if (SHOWN == SHOWN_DEPOSITS) shown = vec3(min(log2(1.0 + probes[0].at[probe].deposits) / 14.0, 1.0));
    if (SHOWN == SHOWN_INTERVAL) shown = seen.albedo * interval_light(probe, normal);
    if (SHOWN == SHOWN_BOUNCE_CACHE) shown = seen.albedo * cache_light(seen.position, normal);
    picture.at[pixel] = shown;
}
