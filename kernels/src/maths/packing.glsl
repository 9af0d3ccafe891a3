// Normals and colours in few bits.

vec2 sign_not_zero(vec2 v) {
    return mix(vec2(-1.0), vec2(1.0), greaterThanEqual(v, vec2(0.0)));
}

// The octahedral map from directions to [-1, 1]^2: Cigolle et al. (2014).
vec2 to_octahedron(vec3 n) {
    vec2 p = n.xy / (abs(n.x) + abs(n.y) + abs(n.z));
    return n.z >= 0.0 ? p : (1.0 - abs(p.yx)) * sign_not_zero(p);
}

vec3 from_octahedron(vec2 p) {
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(z >= 0.0 ? p : (1.0 - abs(p.yx)) * sign_not_zero(p), z));
}

uint pack_normal(vec3 n) { return packSnorm2x16(to_octahedron(n)); }
vec3 unpack_normal(uint bits) { return from_octahedron(unpackSnorm2x16(bits)); }

float max_of(vec3 v) { return max(v.x, max(v.y, v.z)); }
float min_of(vec3 v) { return min(v.x, min(v.y, v.z)); }
float sum_of(vec3 v) { return v.x + v.y + v.z; }

// The axis of a vector's largest component.
int dominant_axis(vec3 v) {
    v = abs(v);
    return v.x >= max(v.y, v.z) ? 0 : v.y >= v.z ? 1 : 2;
}

// The nearest of +x, -x, +y, -y, +z and -z, as 0 to 5.
uint nearest_face(vec3 n) {
    int axis = dominant_axis(n);
    return uint(2 * axis) + uint(n[axis] < 0.0);
}

// A normal without its largest component, and the weight of the face that is then nearest. That rises from 0 to 1
// over the last `overlap` before the two meet, so that what is kept by face has no seam on a curved surface.
vec3 second_side(vec3 normal, float overlap, out float weight) {
    vec3 rest = mix(normal, vec3(0.0), equal(ivec3(0, 1, 2), ivec3(dominant_axis(normal))));
    float into_overlap = max_of(abs(rest)) / max_of(abs(normal)) - (1.0 - overlap);
    weight = overlap > 0.0 && into_overlap > 0.0 ? into_overlap / overlap : 0.0;
    return rest;
}

vec3 face_direction(uint face) {
    return vec3(equal(uvec3(face / 2), uvec3(0, 1, 2))) * (1.0 - 2.0 * float(face & 1));
}

// Non-negative light as three integers of `bits` bits (xyz) and the float exponent of their unit (w).
// Unlike halves, this has a float's range. `rounding` is 0.5 for nearest, or uniform for no bias.
uvec4 share_exponent(vec3 light, int bits, vec3 rounding) {
    // The margin keeps the largest channel from rounding up to 2^bits.
    int exponent = floatBitsToInt(max_of(light) * (1.0 + exp2(float(1 - bits)))) >> 23;
    int unit = clamp(exponent + 1 - bits, 1, 253);
    return uvec4(light * intBitsToFloat((254 - unit) << 23) + rounding, unit);
}

// Light in 16 bits a channel, and a weight between 0 and 1 in 8.
uvec2 pack_light(vec3 light, float weight) {
    uvec4 parts = share_exponent(light, 16, vec3(0.5));
    return uvec2(parts.r | parts.g << 16, parts.b | parts.w << 16 | uint(weight * 255.0 + 0.5) << 24);
}

vec3 unpack_light(uvec2 bits) {
    return vec3(bits.x & 0xFFFFu, bits.x >> 16, bits.y & 0xFFFFu) * uintBitsToFloat((bits.y >> 16 & 0xFFu) << 23);
}

// The light times its weight, and the weight: sums of these interpolate correctly around holes.
vec4 unpack_premultiplied(uvec2 bits) {
    return vec4(unpack_light(bits), 1.0) * (float(bits.y >> 24) / 255.0);
}

vec3 divide_by_weight(vec4 sum) {
    return sum.w > 0.0 ? sum.rgb / sum.w : vec3(0.0);
}
