// Nodes: patches, and the clusters that send or receive their far light. Each is a cube of an octree over the
// base grid, and one of six sides. A hash table gives each a slot.

#include "maths/lattice.glsl"
#include "maths/packing.glsl"
#include "voxels/grid.glsl"

const uint NO_SLOT = 0xFFFFFFFFu;

// A table at most half full hardly ever has a longer run. If it does, it counts as full.
const uint MAX_RUN = 96;

// In the order in which nodes are numbered.
const uint PATCH = 0, SOURCE = 1, RECEIVER = 2;

struct Node {
    // In cubes of its own size, whose side is 2^level of the finest.
    ivec3 cell;
    uint level;
    uint side;
    uint role;
    // Clusters keep surfaces apart that are under open sky (1), inside solids (2), or in other bands of
    // direct light (times 4).
    uint setting;
};

uint64_t key_of(Node node) {
    uvec3 bits = uvec3(node.cell) & 0xFFFFu;
    uint kind = node.level | node.side << 4 | node.role << 7 | node.setting << 9 | 1 << 14;
    return packUint2x32(uvec2(bits.x | bits.y << 16, bits.z | kind << 16));
}

Node node_of(uint64_t key) {
    uvec2 words = unpackUint2x32(key);
    uint kind = words.y >> 16;
    return Node(ivec3(words.x & 0xFFFFu, words.x >> 16, words.y & 0xFFFFu), kind & 15, kind >> 4 & 7, kind >> 7 & 3, kind >> 9 & 31);
}

// A table has MAX_RUN slots beyond those that this gives.
uint home_slot(uint64_t key, uint slots) {
    uvec2 words = unpackUint2x32(key);
    uint mixed = (words.x ^ words.x >> 15) * 0x85EBCA6Bu + words.y * 0x9E3779B9u, high, low;
    umulExtended((mixed ^ mixed >> 13) * 0xC2B2AE35u, slots - MAX_RUN, high, low);
    return high;
}

struct Search {
    uint64_t key;
    uint slot;
    uint64_t found;
};

Search start_search(Node node) {
    uint64_t key = key_of(node);
    uint slot = home_slot(key, node_slots);
    return Search(key, slot, node_keys.at[slot]);
}

uint finish_search(Search search) {
    for (uint run = 1; run < MAX_RUN && search.found != search.key && search.found != 0; run++) {
        search.found = node_keys.at[++search.slot];
    }
    return search.found == search.key ? search.slot : NO_SLOT;
}

uint find_node(Node node) {
    return finish_search(start_search(node));
}

// In the finest cubes.
vec3 fine_place(vec3 position) {
    return clamp(to_grid(position), -1.0, 256.0) * float(1 << MAX_DEPTH);
}

// Each base cell has four bits for each side: how often its patches are halved.
uint patch_level(vec3 place, uint side) {
    ivec3 base_cell = ivec3(floor(place)) >> MAX_DEPTH;
    return MAX_DEPTH - (in_grid(base_cell) ? depths.at[voxel_index(base_cell)] >> 4 * side & 15 : 0);
}

Node patch_at(vec3 place, uint side) {
    uint level = patch_level(place, side);
    return Node(ivec3(floor(place)) >> level, level, side, PATCH, 0);
}

// In scene units.
float side_of_level(uint level) {
    return ldexp(grid.voxel_size, int(level) - MAX_DEPTH);
}
