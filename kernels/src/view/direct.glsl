// Adds one bounce of the punctual lights.

#include "view/pixels.glsl"
#include "world/lights.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    if (sees_surface(seen)) direct.at[pixel] += seen.albedo / PI * batch_irradiance(seen.position, unpack_normal(seen.normal));
}
