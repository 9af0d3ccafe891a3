// One round of light between the cache's cells, along this frame's second rays. Each round adds a bounce.

#include "methods/cascades/cells.glsl"
#include "methods/cascades/sums.glsl"

void run(uint group, uint lane) {
    begin_sums();
    uint index = group * GROUP_SIZE + lane;
    uint cell = index < second_ray_count() ? probe_of(cache_handles.at[continued.at[index]]) : NO_PROBE;
    if (cell != NO_PROBE) {
        // A hit that no first ray has reached is taken to be lit like the ray's origin, which is nearer the truth than black.
        vec4 light = light_with_cache(first_ray_count + index, layer, BOUNCES == BOUNCES_INFINITE ? cell : NO_PROBE);
        add_vector(vector_address(uint64_t(cell_sums), cell_sum_index(layer + 1, cell)), light);
    }
    finish_sums();
}
