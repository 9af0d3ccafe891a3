// A lane sums each row of a slice, as `slices.rs` lays it out.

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

void run(uint group, uint lane) {
    uint place = group * GROUP_SIZE + lane;
    if (place >= row_count) return;
    uvec4 slice = slices.at[place / SLICE_ROWS];
    uint block = place / BLOCK_ROWS;
    uint block_row = (SORTED != 0 ? order.at[block] : block) * BLOCK_ROWS;
    uint first_number = block - place / SLICE_ROWS * SLICE_ROWS / BLOCK_ROWS;
    uint first_value = slice.x + place % SLICE_ROWS, steps = slice.z;
    Sum sum = Sum(0.0);
    for (uint first = 0; first < steps; first += UNROLL) {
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
    store_y(block_row + place % BLOCK_ROWS, sum);
}
