// A cascade-0 probe's irradiance over pi, premultiplied by how much the probe counts.

#include "maths/tiles.glsl"
#include "methods/cascades/bins.glsl"
#include "methods/cascades/locate.glsl"

// What a bin adds, before the cosine of its centre. If all have rays, the weights come to about 1.
vec4 bin_share(uint probe, uint bin) {
    vec4 light = unpack_bin(arriving.at[probe * BASE_BINS + bin]);
    return vec4(light.rgb, 1.0) * (sign(light.w) * 4.0 / BASE_BINS);
}

vec4 bin_irradiance(uint probe, vec3 normal) {
    vec4 sum = vec4(0.0);
    [[unroll]] for (uint bin = 0; bin < BASE_BINS; bin++) {
        float cosine = dot(base_bin_direction(bin), normal);
        if (cosine > 0.0) sum += cosine * bin_share(probe, bin);
    }
    return sum;
}

vec4 tile_irradiance(uint probe, vec3 normal) {
    vec2 fraction;
    uint texel = probe * TILE_SIDE * TILE_SIDE + first_texel(normal, TILE_SIDE, fraction);
    vec4 top = mix(unpack_premultiplied(tiles.at[texel]), unpack_premultiplied(tiles.at[texel + 1]), fraction.x);
    texel += TILE_SIDE;
    vec4 bottom = mix(unpack_premultiplied(tiles.at[texel]), unpack_premultiplied(tiles.at[texel + 1]), fraction.x);
    return mix(top, bottom, fraction.y);
}

float probe_weight(float deposits) {
    return MERGE_WEIGHT == MERGE_WEIGHT_NONE ? sign(deposits) : deposits;
}

vec4 probe_irradiance(uint probe, vec3 normal) {
#if IRRADIANCE == IRRADIANCE_GRADIENT
    Gradient gradient = gradients.at[probe];
    return vec4(gradient.light.rgb * max(dot(gradient.slope, vec4(normal, 1.0)), 0.0), gradient.light.w);
#else
    vec4 light = IRRADIANCE == IRRADIANCE_TILES ? tile_irradiance(probe, normal) : bin_irradiance(probe, normal);
    return light * probe_weight(probes[0].at[probe].deposits);
#endif
}

// What the cache's probe at a point had gathered by the last frame. A new probe has nothing yet.
vec4 cached_irradiance(vec3 position, vec3 normal) {
    uint probe = probe_at(position, cache_kind_at(position, normal));
    return probe == NO_PROBE || probes[0].at[probe].deposits == 0.0 ? vec4(0.0) : probe_irradiance(probe, normal);
}
