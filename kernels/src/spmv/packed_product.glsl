// LANES lanes share each row: they load its entries in quads, and add up by subgroup shuffles.

vec3 term(uint entry) {
    uint light = x.at[entry & 0xFFFFFFu];
    float scale = uintBitsToFloat(light >> 24 << 23) * float(entry >> 24);
    return vec3(light & 0xFFu, light >> 8 & 0xFFu, light >> 16 & 0xFFu) * scale;
}

void run(uint group, uint) {
    // Only this numbering puts neighbouring lanes in one subgroup on every device.
    uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint row = (group * GROUP_SIZE + lane) / LANES;
    uint end = starts.at[min(row + 1, row_count)];
    vec3 sum = vec3(0.0);
    for (uint i = starts.at[min(row, row_count)] + lane % LANES; i < end; i += LANES) {
        uvec4 quad = quads.at[i];
        sum += term(quad.x) + term(quad.y) + term(quad.z) + term(quad.w);
    }
    [[unroll]] for (uint gap = LANES / 2; gap > 0; gap /= 2) sum += subgroupShuffleXor(sum, gap);
    if (lane % LANES == 0 && row < row_count) y.at[first_row + row] = vec4(sum * sample_weight, 0.0);
}
