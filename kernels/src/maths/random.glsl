// Random and low-discrepancy numbers. None has state: each is a function of what it is for.

// pcg4d, from Jarzynski and Olano, "Hash Functions for GPU Rendering" (2020).
uvec4 hash(uvec4 v) {
    v = v * 1664525u + 1013904223u;
    v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
    v ^= v >> 16;
    v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
    return v;
}

// In [0, 1).
vec4 to_unit(uvec4 bits) { return vec4(bits >> 8) / 16777216.0; }
vec2 to_unit(uvec2 bits) { return vec2(bits >> 8) / 16777216.0; }

// Roberts' R2 sequence in 32-bit fixed point, where it stays exact for any index.
uvec2 r2(uint index) {
    return index * uvec2(3242174889u, 2447445414u);
}

// The steps of his sequence in one dimension, which is the golden ratio's, and in four.
const uint GOLDEN_STEP = 2654435769u;
const uvec4 R4_STEPS = uvec4(3679390609u, 3152041523u, 2700274807u, 2313257647u);

// For debug views.
vec3 colour_of(uvec4 name) {
    return 0.15 + 0.85 * to_unit(hash(name)).rgb;
}
