// Adds one bounce of the punctual lights.

#include "view/pixels.glsl"
#include "world/lights.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    if (!sees_surface(seen)) return;
    mat2x3 reflected = batch_reflection(seen.position, pixel_bsdf(pixel));
    direct.at[pixel] += reflected[0] + reflected[1];
#if PBR
    new_glosses.at[pixel].highlight += reflected[1];
#endif
}
