// Direction bins: an equal-area cylinder around y, on a grid of 2n x n with n = 2^(BASE_BITS + cascade). They
// are in Morton order with azimuth in the low bit, so that the children of bin i are 4i to 4i + 3.

#include "maths/lattice.glsl"
#include "maths/packing.glsl"
#include "maths/sampling.glsl"

const uint TOP = CASCADES - 1;
const uint BASE_BINS = 2 << 2 * BASE_BITS;

// Four bins that make up one bin of the cascade below are a quad.
uint quad_bits(uint cascade) { return 2 * (BASE_BITS + cascade) - 1; }
uint bins_of(uint cascade) { return 4 << quad_bits(cascade); }

// A point of the unit square is an azimuth (x) and a height (y).
vec3 cylinder_direction(vec2 point) {
    return on_sphere(2.0 * point.y - 1.0, point.x).yzx;
}

uint top_bin(vec3 direction) {
    const vec2 size = vec2(2, 1) * float(1 << BASE_BITS + TOP);
    // The nudge keeps `atan` defined at the poles.
    vec2 point = vec2(atan(direction.x, direction.z + 1e-30) / PI, direction.y) * 0.5 + 0.5;
    return morton_code(uvec2(clamp(point * size, vec2(0.0), size - 1.0)));
}

uint bin_below(uint top_bin, uint cascade) {
    return top_bin >> 2 * (TOP - cascade);
}

vec3 base_bin_direction(uint bin) {
    return cylinder_direction((vec2(morton_place(bin)) + 0.5) / (vec2(2, 1) * float(1 << BASE_BITS)));
}

// Where a bin lies in `hits`, and in the next cascade's `merged`: so that threads on adjacent quads read adjacent words.
uint bin_slot(uint cascade, uint probe, uint bin) {
    return ((4 * probe + (bin & 3)) << quad_bits(cascade)) + (bin >> 2);
}

// The same in `passages`, which has a vector for each quad.
uint quad_slot(uint cascade, uint probe, uint bin) {
    return (probe << quad_bits(cascade)) + (bin >> 2);
}

// A merged bin's light in 12 bits a channel, and its rays in the top 20 bits of a float.
uvec2 pack_bin(vec3 light, float rays) {
    uvec4 parts = share_exponent(light, 12, vec3(0.5));
    return uvec2(parts.r | parts.g << 12 | parts.w << 24, parts.b | floatBitsToUint(rays) & 0xFFFFF000u);
}

vec4 unpack_bin(uvec2 bits) {
    vec3 light = vec3(uvec3(bits.x, bits.x >> 12, bits.y) & 0xFFFu) * uintBitsToFloat(bits.x >> 24 << 23);
    return vec4(light, uintBitsToFloat(bits.y & 0xFFFFF000u));
}
