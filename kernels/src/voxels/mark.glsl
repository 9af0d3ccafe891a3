// Marks every voxel that a triangle crosses.

#include "voxels/fragments.glsl"

void visit(Fragment fragment) {
    reverse_map.at[voxel_index(fragment.cell)] = 1;
}
