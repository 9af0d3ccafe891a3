// How often the cameras' paths meet each side of each base cell.

#include "methods/hierarchical/look.glsl"

void visit(Surface surface, uint weight) {
    ivec3 cell = ivec3(floor(to_grid(surface.position)));
    if (in_grid(cell)) atomicAdd(surveys.at[6 * voxel_index(cell) + side_of(surface)].looks, weight);
}
