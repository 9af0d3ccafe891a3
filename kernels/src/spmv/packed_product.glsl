// LANES lanes share each row: they load its entries in quads, and add up by subgroup shuffles.

#define Sum vec3
#include "spmv/row_lanes.glsl"

vec3 term(uint entry) {
    uint light = x_at(entry & 0xFFFFFFu);
    float scale = uintBitsToFloat(light >> 24 << 23) * float(entry >> 24);
    return vec3(light & 0xFFu, light >> 8 & 0xFFu, light >> 16 & 0xFFu) * scale;
}

void run(uint group, uint) {
    uint row = shared_row(group);
    uint end = starts_at(min(row + 1, row_count));
    vec3 sum = vec3(0.0);
    for (uint i = starts_at(min(row, row_count)) + row_lane(); i < end; i += LANES) {
        uvec4 quad = quads_at(i);
        sum += term(quad.x) + term(quad.y) + term(quad.z) + term(quad.w);
    }
    sum = sum_over_row(sum);
    if (row_lane() == 0 && row < row_count) y.at[first_row + row] = vec4(sum * sample_weight, 0.0);
}
