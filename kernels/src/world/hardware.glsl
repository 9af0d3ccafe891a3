// Traversal by the driver's ray-tracing pipeline. The any-hit shader, too, is made from this file.

#include "gpu/rays/cast.glsl"
#include "world/surface.glsl"

uint contact_triangle(RayContact contact) {
    uint place = contact.place;
    return hardware_triangles.at[place < MASKED_CONTACT ? place : place - MASKED_CONTACT + hardware_opaque_count];
}

// Rounding must not put a point outside its triangle, and so behind the wall that meets it there.
vec3 contact_weights(RayContact contact) {
    vec3 weights = max(vec3(1.0 - contact.weights.x - contact.weights.y, contact.weights), 0.0);
    return weights / sum_of(weights);
}

#ifdef STAGE_ANY_HIT
bool is_hole(RayContact contact) {
    return is_cut_out(contact_triangle(contact), contact_weights(contact));
}
#else
// With `stop_at_any`, the hit only says whether there was one.
Hit traverse(vec3 origin, vec3 direction, float limit, bool stop_at_any) {
    RayContact contact = cast_hardware_ray(origin, direction, limit, stop_at_any);
    if (contact.place == NO_CONTACT) return Hit(NO_TRIANGLE, limit, vec3(0.0));
    if (stop_at_any) return Hit(0, limit, vec3(0.0));
    return Hit(contact_triangle(contact), contact.distance, contact_weights(contact));
}
#endif
