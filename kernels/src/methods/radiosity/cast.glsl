// One ray of the matrix: records the solid voxel whose front it hits.

#include "methods/radiosity/rays.glsl"
#include "spmv/samples.glsl"

void run(uint index) {
    uint slot = first_slot + index;
    uint row = slot / (BAND * samples_per_row) * BAND + slot % BAND;
    if (row >= row_count) return;
    VoxelRay ray = matrix_ray(first_row + row, slot / BAND % samples_per_row);

    ivec3 cell;
#ifdef SAFE_STEP
    bool has_hit = traverse_sdf(ray, cell);
#else
    bool has_hit = traverse_dda(ray, cell);
#endif
    uint column = SKY;
    if (has_hit) {
        uint voxel = voxel_index(cell);
        column = dot(ray.direction, texel_normal(volume.at[voxel])) < 0.0 ? reverse_map.at[voxel] : BACK_FACE;
    }
    samples.at[slot] = column;
}
