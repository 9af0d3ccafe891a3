// LANES neighbouring lanes of a subgroup share each row.

// Only this numbering puts neighbouring lanes in one subgroup on every device.
uint group_lane() { return gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID; }

uint shared_row(uint group) { return group * (GROUP_SIZE / LANES) + group_lane() / LANES; }

uint row_lane() { return group_lane() % LANES; }

Sum sum_over_row(Sum sum) {
    [[unroll]] for (uint gap = LANES / 2; gap > 0; gap /= 2) sum += subgroupShuffleXor(sum, gap);
    return sum;
}
