// Each pixel's diffuse `gi`: the light that reaches the patches around it, times its own albedo.

#include "maths/random.glsl"
#include "methods/hierarchical/blend.glsl"
#include "methods/hierarchical/pixels.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    vec3 normal = side_normal(pixel, seen), shown = vec3(0.0);
#if SHOWS_PATCHES
    uint slot = find_node(patch_at(fine_place(seen.position), nearest_face(normal)));
    if (sees_surface(seen) && slot != NO_SLOT) shown = colour_of(uvec4(unpackUint2x32(node_keys.at[slot]), 0, 0));
#else
    if (sees_surface(seen)) shown = seen.albedo * blended_light(seen.position, normal);
#endif
    gi.at[pixel] = shown;
}
