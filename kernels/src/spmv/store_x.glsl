// Writes one element of the vector that a product gathers.

#include "maths/packing.glsl"
#include "maths/random.glsl"

void store_x(uint row, vec3 light) {
#if COMPACT_X
    // Eight bits a channel and a shared exponent. Each row rounds at its own fixed threshold, so the
    // errors cancel over a row's many entries, and an iteration neither gains nor loses energy.
    uvec4 parts = share_exponent(light, 8, to_unit(hash(uvec4(row, 0, 0, 0))).xyz * 0.9999);
    x.at[row] = parts.r | parts.g << 8 | parts.b << 16 | parts.w << 24;
#else
    x.at[row] = vec4(light, 0.0);
#endif
}
