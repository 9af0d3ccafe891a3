// A voxel has one normal, so one fragment decides which side it shows: an emitter if there is one, else the
// largest. The maximum does not depend on the order of the writers.

#include "voxels/fragments.glsl"

void visit(Fragment fragment) {
    uint rank = floatBitsToUint(fragment.area) | uint(fragment.surface.emission != vec3(0.0)) << 31;
    atomicMax(tallies.at[reverse_map.at[voxel_index(fragment.cell)]].winner, uint64_t(rank) << 32 | fragment.triangle);
}
