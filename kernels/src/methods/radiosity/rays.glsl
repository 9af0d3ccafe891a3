// The rays that estimate a solid voxel's form factors.

#include "maths/random.glsl"
#include "maths/sampling.glsl"
#include "voxels/traverse.glsl"

const uint SKY = 0xFFFFFFFFu;
const uint BACK_FACE = 0xFFFFFFFEu;

// Ray `number` of a cosine-weighted Hammersley set, which each voxel shifts by its own random amount.
void matrix_ray(uint solid, uint number, out vec3 origin, out vec3 direction) {
    uvec2 shift = hash(uvec4(solids.at[solid].cell, seed, 0, 0)).xy;
    vec2 u = to_unit(shift + uvec2(0, bitfieldReverse(number)));
    u.x = (float(number) + u.x) / float(rays);

    vec3 normal = texel_normal(solids.at[solid].texel);
    origin = clear_of_surface(solids.at[solid].position, normal);
    direction = cosine_direction(normal, u);
}
