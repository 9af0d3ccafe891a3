// One ray through each pixel's centre. Starts the direct light with the emitters and sky that it sees.

#include "view/pixels.glsl"
#include "world/trace.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    vec2 screen = (2.0 * vec2(pixel_place(index)) + 1.0) / vec2(image_size) - 1.0;
    vec3 offset = lens.right * screen.x - lens.up * screen.y;
    vec3 origin = lens.is_orthographic != 0 ? lens.position + offset : lens.position;
    vec3 direction = lens.is_orthographic != 0 ? lens.forward : normalize(lens.forward + offset);

    Hit hit = trace(origin, direction);
    if (hit.triangle == NO_TRIANGLE) {
        new_gbuffer.at[pixel] = Pixel(vec3(0.0), 0.0, vec3(0.0), 0);
        direct.at[pixel] = sky;
        return;
    }
    Surface surface = surface_at(hit.triangle, hit.weights, direction);
    new_gbuffer.at[pixel] = Pixel(surface.position, hit.distance, surface.albedo, pack_normal(surface.normal));
    direct.at[pixel] = surface.emission;
}
