// One ray through each pixel's centre. Starts the direct light with the emitters and sky that it sees.

#include "view/pixels.glsl"
#include "world/sky.glsl"
#include "world/trace.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    vec3 origin, direction;
    camera_ray(index, origin, direction);
    Hit hit = trace(origin, direction);
    bool is_sky = hit.triangle == NO_TRIANGLE;
    Surface surface = Surface(vec3(0.0), -direction, lambert(-direction, vec3(0.0)), sky_with_suns(direction), 0);
    if (!is_sky) surface = surface_at(hit.triangle, hit.weights, direction);

    new_gbuffer.at[pixel] = Pixel(surface.position, is_sky ? 0.0 : hit.distance, surface.bsdf.albedo, pack_normal(surface.bsdf.normal));
#if PBR
    new_glosses.at[pixel] = Gloss(surface.bsdf.lobe, vec3(0.0), pack_normal(surface.face_normal));
#endif
    direct.at[pixel] = surface.emission;
}
