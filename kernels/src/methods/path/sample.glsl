// One whole path for each pixel, folded into the mean of those before it.

#include "reference/path.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    vec3 radiance = vec3(0.0);
    if (sees_surface(gbuffer.at[pixel])) {
        Path path = start_path(pixel);
        while (extend_path(path, radiance, uvec2(pixel, seed), number)) {}
    }
    vec3 mean = averaged == 0 ? vec3(0.0) : gi.at[pixel];
    gi.at[pixel] = mean + (radiance - mean) / (float(averaged) + 1.0);
}
