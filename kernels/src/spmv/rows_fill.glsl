// Moves the samples that name a column to the front of their row.

#include "spmv/samples.glsl"

void run(uint row) {
    uint length = 0;
    for (uint i = 0; i < samples_per_row; i++) {
        uint column = samples.at[sample_slot(row, i)];
        if (column < NO_COLUMN) entries.at[row * samples_per_row + length++] = Entry(column, 1.0 / samples_per_row);
    }
    lengths.at[row] = length;
}
