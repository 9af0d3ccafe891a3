// One ray of the matrix: records the solid voxel whose front it hits.

#include "methods/radiosity/rays.glsl"
#include "spmv/samples.glsl"

void run(uint index) {
    uint slot = first_slot + index;
    uint row = slot / (BAND * samples_per_row) * BAND + slot % BAND;
    if (row >= row_count) return;
    vec3 origin, direction;
    matrix_ray(first_row + row, slot / BAND % samples_per_row, origin, direction);
    VoxelHit hit;
    samples.at[slot] = !trace_voxels(origin, direction, hit) ? SKY : dot(direction, hit.normal) < 0.0 ? hit.solid : BACK_FACE;
}
