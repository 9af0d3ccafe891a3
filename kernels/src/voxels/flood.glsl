// One round of jump flooding: each voxel adopts the nearest seed that it or a voxel `jump` away knows.
// The first round's seeds are the solid voxels, and the last round writes distances.

#include "voxels/grid.glsl"

const uint NO_SEED = 0xFFFFFFFFu;

uint seed_at(ivec3 cell) {
    if (!in_grid(cell)) return NO_SEED;
#if FIRST_ROUND
    return volume.at[voxel_index(cell)] != 0 ? pack_cell(cell) : NO_SEED;
#else
    return seeds.at[voxel_index(cell)];
#endif
}

void run(uint index) {
    ivec3 cell = voxel_cell(index);
    uint nearest = NO_SEED;
    int nearest_square = 1 << 24;
    [[unroll]] for (int i = 0; i < 27; i++) {
        ivec3 offset = ivec3(i % 3, i / 3 % 3, i / 9) - 1;
        if (FACES_ONLY != 0 && abs(offset.x) + abs(offset.y) + abs(offset.z) > 1) continue;
        uint seed = seed_at(cell + jump * offset);
        ivec3 gap = unpack_cell(seed) - cell;
        int square = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
        if (seed != NO_SEED && square < nearest_square) {
            nearest = seed;
            nearest_square = square;
        }
    }
    next_seeds.at[index] = LAST_ROUND != 0 ? floatBitsToUint(sqrt(float(nearest_square))) : nearest;
}
