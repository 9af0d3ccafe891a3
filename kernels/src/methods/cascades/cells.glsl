// The cache as plain cells. Each has a sum of light and of rays: in layer 0 from earlier frames, and in each
// further layer from one round of this frame's rays.

#include "methods/cascades/rays.glsl"
#include "methods/cascades/table.glsl"

uint cell_sum_index(uint layer, uint cell) {
    return layer * capacities[CELLS] + cell;
}

// A ray's premultiplied light, with what its hit reflects of the cell there, as of a layer.
// `stand_in` serves if the hit has no cell.
vec4 light_with_cache(uint ray, uint layer, uint stand_in) {
    Ray traced = rays.at[ray];
    vec4 sum = vec4(0.0);
#if SECOND_RAY && CACHE_CELLS
    uint cell = probe_of(cache_handles.at[ray]);
    if (cell == NO_PROBE) cell = stand_in;
    if (cell != NO_PROBE) sum = cell_sums.at[cell];
    if (cell != NO_PROBE && layer > 0) sum += cell_sums.at[cell_sum_index(layer, cell)];
#endif
    return ray_light(traced) + vec4(hit_albedo(traced) * divide_by_weight(sum), 0.0);
}
