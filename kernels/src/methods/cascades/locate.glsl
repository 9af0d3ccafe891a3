// Which probes serve a point of a surface, and the irradiance that they hold.

#include "maths/packing.glsl"
#include "methods/cascades/table.glsl"

// Probes at ray hits get few rays, so they are this many levels coarser.
const uint CACHE_LEVELS = 2;

// Rays hit the surfaces beside the camera no more densely than those at the median depth, which have this level.
const uint FINEST_CACHED_LEVEL = 2;

// A point's level of detail, and the weight with which the next level is blended in.
uint level_at(vec3 position, out float next_weight) {
    float bands = clamp(log2(max(max_of(abs(position - lens.position)) / base_radius, 1e-9)) + lod_bias, -0.9, 60.0);
    float into_overlap = fract(bands) - (1.0 - lod_overlap);
    next_weight = into_overlap > 0.0 ? into_overlap / lod_overlap : 0.0;
    return uint(floor(bands) + 1.0);
}

uint kind_at(uint level, vec3 normal) {
    return make_kind(level, sided_probes != 0 ? nearest_face(normal) : 0);
}

uint cache_kind_at(vec3 position, vec3 normal) {
    float unused;
    return kind_at(max(level_at(position, unused), FINEST_CACHED_LEVEL) + CACHE_LEVELS, normal) | CACHE_KIND;
}

// In cascade 0.
float spacing_of(uint kind) {
    return ldexp(base_spacing, int(level_of(kind)));
}

ivec3 cell_at(vec3 position, uint kind) {
    return ivec3(floor(position / spacing_of(kind)));
}

// Irradiance over pi, premultiplied by the share of the hemisphere that the probe has rays for.
vec4 tile_irradiance(uint probe, vec3 normal) {
    vec2 place = (to_octahedron(normal) * 0.5 + 0.5) * (TILE_SIDE - 1);
    uvec2 first = min(uvec2(place), TILE_SIDE - 2);
    vec2 fraction = place - vec2(first);
    uint texel = (probe * TILE_SIDE + first.y) * TILE_SIDE + first.x;
    vec4 top = mix(unpack_premultiplied(tiles.at[texel]), unpack_premultiplied(tiles.at[texel + 1]), fraction.x);
    texel += TILE_SIDE;
    vec4 bottom = mix(unpack_premultiplied(tiles.at[texel]), unpack_premultiplied(tiles.at[texel + 1]), fraction.x);
    return mix(top, bottom, fraction.y);
}
