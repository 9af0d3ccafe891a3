// The sums of a part of the matrix, as `parts.rs` cuts it.

#include "spmv/numbers.glsl"

#if RGB
const uint CHANNELS = 3;
#define channel_of(sum, channel) sum[channel]
#else
const uint CHANNELS = 1;
#define channel_of(sum, channel) sum
#endif

// The row that the next part begins in, or with, goes to this part's carry.
void store_part_sum(uint part, uint row, uint end_row, Sum sum) {
    if (row < end_row) store_y(row, sum);
    else [[unroll]] for (uint i = 0; i < CHANNELS; i++) carries.at[part * CHANNELS + i] = channel_of(sum, i);
}
