// Counts the first rays that were cast.

#include "methods/cascades/rays.glsl"

void run(uint ray) {
    uint pixel;
    Pixel seen;
    if (locate_ray(ray, pixel, seen)) atomicAdd(count.at[0], 1);
}
