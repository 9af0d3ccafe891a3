// A tent blur at the solid voxels, which are far fewer than the pixels: once into a list, then back.

#include "methods/radiosity/volume_light.glsl"

void run(uint solid) {
    ivec3 cell = unpack_cell(solids.at[solid].cell);
#if STORES
    radiance.at[voxel_index(cell)] = blurred.at[solid];
#else
    const int side = 2 * RADIUS + 1;
    vec4 sum = vec4(0.0);
    for (int row = 0; row < side * side; row++) {
        [[unroll]] for (int x = 0; x < side; x++) {
            ivec3 offset = ivec3(x, row % side, row / side) - RADIUS;
            vec3 tent = vec3(RADIUS + 1 - abs(offset)) / float((RADIUS + 1) * (RADIUS + 1));
            sum += weighted_light(cell + offset) * tent.x * tent.y * tent.z;
        }
    }
    blurred.at[solid] = pack_light(filtered_light(sum), weighted_light(cell).w);
#endif
}
