// A group multiplies its part's entries into shared memory, whatever rows they are in. Then a lane sums each row.

#include "spmv/formats/parts.glsl"

shared Sum terms[GROUP_SIZE * UNROLL];
// The sums of UNROLL terms each, by which a long row is summed.
shared Sum bundles[GROUP_SIZE];

void run(uint group, uint lane) {
    Part part = parts.at[group], next = parts.at[group + 1];
    if (part.entry < next.entry) {
        [[unroll]] for (uint i = 0; i < UNROLL; i++) {
            uint entry = min(part.entry + i * GROUP_SIZE + lane, next.entry - 1);
            terms[i * GROUP_SIZE + lane] = values.at[entry] * load_x(columns.at[entry]);
        }
    }
    barrier();
    Sum bundle = Sum(0.0);
    [[unroll]] for (uint i = 0; i < UNROLL; i++) bundle += terms[lane * UNROLL + i];
    bundles[lane] = bundle;
    barrier();

    for (uint row = part.row + lane; row <= next.row; row += GROUP_SIZE) {
        uint term = max(row_starts.at[row], part.entry) - part.entry;
        uint end = (row < next.row ? row_starts.at[row + 1] : next.entry) - part.entry;
        Sum sum = Sum(0.0);
        for (; term < end && term % UNROLL != 0; term++) sum += terms[term];
        for (; term + UNROLL <= end; term += UNROLL) sum += bundles[term / UNROLL];
        for (; term < end; term++) sum += terms[term];
        store_part_sum(group, row, next.row, sum);
    }
}
