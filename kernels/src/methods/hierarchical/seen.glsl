// Counts the pixels by how often their patch has been halved.

#include "methods/hierarchical/nodes.glsl"
#include "methods/hierarchical/pixels.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel) || !sees_surface(gbuffer.at[pixel])) return;
    uint level = patch_level(fine_place(gbuffer.at[pixel].position), nearest_face(side_normal(pixel, gbuffer.at[pixel])));
    atomicAdd(pixels_by_depth.at[MAX_DEPTH - level], 1);
}
