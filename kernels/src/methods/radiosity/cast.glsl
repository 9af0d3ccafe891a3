// A few of one voxel's rays: each records the solid voxel whose front it hits.

#include "methods/radiosity/rays.glsl"
#include "spmv/samples.glsl"

void run(uint index) {
    // Neighbouring threads take neighbouring rows, whose rays then have one elevation and similar lengths.
    index += first_thread;
    uint row = index / (BAND * threads_per_row) * BAND + index % BAND;
    if (row >= row_count) return;
    RaySource source = ray_source(first_row + row);

    uint first = index / BAND % threads_per_row * RAYS_PER_THREAD;
    for (uint number = first; number < min(first + RAYS_PER_THREAD, rays); number++) {
        vec3 direction = matrix_direction(source, number);
        VoxelHit hit;
        bool has_hit = trace_voxels(source.origin, direction, hit);
        samples.at[sample_slot(row, number)] = !has_hit ? SKY : dot(direction, hit.normal) < 0.0 ? hit.solid : BACK_FACE;
    }
}
