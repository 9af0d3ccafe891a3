// Splits triangles into tiles of equal cost, so that one thread never has a whole wall to voxelize.

#include "voxels/footprint.glsl"

void run(uint triangle) {
    uvec2 tiles = footprint_of(triangle).tiles;
    first_tiles.at[triangle] = tiles.x * tiles.y;
}
