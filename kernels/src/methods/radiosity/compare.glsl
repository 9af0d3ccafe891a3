// Casts a random one of the matrix's rays both ways, and counts it if the hits differ.

#include "methods/radiosity/rays.glsl"

void run(uint index) {
    uvec2 pick = hash(uvec4(index, seed, 1, 0)).xy % uvec2(solid_count, rays);
    VoxelRay ray = matrix_ray(pick.x, pick.y);
    ivec3 walked, marched;
    bool has_walked = traverse_dda(ray, walked), has_marched = traverse_sdf(ray, marched);
    if (has_walked != has_marched || (has_walked && walked != marched)) atomicAdd(differing.at[0], 1);
}
