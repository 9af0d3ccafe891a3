// The article's product: a group strides over one row, then adds up its lanes in a shared-memory tree.

shared vec3 partial_sums[GROUP_SIZE];

void run(uint row, uint lane) {
    vec3 sum = vec3(0.0);
    uint length = lengths.at[row];
    for (uint i = lane; i < length; i += GROUP_SIZE) {
        Entry entry = entries.at[row * row_budget + i];
        sum += entry.weight * x.at[entry.column].rgb;
    }
    partial_sums[lane] = sum;
    [[unroll]] for (uint half_width = GROUP_SIZE / 2; half_width > 0; half_width /= 2) {
        barrier();
        if (lane < half_width) partial_sums[lane] += partial_sums[lane + half_width];
    }
    if (lane == 0) y.at[first_row + row] = vec4(partial_sums[0], 0.0);
}
