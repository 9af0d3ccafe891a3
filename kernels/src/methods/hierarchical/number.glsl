// Numbers the nodes by role and base cell, so that neighbours in space are neighbours in memory. The first run
// counts each bucket, and after a prefix sum the second hands out its numbers.

#include "methods/hierarchical/nodes.glsl"

void run(uint slot) {
    if (node_keys.at[slot] == 0) return;
    Node node = node_of(node_keys.at[slot]);
    uint bucket = node.role * grid.size.x * grid.size.y * grid.size.z + voxel_index(node.cell << node.level >> MAX_DEPTH);
    numbers.at[slot] = atomicAdd(buckets.at[bucket], 1);
}
