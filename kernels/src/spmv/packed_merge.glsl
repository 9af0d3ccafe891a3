// Merges each sorted row's equal columns: once to count the entries, and after a prefix sum to write them.

#include "spmv/samples.glsl"

#if WRITING
// A row's lanes each load a quad. Dealing consecutive entries across the lanes makes each gather of x
// touch neighbouring columns, and so fewer cache lines.
uint entry_slot(uint row, uint entry) {
    uint first_quad = starts.at[row] + entry / (4 * LANES) * LANES;
    uint lanes = min(starts.at[row + 1] - first_quad, LANES);
    entry %= 4 * LANES;
    return 4 * (first_quad + entry % lanes) + entry / lanes;
}
#endif

void run(uint row) {
    uint length = 0, count = 0;
    uint column = samples_at(sample_slot(row, 0));
    for (uint i = 1; column < NO_COLUMN; i++) {
        uint next = i < samples_per_row ? samples_at(sample_slot(row, i)) : NO_COLUMN;
        count++;
        if (next == column && count < 255) continue;
#if WRITING
        entries.at[entry_slot(row, length)] = column | count << 24;
#endif
        length++;
        count = 0;
        column = next;
    }
#if !WRITING
    lengths.at[row] = length;
    starts.at[row] = (length + 3) / 4;
#endif
}
