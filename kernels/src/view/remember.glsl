// Keeps this frame for the next one's flicker.

#include "view/pixels.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    memories.at[pixel] = Memory(seen.position, seen.normal, gi.at[pixel], total_albedo(pixel_bsdf(pixel)));
}
