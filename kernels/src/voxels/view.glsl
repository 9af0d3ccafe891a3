// Shows voxel albedo (0), voxel normals (1) or a slice of the distance field (2), as display values.

#include "view/pixels.glsl"
#include "voxels/traverse.glsl"

void run(uint index) {
    uint pixel, voxel;
    if (!locate_pixel(index, pixel)) return;
    vec3 origin, direction;
    camera_ray(index, origin, direction);
    origin = to_grid(origin);

    if (shown == 2) {
        // Through the grid's centre, unless that is too near or behind.
        float longest = max_of(vec3(grid.size));
        float depth = max(dot(0.5 * vec3(grid.size) - origin, lens.forward), longest / 8.0);
        ivec3 cell = ivec3(floor(clamp(origin + direction * depth / dot(direction, lens.forward), -1.0, 2048.0)));
        if (in_grid(cell)) image.at[pixel] = vec3(min(12.0 * field.at[voxel_index(cell)] / longest, 1.0));
    } else if (traverse_dda(voxel_ray(origin, direction), voxel)) {
        uint texel = volume.at[voxel];
        image.at[pixel] = shown == 0 ? pow(texel_albedo(texel), vec3(1.0 / 2.2)) : 0.5 * texel_normal(texel) + 0.5;
    }
}
