// The article's product: a group strides over one row, then adds up its lanes in a shared-memory tree.

#include "spmv/numbers.glsl"

#if DOUBLE
#define Entry DoubleEntry
#define weight_of(entry) packDouble2x32(entry.weight)
#else
#define weight_of(entry) entry.weight
#endif

shared Sum partial_sums[GROUP_SIZE];

void run(uint row, uint lane) {
    Sum sum = Sum(0.0);
    uint length = lengths.at[row];
    for (uint i = lane; i < length; i += GROUP_SIZE) {
        Entry entry = entries.at[row * row_budget + i];
        sum += weight_of(entry) * load_x(entry.column);
    }
    partial_sums[lane] = sum;
    [[unroll]] for (uint half_width = GROUP_SIZE / 2; half_width > 0; half_width /= 2) {
        barrier();
        if (lane < half_width) partial_sums[lane] += partial_sums[lane + half_width];
    }
    if (lane == 0) store_y(first_row + row, partial_sums[0]);
}
