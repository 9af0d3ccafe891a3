// Sorts each row's samples by column, with Batcher's bitonic network in shared memory.

#include "spmv/samples.glsl"

shared uint keys[KEYS];

void run(uint row, uint lane) {
    for (uint i = lane; i < samples_per_row; i += GROUP_SIZE) keys[i] = samples.at[sample_slot(row, i)];
    barrier();
    // In this form of the network every comparison puts the smaller key first, so missing keys can be skipped.
    for (uint width = 2; width <= KEYS; width *= 2) {
        for (uint gap = width / 2; gap > 0; gap /= 2) {
            for (uint pair = lane; pair < KEYS / 2; pair += GROUP_SIZE) {
                uint low = 2 * pair - (pair & (gap - 1));
                uint high = low ^ (2 * gap == width ? width - 1 : gap);
                if (high >= samples_per_row) continue;
                uint a = keys[low], b = keys[high];
                keys[low] = min(a, b);
                keys[high] = max(a, b);
            }
            barrier();
        }
    }
    for (uint i = lane; i < samples_per_row; i += GROUP_SIZE) samples.at[sample_slot(row, i)] = keys[i];
}
