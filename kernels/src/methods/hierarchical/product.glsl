// The rows of one role, with LANES threads to each. A cluster's sum is what it sends on; a patch's is its new light.

#define Sum vec3
#include "maths/packing.glsl"
#include "methods/hierarchical/entries.glsl"
#include "rest/change.glsl"
#include "spmv/row_lanes.glsl"

// Entries that a thread asks for at once, so that their waits overlap.
const uint BATCH = 4;

void run(uint group, uint) {
    uint row = min(first_row + shared_row(group), end_row - 1);
    bool is_spare = first_row + shared_row(group) != row;
    uint end = is_spare ? 0 : row_starts.at[row + 1];
    float scale = row_scales.at[row];
#if OF_PATCHES
    uvec2 fixed_light = patches.at[row].fixed_light, old_light = older.at[row];
#endif
    vec3 sum = vec3(0.0);
    for (uint first = row_starts.at[row] + row_lane(); first < end; first += BATCH * LANES) {
        uint batch[BATCH];
        [[unroll]] for (uint i = 0; i < BATCH; i++) batch[i] = entries_at(min(first + i * LANES, end - 1));
        [[unroll]] for (uint i = 0; i < BATCH; i++) {
            sum += (first + i * LANES < end ? entry_weight(batch[i]) : 0.0) * unpack_light(sent_at(entry_node(batch[i])));
        }
    }
    sum = scale * sum_over_row(sum);
    if (is_spare || row_lane() != 0) return;
#if OF_PATCHES
    sum += light_scale * unpack_light(fixed_light);
    // Chebyshev's iteration overshoots away from the light of two bounces ago. A patch whose light has just gone
    // out would overshoot to below zero.
    vec3 light = max(mix(unpack_light(old_light), sum, overshoot), 0.5 * sum);
    // The channels are stored to the precision of the largest.
    note_step(light - unpack_light(old_light), vec3(max_of(light)));
    older.at[row] = pack_light(light, float(fixed_light.y >> 24) / 255.0);
#else
    sent.at[row] = pack_light(sum, 1.0);
#endif
}
