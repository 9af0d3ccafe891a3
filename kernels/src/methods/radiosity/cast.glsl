// A few of one voxel's rays: each records the solid voxel whose front it hits.

#include "methods/radiosity/rays.glsl"
#include "spmv/samples.glsl"

void run(uint index) {
    // Neighbouring threads take neighbouring rows, whose rays then have one elevation and similar lengths.
    index += first_thread;
    uint row = index / (BAND * threads_per_row) * BAND + index % BAND;
    if (row >= row_count) return;
    RaySource source = ray_source(first_row + row);

    // A thread's rays lie in equal sectors of azimuth. All threads take those in one order, so that their rays
    // run side by side and read the same cache lines.
    uint first = index / BAND % threads_per_row * RAYS_PER_THREAD;
    const uint sector_bits = 0xFFFFFFFFu / RAYS_PER_THREAD + 1;
    uint first_sector = azimuth_bits(source, first) / sector_bits;
    for (uint sector = 0; sector < RAYS_PER_THREAD; sector++) {
        uint number = first + bitfieldReverse((sector - first_sector) * sector_bits);
        if (number >= rays) continue;
        vec3 direction = matrix_direction(source, number);
        VoxelHit hit;
        bool has_hit = trace_voxels(source.origin, direction, hit);
        samples.at[sample_slot(row, number)] = !has_hit ? SKY : dot(direction, hit.normal) < 0.0 ? hit.solid : BACK_FACE;
    }
}
