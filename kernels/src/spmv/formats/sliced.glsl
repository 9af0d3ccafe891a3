// Sums the slices that `slices.rs` lays out. LANES sets of lanes share a slice, and take its steps in turns.

#include "spmv/numbers.glsl"

const uint USED_LANES = SLICE_BLOCKS * BLOCK_WIDTH;

// What this lane has summed for each row of its block row.
Sum sums[BLOCK_HEIGHT];

uint first_column(uvec4 slice, uint number, uint first_row) {
#if COMPRESSED
    // A narrow index is shifted to the top of its word, and back down with its sign.
    uint is_narrow = slice.w;
    int offset = int(indices.at[slice.y + (number >> is_narrow)] << 16 * (~number & is_narrow)) >> 16 * is_narrow;
    // Padding points at the diagonal, which a tall matrix may not have.
    return min(first_row + offset, column_count - BLOCK_WIDTH);
#else
    return indices.at[slice.y + number];
#endif
}

// Past the slice's end a lane loads its last step again: without a branch, all loads are in flight at once.
void add_steps(uvec4 slice, uint slice_lane, uint first_row, uint first_step, bool may_overrun) {
    [[unroll]] for (uint i = 0; i < UNROLL; i++) {
        uint step = may_overrun ? min(first_step + i, slice.z - 1) : first_step + i;
        uint column = first_column(slice, step * SLICE_BLOCKS + slice_lane / BLOCK_WIDTH, first_row);
        Sum factor = load_x(column + slice_lane % BLOCK_WIDTH) * Real(step == first_step + i);
        [[unroll]] for (uint row = 0; row < BLOCK_HEIGHT; row++) {
            sums[row] += values.at[slice.x + slice_lane + (step * BLOCK_HEIGHT + row) * USED_LANES] * factor;
        }
    }
}

#if LANES * BLOCK_WIDTH > 1
// The odd length spreads a block's rows over the banks.
shared Sum shares[BLOCK_HEIGHT][GROUP_SIZE + 1];
#endif

void run(uint group, uint lane) {
    uint slice_lane = lane % SLICE_LANES, turn = lane / SLICE_LANES % LANES;
    uint slice_number = group * (GROUP_SIZE / SLICE_LANES / LANES) + lane / (SLICE_LANES * LANES);
    uint place = slice_number * SLICE_BLOCKS + slice_lane / BLOCK_WIDTH, first_row = 0;
    bool is_used = slice_lane < USED_LANES && place < row_count / BLOCK_HEIGHT;
    [[unroll]] for (uint row = 0; row < BLOCK_HEIGHT; row++) sums[row] = Sum(0.0);
    if (is_used) {
        uvec4 slice = slices.at[slice_number];
        first_row = (SORTED != 0 ? order.at[place] : place) * BLOCK_HEIGHT;
        uint step = turn * UNROLL;
        [[dont_unroll]] for (; step + UNROLL <= slice.z; step += LANES * UNROLL) {
            add_steps(slice, slice_lane, first_row, step, false);
        }
        if (UNROLL > 1 && step < slice.z) add_steps(slice, slice_lane, first_row, step, true);
    }

#if LANES * BLOCK_WIDTH > 1
    [[unroll]] for (uint row = 0; row < BLOCK_HEIGHT; row++) shares[row][lane] = sums[row];
    barrier();
    if (!is_used || turn > 0) return;
    uint first_lane = lane - slice_lane % BLOCK_WIDTH;
    for (uint row = slice_lane % BLOCK_WIDTH; row < BLOCK_HEIGHT; row += BLOCK_WIDTH) {
        Sum sum = Sum(0.0);
        [[unroll]] for (uint i = 0; i < LANES * BLOCK_WIDTH; i++) {
            sum += shares[row][first_lane + i / BLOCK_WIDTH * SLICE_LANES + i % BLOCK_WIDTH];
        }
        store_y(first_row + row, sum);
    }
#else
    [[unroll]] for (uint row = 0; row < BLOCK_HEIGHT; row++) if (is_used) store_y(first_row + row, sums[row]);
#endif
}
