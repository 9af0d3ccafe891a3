// Casts a random one of the matrix's rays by DDA too, and counts it if the hits differ.

#include "methods/radiosity/rays.glsl"

void run(uint index) {
    uvec2 pick = hash(uvec4(index, seed, 1, 0)).xy % uvec2(solid_count, rays);
    RaySource source = ray_source(pick.x);
    vec3 origin = source.origin, direction = matrix_direction(source, pick.y);
    uint voxel;
    VoxelHit hit;
    bool has_walked = traverse_dda(voxel_ray(origin, direction), voxel), has_hit = trace_voxels(origin, direction, hit);
    if (has_walked != has_hit || (has_hit && solid_in(voxel) != hit.solid)) atomicAdd(differing.at[0], 1);
}
