// Importance, after Smits, Arvo and Salesin (1992): rays in all directions from wherever a camera goes find the
// surfaces that can be seen, and then those that light them.

#include "methods/hierarchical/samples.glsl"

void visit(Surface surface, uint weight);

void run(uint index) {
    uint path = first_thread + index;
    vec4 u = to_unit(path / viewpoint_count * R4_STEPS + hash(uvec4(path % viewpoint_count, seed, 0, 0)));
    vec3 position = viewpoints.at[path % viewpoint_count], direction = on_sphere(2.0 * u.x - 1.0, u.y);
    [[dont_unroll]] for (uint bounce = 0; bounce < 2; bounce++) {
        Hit hit = trace(position, direction);
        if (hit.triangle == NO_TRIANGLE) return;
        Surface surface = surface_at(hit.triangle, hit.weights, direction);
        position = surface.position;
        direction = cosine_direction(surface.bsdf.normal, u.zw);
        visit(surface, bounce == 0 ? SEEN_WEIGHT : 1);
    }
}
