// Each pixel's `gi` from the probes around it.

#include "methods/ddgi/lookup.glsl"
#include "view/pixels.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    vec3 origin, direction, light = vec3(0.0);
    camera_ray(index, origin, direction);
    if (sees_surface(seen)) light = probe_light(seen.position, unpack_normal(seen.normal), -direction, seen.distance, true);
    // Probes hold no reflections, so a specular lobe reflects as if it were rough.
    gi.at[pixel] = total_albedo(pixel_bsdf(pixel)) * light;
}
