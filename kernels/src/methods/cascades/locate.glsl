// Which probes serve a point of a surface.

#include "maths/packing.glsl"
#include "methods/cascades/table.glsl"

// Rays hit the surfaces beside the camera no more densely than those at the median depth, which have this level.
const uint FINEST_CACHED_LEVEL = 2;

// A point's level of detail, and the weight with which the next level is blended in.
uint level_at(vec3 position, out float next_weight) {
    float bands = clamp(log2(max(max_of(abs(position - lens.position)) / base_radius, 1e-9)) + lod_bias, -0.9, 60.0);
    // The finest level's band reaches the camera, and the blend must not.
    float into_overlap = fract(bands) - max(1.0 - lod_overlap, bands < 0.0 ? 0.1001 : 0.0);
    next_weight = into_overlap > 0.0 ? into_overlap / (into_overlap + 1.0 - fract(bands)) : 0.0;
    return uint(floor(bands) + 1.0);
}

uint kind_at(uint level, vec3 normal) {
    return make_kind(level, SIDED_PROBES != 0 ? nearest_face(normal) : 0);
}

// Of the probe or cell that caches light there. A cell has light for one normal only.
uint cache_kind_at(vec3 position, vec3 normal) {
    float unused;
    uint level = max(level_at(position, unused), FINEST_CACHED_LEVEL) + cache_levels;
    return CACHE_KIND | (CACHE_CELLS != 0 ? make_kind(level, nearest_face(normal)) | CELLS : kind_at(level, normal));
}

// In cascade 0.
float spacing_of(uint kind) {
    return ldexp(base_spacing, int(level_of(kind)));
}

// In spacings.
vec3 place_at(vec3 position, uint kind) {
    return position * ldexp(1.0 / base_spacing, -int(level_of(kind)));
}

ivec3 cell_at(vec3 position, uint kind) {
    return ivec3(floor(place_at(position, kind)));
}

uint probe_at(vec3 position, uint kind) {
    return find_probe(cell_at(position, kind), kind);
}

// Where cascade 0's interval ends. Each cascade reaches four times as far as the one below.
float first_interval_end(uint kind) {
    return first_interval * spacing_of(kind);
}
