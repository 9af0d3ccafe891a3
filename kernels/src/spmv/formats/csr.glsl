// LANES lanes stride over each row.

#include "spmv/numbers.glsl"
#include "spmv/row_lanes.glsl"

void run(uint group, uint) {
    uint row = shared_row(group);
    uint end = row_starts.at[min(row + 1, row_count)];
    Sum sum = Sum(0.0);
    for (uint first = row_starts.at[min(row, row_count)] + row_lane(); first < end; first += UNROLL * LANES) {
        // Past the row's end a lane loads its last entry again: without a branch, all loads are in flight at once.
        [[unroll]] for (uint i = 0; i < UNROLL; i++) {
            uint entry = min(first + i * LANES, end - 1);
            Real value = values.at[entry];
            sum += (entry == first + i * LANES ? value : Real(0.0)) * load_x(columns.at[entry]);
        }
    }
    sum = sum_over_row(sum);
    if (row_lane() == 0 && row < row_count) store_y(row, sum);
}
