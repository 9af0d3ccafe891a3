// A ray's nearest hit with no tree, and by a triangle test that no tracer uses: Möller and Trumbore (1997).

#include "bounce/ray.glsl"

void run(uint index) {
    index += first_thread;
    uint ray = index % ray_count, first = index / ray_count * TRIANGLES_PER_THREAD;
    vec3 origin = gbuffer.at[pixels.at[ray]].position, direction = bounce_direction(pixels.at[ray]);
    float least = FAR;
    for (uint triangle = first; triangle < min(first + TRIANGLES_PER_THREAD, triangle_count); triangle++) {
        mat3 corners = corners_of(triangles.at[triangle]);
        vec3 b = corners[1] - corners[0], c = corners[2] - corners[0], offset = origin - corners[0];
        vec3 p = cross(direction, c), q = cross(offset, b);
        vec3 solution = vec3(dot(c, q), dot(offset, p), dot(direction, q)) / dot(b, p);
        vec3 weights = vec3(1.0 - solution.y - solution.z, solution.yz);
        bool is_met = all(greaterThanEqual(weights, vec3(0.0))) && solution.x > 0.0 && solution.x < least;
        if (is_met && !is_cut_out(triangle, weights)) least = solution.x;
    }
    // Positive floats are ordered as their bits are.
    atomicMin(nearest.at[ray], floatBitsToUint(least));
}
