// The timed pass: each pixel's bounce ray, to its nearest hit.

#include "bounce/ray.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel) || !sees_surface(gbuffer.at[pixel])) return;
    Hit hit = trace(gbuffer.at[pixel].position, bounce_direction(pixel));
    landings.at[pixel] = Landing(hit.triangle, hit.distance, hit.weights.yz);
}
