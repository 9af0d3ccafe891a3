// Raises each empty cube of one size to the next, if the eight cubes of its size that cover that one are empty.
// Sizes only grow, and only from `size`, so it does not matter whether a neighbour has been raised yet.

#include "voxels/grid.glsl"
#include "voxels/octants.glsl"

void run(uint voxel) {
    uint entry = reverse_map_at(voxel);
    if (volume_at(voxel) != 0) {
        if (size == 0) octants.at[voxel] = entry | (volume_at(voxel) & 0xFF000000u);
        return;
    }
    // The lowest bit of each octant's three.
    uint growing = 0;
    [[unroll]] for (uint shift = 0; shift < 24; shift += 3) growing |= uint((entry >> shift & 7) == size) << shift;
    if (growing == 0) return;

    ivec3 cell = voxel_cell(voxel);
    int jump = int(cube_reach(size + 1) - cube_reach(size));
    [[unroll]] for (int i = 0; i < 27; i++) {
        ivec3 offset = ivec3(i % 3, i / 3 % 3, i / 9) - 1;
        if (i == 13 || !in_grid(cell + jump * offset)) continue;
        uint neighbour = voxel_index(cell + jump * offset);
        // In the first round, solid voxels are only now getting their entries.
        uint other = size == 0 ? volume_at(neighbour) : reverse_map_at(neighbour);
        [[unroll]] for (int octant = 0; octant < 8; octant++) {
            ivec3 ahead = 1 - 2 * ivec3(octant & 1, octant >> 1 & 1, octant >> 2);
            bool covers = all(greaterThanEqual(offset * ahead, ivec3(0)));
            if (covers && (is_solid(other) || (other >> 3 * octant & 7) < size)) growing &= ~(1u << 3 * octant);
        }
    }
    if (growing != 0) octants.at[voxel] = entry + growing;
}
