// Adds to each split row what the parts before its last one have summed.

#include "spmv/formats/parts.glsl"

void run(uint index) {
    SplitRow split = split_rows.at[index];
    Sum sum = Sum(y.at[split.row]);
    for (uint part = split.first; part < split.end; part++) {
        [[unroll]] for (uint i = 0; i < CHANNELS; i++) channel_of(sum, i) += carries.at[part * CHANNELS + i];
    }
    store_y(split.row, sum);
}
