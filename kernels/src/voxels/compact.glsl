// Numbers the solid voxels in Morton order, so that neighbours in space are neighbours in memory.
// Each thread has a brick of 4^3 voxels: it counts them, and after a prefix sum it numbers them.

#include "maths/lattice.glsl"
#include "voxels/grid.glsl"

void run(uint brick) {
    ivec3 corner = 4 * morton_cell(brick);
    if (!in_grid(corner)) return;
    uint next = first_solids.at[brick];
    for (uint i = 0; i < 64; i++) {
        ivec3 cell = corner + morton_cell(i);
        if (!in_grid(cell) || reverse_map.at[voxel_index(cell)] == 0) continue;
#if NUMBERING
        reverse_map.at[voxel_index(cell)] = next;
        solids.at[next].cell = pack_cell(cell);
#endif
        next++;
    }
#if !NUMBERING
    first_solids.at[brick] = next;
#endif
}
