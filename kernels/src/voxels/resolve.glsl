// Turns each solid voxel's sums into its texel and its emission.

#include "voxels/grid.glsl"
#include "voxels/texel.glsl"

vec3 from_fixed_point(uint64_t x, uint64_t y, uint64_t z) {
    return vec3(i64vec3(x, y, z)) / FIXED_POINT_ONE;
}

void run(uint solid) {
    Tally tally = tallies.at[solid];
    vec3 albedo = from_fixed_point(tally.red, tally.green, tally.blue) / (float(tally.area) / FIXED_POINT_ONE);
    vec3 normal = normalize(vec3(i64vec3(tally.normal_x, tally.normal_y, tally.normal_z)));
    if (sum_of(abs(normal)) < 1.001) solids.at[solid].cell |= ALIGNED_BIT;
    uint texel = make_texel(albedo, normal);
    solids.at[solid].texel = texel;
    solids.at[solid].emission = emission_unit * from_fixed_point(tally.emitted_red, tally.emitted_green, tally.emitted_blue);
    volume.at[voxel_index(unpack_cell(solids.at[solid].cell))] = texel;
}
