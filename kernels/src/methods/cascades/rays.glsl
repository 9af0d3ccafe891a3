// The directions of a pixel's rays, as points of the cylinder in 32-bit fixed point.

#include "maths/random.glsl"
#include "methods/cascades/directions.glsl"
#include "view/pixels.glsl"

vec3 ray_direction(uvec2 point) {
    return cylinder_direction(to_unit(point) + 0.5 / 16777216.0);
}

// Uniform over the hemisphere around `normal`. The first rays of a square of pixels are a run of the R2
// sequence, so they spread evenly over their probe's bins.
uvec2 ray_point(uint index, uint bounce, vec3 normal) {
    uint number = morton_code(pixel_place(index));
    uvec2 point = bounce == 0 ? r2(number) + hash(uvec4(frame, seed, 0, 0)).xy : hash(uvec4(frame, seed, number, 1)).xy;
    return dot(ray_direction(point), normal) < 0.0 ? uvec2(point.x ^ 0x80000000u, ~point.y) : point;
}
