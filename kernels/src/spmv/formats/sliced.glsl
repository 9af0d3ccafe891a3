// LANES lanes sum each row of a slice, as `slices.rs` lays it out.

#include "spmv/numbers.glsl"

uint slice_column(uvec4 slice, uint number, uint block_row) {
#if COMPRESSED
    // A narrow index is shifted to the top of its word, and back down with its sign.
    uint is_narrow = slice.w;
    int offset = int(indices.at[slice.y + (number >> is_narrow)] << 16 * (~number & is_narrow)) >> 16 * is_narrow;
    // Padding points at the diagonal, which a tall matrix may not have.
    return min(block_row + offset, column_count - RUN);
#else
    return indices.at[slice.y + number];
#endif
}

// The lane's share of a row: every LANES-th stretch of UNROLL runs.
Sum sum_share(uint place, uint block_row, uint share) {
    uvec4 slice = slices.at[place / SLICE_ROWS];
    uint first_number = place / BLOCK_ROWS - place / SLICE_ROWS * SLICE_ROWS / BLOCK_ROWS;
    uint first_value = slice.x + place % SLICE_ROWS, steps = slice.z;
    Sum sum = Sum(0.0);
    for (uint first = share * UNROLL; first < steps; first += LANES * UNROLL) {
        // Past the row's end a lane loads its last run again: without a branch, all loads are in flight at once.
        [[unroll]] for (uint i = 0; i < UNROLL; i++) {
            uint step = min(first + i, steps - 1);
            uint column = slice_column(slice, first_number + step * SLICE_BLOCKS, block_row);
            [[unroll]] for (uint j = 0; j < RUN; j++) {
                Real value = values.at[first_value + (step * RUN + j) * SLICE_ROWS];
                sum += (step == first + i ? value : Real(0.0)) * load_x(column + j);
            }
        }
    }
    return sum;
}

#if LANES > 1
shared Sum shares[GROUP_SIZE];
#endif

void run(uint group, uint lane) {
    // A row's lanes are a slice apart, so that neighbouring lanes still load neighbouring values.
    uint share = lane / SLICE_ROWS % LANES;
    uint place = group * (GROUP_SIZE / LANES) + lane / (SLICE_ROWS * LANES) * SLICE_ROWS + lane % SLICE_ROWS;
    uint loaded_place = min(place, row_count - 1), block = loaded_place / BLOCK_ROWS;
    uint block_row = (SORTED != 0 ? order.at[block] : block) * BLOCK_ROWS;
    Sum sum = sum_share(loaded_place, block_row, share);
#if LANES > 1
    shares[lane] = sum;
    barrier();
    if (share > 0) return;
    [[unroll]] for (uint i = 1; i < LANES; i++) sum += shares[lane + i * SLICE_ROWS];
#endif
    if (place < row_count) store_y(block_row + place % BLOCK_ROWS, sum);
}
