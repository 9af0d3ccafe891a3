// Importance, after Smits, Arvo and Salesin (1992): rays in all directions from wherever a camera goes mark the
// surfaces that can be seen, and more faintly those that light them.

#include "methods/hierarchical/samples.glsl"

void run(uint index) {
    vec4 u = to_unit(index / viewpoint_count * R4_STEPS + hash(uvec4(index % viewpoint_count, seed, 0, 0)));
    vec3 position = viewpoints.at[index % viewpoint_count], direction = on_sphere(2.0 * u.x - 1.0, u.y);
    [[dont_unroll]] for (uint bounce = 0; bounce < 2; bounce++) {
        Hit hit = trace(position, direction);
        if (hit.triangle == NO_TRIANGLE) return;
        Surface surface = surface_at(hit.triangle, hit.weights, direction);
        position = surface.position;
        direction = cosine_direction(surface.bsdf.normal, u.zw);
        ivec3 cell = ivec3(floor(to_grid(position)));
        if (in_grid(cell)) atomicAdd(surveys.at[6 * voxel_index(cell) + side_of(surface)].looks, bounce == 0 ? SEEN_WEIGHT : 1);
    }
}
