// The entry points of the shaders that a ray calls.

#include "gpu/rays/contact.glsl"

layout(location = 0) rayPayloadInEXT RayContact hardware_contact;

#ifdef STAGE_MISS
void main() {
    hardware_contact.place = NO_CONTACT;
}
#else
hitAttributeEXT vec2 hardware_weights;

RayContact this_contact() {
    return RayContact(uint(gl_PrimitiveID) | (gl_GeometryIndexEXT == 0 ? 0 : MASKED_CONTACT), gl_HitTEXT, hardware_weights);
}
#endif

#ifdef STAGE_CLOSEST_HIT
void main() {
    hardware_contact = this_contact();
}
#endif

#ifdef STAGE_ANY_HIT
bool is_hole(RayContact contact);

void main() {
    if (is_hole(this_contact())) ignoreIntersectionEXT;
}
#endif
