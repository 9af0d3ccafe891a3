// Sorts each row's samples by column, with Batcher's bitonic network.

#include "spmv/samples.glsl"

#if BY_GROUPS
#define LANES GROUP_SIZE
#define wait_for_lanes() barrier()
shared uint keys[KEYS];

void run(uint row, uint lane) {
#else
#define LANES 1
#define wait_for_lanes()

void run(uint row) {
    const uint lane = 0;
    uint keys[KEYS];
#endif
    for (uint i = lane; i < samples_per_row; i += LANES) keys[i] = samples_at(sample_slot(row, i));
    wait_for_lanes();
    // In this form of the network every comparison puts the smaller key first, so missing keys can be skipped.
    for (uint width = 2; width <= KEYS; width *= 2) {
        for (uint gap = width / 2; gap > 0; gap /= 2) {
            for (uint pair = lane; pair < KEYS / 2; pair += LANES) {
                uint low = 2 * pair - (pair & (gap - 1));
                uint high = low ^ (2 * gap == width ? width - 1 : gap);
                if (high >= samples_per_row) continue;
                uint a = keys[low], b = keys[high];
                keys[low] = min(a, b);
                keys[high] = max(a, b);
            }
            wait_for_lanes();
        }
    }
    for (uint i = lane; i < samples_per_row; i += LANES) samples.at[sample_slot(row, i)] = keys[i];
}
