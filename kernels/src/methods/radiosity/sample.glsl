// Each pixel's diffuse `gi`: a trilinear sample of the radiance volume, times its own albedo.

#include "maths/lattice.glsl"
#include "methods/radiosity/volume_light.glsl"
#include "specular/coat.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    vec3 place = clamp(to_grid(seen.position) - 0.5, -2.0, 2048.0);
    vec4 sum = vec4(0.0);
    [[unroll]] for (uint corner = 0; corner < 8; corner++) {
        sum += weighted_light(ivec3(floor(place)) + corner_offset(corner)) * trilinear_weight(corner, fract(place));
    }
    // The sky has no albedo.
    gi.at[pixel] = diffuse_albedo(pixel) * filtered_light(sum);
}
