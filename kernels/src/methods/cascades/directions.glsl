// Direction bins: an equal-area cylinder around y, on a grid of 2n x n with n = 4 * 2^cascade. They are in
// Morton order with azimuth in the low bit, so that the children of bin i are 4i to 4i + 3.

#include "maths/lattice.glsl"
#include "maths/sampling.glsl"

// A point of the unit square is an azimuth (x) and a height (y).
vec3 cylinder_direction(vec2 point) {
    return on_sphere(2.0 * point.y - 1.0, point.x).yzx;
}

// The bin of such a point, in 32-bit fixed point, in the top cascade. Each cascade below drops two bits.
uint top_bin(uvec2 point) {
    return morton_code(point >> uvec2(30 - CASCADES, 31 - CASCADES));
}

vec3 base_bin_direction(uint bin) {
    uvec2 place = uvec2((bin & 1) | (bin >> 1 & 2) | (bin >> 2 & 4), (bin >> 1 & 1) | (bin >> 2 & 2));
    return cylinder_direction((vec2(place) + 0.5) / vec2(8.0, 4.0));
}
