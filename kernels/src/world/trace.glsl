// `trace` and `occluded`, with which kernels cast rays. Directions are unit vectors.

#include "maths/sampling.glsl"
#include "world/surface.glsl"

const float FAR = 1e30;
const uint NO_TRIANGLE = 0xFFFFFFFFu;

struct Hit {
    uint triangle;
    float distance;
    vec3 weights;
};

#if HARDWARE_RAYS
#include "world/hardware.glsl"
#else
#include "world/bvh.glsl"
#endif

// The nearest hit. A miss has NO_TRIANGLE, at distance FAR.
Hit trace(vec3 origin, vec3 direction) {
    return traverse(origin, direction, FAR, false);
}

bool occluded(vec3 origin, vec3 direction, float distance) {
    return traverse(origin, direction, distance, true).triangle != NO_TRIANGLE;
}

bool meets_back(Hit hit, vec3 direction) {
    return hit.triangle != NO_TRIANGLE && dot(front_normal(corners_of(triangles.at[hit.triangle])), direction) > 0.0;
}
