// One whole path for each pixel, folded into the mean of those before it.

#include "view/pixels.glsl"
#include "reference/path.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    if (!sees_surface(seen)) return;

    Path path = start_path(seen);
    vec3 radiance = vec3(0.0);
    while (extend_path(path, radiance, uvec2(pixel, seed), number)) {}
    gi.at[pixel] += (radiance - gi.at[pixel]) / (float(number) + 1.0);
}
