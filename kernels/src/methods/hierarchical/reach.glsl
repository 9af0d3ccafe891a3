// The part of a patch that the cameras' paths reach, as a box. The rest is behind something or beyond a wall.

#include "methods/hierarchical/nodes.glsl"

// Of a patch's side.
const float REACH_STEPS = 65535.0;

// With fewer, the box says too little, and the patch is kept whole.
const uint MIN_HITS = 8;

vec3 place_within(Node member, vec3 position) {
    return clamp(ldexp(fine_place(position), ivec3(-int(member.level))) - vec3(member.cell), 0.0, 1.0);
}

void extend_reach(uint slot, Node member, vec3 position) {
    uvec3 high = uvec3(place_within(member, position) * REACH_STEPS), low = uint(REACH_STEPS) - high;
    Reach known = reaches.at[slot];
    for (uint axis = 0; axis < 3; axis++) {
        if (known.high[axis] < high[axis]) atomicMax(reaches.at[slot].high[axis], high[axis]);
        if (known.low[axis] < low[axis]) atomicMax(reaches.at[slot].low[axis], low[axis]);
    }
    atomicAdd(reaches.at[slot].hits, 1);
}

bool is_out_of_reach(uint slot, Node member, vec3 position) {
    Reach reach = reaches_at(slot);
    if (reach.hits < MIN_HITS) return false;
    vec3 low = 1.0 - vec3(reach.low) / REACH_STEPS, high = vec3(reach.high) / REACH_STEPS, within = place_within(member, position);
    // The box of n points falls short by about 1 / n of its size at each end.
    vec3 slack = 2.0 * (high - low) / float(reach.hits) + 0.002;
    return any(lessThan(within, low - slack)) || any(greaterThan(within, high + slack));
}
