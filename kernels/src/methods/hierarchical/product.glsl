// The rows of one role, with LANES threads to each. A cluster's sum is what it sends on; a patch's is its new light.

#include "maths/packing.glsl"
#include "methods/hierarchical/entries.glsl"

void run(uint group, uint) {
    uint thread = group * GROUP_SIZE + gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint row = first_row + thread / LANES;
    vec3 sum = vec3(0.0);
    if (row < end_row) {
        uint end = row_starts.at[row + 1];
        for (uint i = row_starts.at[row] + thread % LANES; i < end; i += LANES) {
            uint entry = entries.at[i];
            sum += entry_weight(entry) * unpack_light(sent.at[entry_node(entry)]);
        }
    }
    [[unroll]] for (uint step = 1; step < LANES; step *= 2) sum += subgroupShuffleXor(sum, step);
    if (row >= end_row || thread % LANES != 0) return;
    sum *= row_scales.at[row];
#if OF_PATCHES
    uvec2 fixed_light = patches.at[row].fixed_light;
    sum += light_scale * unpack_light(fixed_light);
    // Overshooting away from the light of two bounces ago is Chebyshev's iteration in its limit. A patch whose
    // light has just gone out would overshoot to below zero.
    vec3 light = max(mix(unpack_light(older.at[row]), sum, overshoot), 0.5 * sum);
    older.at[row] = pack_light(light, float(fixed_light.y >> 24) / 255.0);
#else
    sent.at[row] = pack_light(sum, 1.0);
#endif
}
