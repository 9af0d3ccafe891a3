// Trilinear sampling with premultiplied alpha, so that empty voxels do not darken a surface.

#include "maths/lattice.glsl"
#include "view/pixels.glsl"
#include "voxels/grid.glsl"

void run(uint index) {
    uint pixel;
    if (!locate_pixel(index, pixel)) return;
    Pixel seen = gbuffer.at[pixel];
    if (!sees_surface(seen)) return;

    vec3 place = clamp(to_grid(seen.position) - 0.5, -2.0, 2048.0);
    vec4 sum = vec4(0.0);
    [[unroll]] for (uint corner = 0; corner < 8; corner++) {
        ivec3 cell = ivec3(floor(place)) + corner_offset(corner);
        if (in_grid(cell)) sum += unpack_premultiplied(radiance.at[voxel_index(cell)]) * trilinear_weight(corner, fract(place));
    }
    gi.at[pixel] = seen.albedo * divide_by_weight(sum);
}
