// Reading the radiance volume.

#include "maths/packing.glsl"
#include "voxels/grid.glsl"

vec4 weighted_light(ivec3 cell) {
    return in_grid(cell) ? unpack_premultiplied(radiance.at[voxel_index(cell)]) : vec4(0.0);
}

// Of a sum of those with factors that add up to 1.
vec3 filtered_light(vec4 sum) {
    return premultiplied_alpha != 0 ? divide_by_weight(sum) : sum.rgb;
}
