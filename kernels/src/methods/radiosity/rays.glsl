// The rays that estimate a solid voxel's form factors.

#include "maths/random.glsl"
#include "maths/sampling.glsl"
#include "voxels/texel.glsl"
#include "voxels/traverse.glsl"

const uint SKY = 0xFFFFFFFFu;
const uint BACK_FACE = 0xFFFFFFFEu;

// Ray `number` of a cosine-weighted Hammersley set, which each voxel shifts by its own random amount.
VoxelRay matrix_ray(uint solid, uint number) {
    uvec2 shift = hash(uvec4(solids.at[solid].cell, seed, 0, 0)).xy;
    vec2 u = to_unit(shift + uvec2(0, bitfieldReverse(number)));
    u.x = (float(number) + u.x) / float(rays);

    // The voxels that a plane crosses reach at most one step along each axis away from it.
    vec3 normal = texel_normal(solids.at[solid].texel);
    vec3 origin = to_grid(solids.at[solid].position) + normal * (sum_of(abs(normal)) + 0.01);
    return voxel_ray(origin, cosine_direction(normal, u));
}
