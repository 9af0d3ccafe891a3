// A voxel's texel: albedo in three bytes and a normal's code in the fourth. No code is 0, which is empty.

#include "maths/packing.glsl"

#define AXIS6 0
#define AXIS26 1
#define OCTAHEDRAL 2

uint encode_normal(vec3 n) {
#if NORMAL_ENCODING == AXIS6
    return 1 + nearest_face(n);
#elif NORMAL_ENCODING == AXIS26
    // The nearest lattice direction keeps the one, two or three largest components.
    vec3 size = abs(n);
    float largest = max_of(size), smallest = min_of(size);
    vec3 cosines = vec3(largest, (sum_of(size) - smallest) * sqrt(0.5), sum_of(size) * sqrt(1.0 / 3.0));
    int kept = dominant_axis(cosines);
    vec3 keep = vec3(kept > 0);
    if (kept == 0) keep[dominant_axis(size)] = 1.0;
    if (kept == 1) keep[dominant_axis(1.0 - size)] = 0.0;
    uvec3 digits = uvec3(sign(n) * keep + 1.0);
    return 1 + digits.x + 3 * digits.y + 9 * digits.z;
#else
    // An odd number of levels has one at zero, so floors and walls keep their exact normals.
    uvec2 levels = uvec2(to_octahedron(n) * 7.0 + 7.5);
    return 1 + levels.x + 15 * levels.y;
#endif
}

vec3 decode_normal(uint code) {
    code -= 1;
#if NORMAL_ENCODING == AXIS6
    return face_direction(code);
#elif NORMAL_ENCODING == AXIS26
    return normalize(vec3(code % 3, code / 3 % 3, code / 9) - 1.0);
#else
    return from_octahedron((vec2(code % 15, code / 15) - 7.0) / 7.0);
#endif
}

uint make_texel(vec3 albedo, vec3 normal) {
    return packUnorm4x8(vec4(albedo, 0.0)) | encode_normal(normal) << 24;
}

vec3 texel_albedo(uint texel) { return unpackUnorm4x8(texel).rgb; }
vec3 texel_normal(uint texel) { return decode_normal(texel >> 24); }
