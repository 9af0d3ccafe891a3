// The rays that estimate a solid voxel's form factors.

#include "maths/random.glsl"
#include "maths/sampling.glsl"
#include "voxels/traverse.glsl"

const uint SKY = 0xFFFFFFFFu;
const uint BACK_FACE = 0xFFFFFFFEu;

struct RaySource {
    vec3 origin;
    vec3 normal;
    uvec2 shift;
};

RaySource ray_source(uint solid) {
    uint cell = solids.at[solid].cell;
    vec3 normal = texel_normal(solids.at[solid].texel);
    vec3 origin = clear_of_surface(solids.at[solid].position, normal);
    // An aligned surface fills one layer, so its rays can start nearer. Starting further out shrinks every room.
    if (cell >= ALIGNED_BIT) origin = mix(origin, vec3(unpack_cell(cell)) + 0.5 + 0.51 * normal, greaterThan(abs(normal), vec3(0.5)));
    return RaySource(origin, normal, hash(uvec4(cell, seed, 0, 0)).xy);
}

uint azimuth_bits(RaySource source, uint number) {
    return source.shift.y + bitfieldReverse(number);
}

// Ray `number` of a cosine-weighted Hammersley set, which each voxel shifts by its own random amount.
vec3 matrix_direction(RaySource source, uint number) {
    vec2 u = to_unit(uvec2(source.shift.x, azimuth_bits(source, number)));
    return cosine_direction(source.normal, vec2((float(number) + u.x) / float(rays), u.y));
}
