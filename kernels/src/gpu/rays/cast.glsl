// Casts a ray into the pass's acceleration structure.

#include "gpu/rays/contact.glsl"

#ifdef STAGE_RAY_GENERATION
layout(location = 0) rayPayloadEXT RayContact hardware_contact;
#endif

// The layer looks for this function's name to learn which kernels cast rays.
// With `stop_at_any`, the contact only says whether there was one.
RayContact cast_hardware_ray(vec3 origin, vec3 direction, float limit, bool stop_at_any) {
#ifdef STAGE_RAY_GENERATION
    // Vulkan leaves a ray undefined unless it is finite and has a length.
    if (limit > 0.0 && dot(abs(origin) + abs(direction), vec3(1.0)) < 1e38) {
        uint flags = stop_at_any ? gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT : 0;
        hardware_contact.place = 0;
        traceRayEXT(accelerationStructureEXT(hardware_structure), flags, 0xFF, 0, 0, 0, origin, 0.0, direction, limit, 0);
        return hardware_contact;
    }
#endif
    return RayContact(NO_CONTACT, limit, vec2(0.0));
}
