// Adds keys to the build's hash tables.

#include "methods/hierarchical/nodes.glsl"

// The key's slot. If there is none, `overflows.at[table]` is set, and the build starts again with more room.
uint claim(Array_uint64_t_ keys, uint slots, uint64_t key, uint table) {
    uint first = home_slot(key, slots);
    for (uint slot = first; slot < first + MAX_RUN; slot++) {
        uint64_t found = keys.at[slot];
        // A key is written once, so one that has been read whole is final.
        if (uint(found) == 0 || found >> 32 == 0) found = atomicCompSwap(keys.at[slot], uint64_t(0), key);
        if (found == 0 || found == key) return slot;
    }
    overflows.at[table] = 1;
    return NO_SLOT;
}

uint claim_node(Node node) {
    return claim(node_keys, node_slots, key_of(node), 0);
}

// A ray adds this much to a link, which leaves room for parts of a ray.
const uint RAY_WEIGHT = 16;

// A full table is slow, and its build is given up anyway.
bool has_overflowed() {
    return overflows.at[0] + overflows.at[1] != 0;
}

void add_link(uint to, uint from, uint weight) {
    if (to == NO_SLOT || from == NO_SLOT || weight == 0) return;
    uint slot = claim(link_keys, link_slots, packUint2x32(uvec2(from, to + 1)), 1);
    if (slot != NO_SLOT) atomicAdd(link_weights.at[slot], weight);
}

// Of its rays, for a patch to count as under open sky.
const float EXPOSED_SHARE = 0.25;

bool has_buried_backs(uint slot) {
    return 4 * tallies.at[slot].scouts_buried > 3 * tallies.at[slot].scouts.y;
}

const float BAND_OCTAVES = 4.0;

// 0 for no light; else from 1, for the brightest in the scene, to 7.
uint band_of(uint brightness) {
    float octaves_less = log2(uintBitsToFloat(brightest.at[0])) - log2(uintBitsToFloat(brightness));
    return brightness == 0 ? 0 : 1 + uint(clamp(octaves_less / BAND_OCTAVES, 0.0, 6.0));
}

// The cluster of this role and level around a patch.
Node cluster_of(Node member, uint slot, uint role, uint level) {
    uvec2 scouts = tallies.at[slot].scouts;
    uint open_scouts = scouts.x + (has_buried_backs(slot) ? 0 : scouts.y);
    uint setting = open_scouts == 0 ? 2 : uint(float(tallies.at[slot].scouts_escaped) > EXPOSED_SHARE * float(open_scouts));
    setting |= band_of(tallies.at[slot].brightness) << 2;
    return Node(member.cell >> level - member.level, level, member.side, role, split_clusters * setting);
}
